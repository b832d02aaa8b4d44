import signal
import time

from manners import play

signal.signal(signal.SIGTERM, signal.SIG_IGN)
play(until="end")
time.sleep(600)
