import sys

from manners import play

sys.stdout.reconfigure(newline="\r\n")
play()
