import threading
import time

from manners import play

play(until=3)
threading.stack_size(64 << 10)
for _ in range(200):
    threading.Thread(target=time.sleep, args=(600,)).start()
