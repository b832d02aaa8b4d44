import os
import signal

from manners import play

play(until=3)
os.kill(os.getpid(), signal.SIGSTOP)
