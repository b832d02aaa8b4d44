import time

from manners import play

play(until=3)
time.sleep(600)
