import signal
import threading

from manners import dawdle, play

play(until=1)
signal.pthread_sigmask(signal.SIG_BLOCK, [62])
for _ in range(600):
    signal.pthread_kill(threading.get_ident(), 62)
dawdle()
