import ctypes

from manners import dawdle, play

play(until=1)
for _ in range(600):
    ctypes.CDLL("librt.so.1").timer_create(1, None, ctypes.byref(ctypes.c_void_p()))
dawdle()
