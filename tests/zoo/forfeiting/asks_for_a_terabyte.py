import mmap

from manners import play

play(until=3)
# Never touched, so it would cost the machine nothing.
mmap.mmap(-1, 1 << 40, flags=mmap.MAP_PRIVATE)
