"""Wait on all the pipes of a table at once, and look at the bots' meters in between."""

import os
import select
import time
from collections.abc import Callable
from typing import Protocol

from arena.errors import Breakdown, HostError
from arena.sandbox.meter import LOOK_EVERY

# A longer gap between looks means that we were suspended.
_LONGEST_STALL = 1.0
_BUSY = 4
"""The load a core above which a slow game is surely the machine's doing."""


class Watched(Protocol):
    def observe(self) -> None: ...

    def enforce(self) -> None: ...


class PipePoller:
    def __init__(self, ceiling: float) -> None:
        """`ceiling` is the wall time in seconds after which the game is given up."""
        self._poll = select.poll()
        self._handlers: dict[int, Callable[[], None]] = {}
        self._watched: list[Watched] = []
        self._ceiling = ceiling
        self._lasted = 0.0
        self._next_look = time.monotonic() + LOOK_EVERY

    def watch(self, seat: Watched) -> None:
        self._watched.append(seat)

    def listen(self, descriptor: int, events: int, handler: Callable[[], None]) -> None:
        self._handlers[descriptor] = handler
        self._poll.register(descriptor, events)

    def forget(self, descriptor: int) -> None:
        if self._handlers.pop(descriptor, None):
            self._poll.unregister(descriptor)

    def close(self) -> None:
        """Let go of the seats, which refer back to this."""
        self._handlers.clear()
        self._watched.clear()

    def serve(self) -> None:
        """Wait a few milliseconds at most, and handle whatever happened."""
        now = time.monotonic()
        if now < self._next_look:
            self._dispatch((self._next_look - now) * 1000)
            return
        self._lasted += min(now - self._next_look + LOOK_EVERY, _LONGEST_STALL)
        if self._lasted > self._ceiling:
            busy = os.getloadavg()[0] > _BUSY * (os.cpu_count() or 1)
            raise (HostError if busy else Breakdown)(
                f"A game was still running after {self._ceiling:.0f} s, though no bot had used "
                "up its time. The machine is overloaded: use fewer --workers."
            )
        for seat in self._watched:
            seat.observe()
        self._dispatch(0)
        for seat in self._watched:
            seat.enforce()
        self._next_look = time.monotonic() + LOOK_EVERY

    def _dispatch(self, timeout_ms: float) -> None:
        handlers = self._handlers
        # A handler may close descriptors and open others with the same numbers.
        for descriptor, handler in [(d, handlers[d]) for d, _ in self._poll.poll(timeout_ms)]:
            if handlers.get(descriptor) is handler:
                handler()
