import os

from manners import dawdle, play

play(until=1)
for _ in range(100):
    os.close(os.pipe()[1])
dawdle()
