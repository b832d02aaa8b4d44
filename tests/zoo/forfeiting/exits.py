import sys

from manners import play

play(until=3)
sys.exit(3)
