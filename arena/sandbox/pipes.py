"""Our ends of a process's pipes. They never block, and on Unix they are raw descriptors."""

import os
import select
import sys

__all__ = ["IN", "OUT", "Pipe", "close", "has_unread", "make", "poll", "read", "size", "write"]

if sys.platform == "win32":
    from arena.sandbox.windows.pipes import IN, OUT, Pipe
    from arena.sandbox.windows.pipes import Poll as poll

    make, read, write, close = Pipe.make, Pipe.read, Pipe.write, Pipe.close
    size, has_unread = Pipe.size, Pipe.has_unread
else:
    import fcntl
    import termios

    Pipe = int
    IN, OUT = select.POLLIN, select.POLLOUT
    poll, read, write, close = select.poll, os.read, os.write, os.close

    def make(inward: bool) -> tuple[Pipe, int]:
        """Our end and the process's, of a pipe that leads to it or from it."""
        source, sink = os.pipe()
        ours, theirs = (sink, source) if inward else (source, sink)
        os.set_blocking(ours, False)
        return ours, theirs

    def size(pipe: Pipe) -> int:
        """On macOS, the least that it may be."""
        return fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ) if sys.platform == "linux" else 16384

    def has_unread(pipe: Pipe) -> bool:
        """Whether what we wrote is known to be still in it."""
        try:
            count = fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))
        except OSError:
            return False
        return int.from_bytes(count, sys.byteorder) > 0
