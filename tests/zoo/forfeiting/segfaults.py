import ctypes

from manners import play

play(until=3)
ctypes.string_at(0)
