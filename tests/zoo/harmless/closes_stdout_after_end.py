import os
import time

from manners import play

play(until="end")
os.close(1)
time.sleep(600)
