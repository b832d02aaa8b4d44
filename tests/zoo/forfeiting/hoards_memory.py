import time

from manners import play

play(until=3)
hoard = [b"x" * (1 << 20) for _ in range(256)]
time.sleep(600)
