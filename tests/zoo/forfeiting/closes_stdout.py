import os
import time

from manners import play

play(until=3)
os.close(1)
time.sleep(600)
