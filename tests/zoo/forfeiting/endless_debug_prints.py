import os

from manners import play

play(until=3)
while True:
    os.write(1, b"action?\n" * 4096)
