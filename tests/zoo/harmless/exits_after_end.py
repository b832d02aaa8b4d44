import os

from manners import play

play(until="end")
os._exit(7)
