import os

from manners import play

play(until="end")
for _ in range(1024):
    os.write(1, b"x" * 65536)
