import mmap

from manners import attempt, libc

GROWS_DOWN, CLOSE_RANGE_UNSHARE = 0x100, 2
attempt(
    shared_map=lambda: mmap.mmap(-1, 4096),
    stack_like_map=lambda: mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE | GROWS_DOWN),
    memory_file=lambda: libc("memfd_create", b"hoard", 0),
    more_descriptors=lambda: libc("syscall", 436, 200, 200, CLOSE_RANGE_UNSHARE),
)
