"""Named pipes that behave as Unix's do when they never block.

No thread and no buffer of ours lies between: a read gives all that the bot has written by then. So
a reply never looks late because we were.
"""

import _winapi
import math
import msvcrt
import os
import sys
import time
from asyncio import windows_utils
from contextlib import suppress

assert sys.platform == "win32"

IN, OUT = 1, 4
_SIZE = 65536


class Pipe:
    def __init__(self, handle: int) -> None:
        self._handle = handle
        # A write, or a read of no bytes, which ends as soon as there are some.
        self._pending: _winapi.Overlapped | None = None

    @staticmethod
    def make(inward: bool) -> tuple["Pipe", int]:
        # The process's end blocks, as programs expect. Some ask for rights that need `duplex`.
        source, sink = windows_utils.pipe(
            duplex=inward, overlapped=(not inward, inward), bufsize=_SIZE
        )
        ours, theirs = (sink, source) if inward else (source, sink)
        return Pipe(ours), msvcrt.open_osfhandle(theirs, os.O_NOINHERIT)

    def read(self, most: int) -> bytes:
        try:
            if not (waiting := _winapi.PeekNamedPipe(self._handle)[0]):
                raise BlockingIOError
            reading, _ = _winapi.ReadFile(self._handle, min(int(waiting), most), overlapped=True)
            reading.GetOverlappedResult(True)
        except BrokenPipeError:
            return b""
        return reading.getbuffer() or b""

    def write(self, data: bytes) -> int:
        """It takes all or nothing. Windows delivers what does not fit yet."""
        if self._is_busy():
            raise BlockingIOError
        self._pending, _ = _winapi.WriteFile(self._handle, data, overlapped=True)
        return len(data)

    def close(self) -> None:
        if self._pending:
            with suppress(OSError):
                self._pending.cancel()
                self._pending.GetOverlappedResult(True)
        _winapi.CloseHandle(self._handle)

    def size(self) -> int:
        return _SIZE

    def has_unread(self) -> bool:
        """Windows does not tell the writer."""
        return False

    def event(self, wanted: int) -> int | None:
        """What to wait on until it is ready, or None if it is."""
        if wanted == IN and not self._pending:
            with suppress(BrokenPipeError):
                self._pending, _ = _winapi.ReadFile(self._handle, 0, overlapped=True)
        return self._pending.event if self._is_busy() and self._pending else None

    def _is_busy(self) -> bool:
        if self._pending and _is_set(self._pending.event):
            done, self._pending = self._pending, None
            with suppress(OSError):  # The next read or write fails in the same way.
                done.GetOverlappedResult(True)
        return self._pending is not None


class Poll:
    """As `select.poll`, for at most 63 pipes. The largest table has 24."""

    def __init__(self) -> None:
        self._wanted: dict[Pipe, int] = {}

    def register(self, pipe: Pipe, wanted: int) -> None:
        self._wanted[pipe] = wanted

    def unregister(self, pipe: Pipe) -> None:
        del self._wanted[pipe]

    def poll(self, timeout_ms: float) -> list[tuple[Pipe, int]]:
        ready, events = self._look()
        if ready or not timeout_ms:
            return ready
        if not events:
            time.sleep(timeout_ms / 1000)
            return []
        _winapi.WaitForMultipleObjects(events, False, math.ceil(timeout_ms))
        return self._look()[0]

    def _look(self) -> tuple[list[tuple[Pipe, int]], list[int]]:
        ready, events = [], []
        for pipe, wanted in self._wanted.items():
            if event := pipe.event(wanted):
                events.append(event)
            else:
                ready.append((pipe, wanted))
        return ready, events


def _is_set(event: int) -> bool:
    return _winapi.WaitForSingleObject(event, 0) == _winapi.WAIT_OBJECT_0
