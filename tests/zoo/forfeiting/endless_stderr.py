import os

from manners import play

play(until=3)
while True:
    os.write(2, b"x" * 65536)
