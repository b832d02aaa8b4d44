"""Wait on all the pipes of a table at once, and look at the bots' meters in between."""

import time
from collections.abc import Callable
from typing import Protocol

from arena.errors import Breakdown, HostError
from arena.sandbox import capacity, pipes
from arena.sandbox.meter import LOOK_EVERY

# A longer gap between looks means that we were suspended.
_LONGEST_STALL = 1.0


class Watched(Protocol):
    def observe(self) -> None: ...

    def enforce(self) -> None: ...


class PipePoller:
    def __init__(self, ceiling: float) -> None:
        """`ceiling` is the wall time in seconds after which the game is given up."""
        self._poll = pipes.poll()
        self._handlers: dict[pipes.Pipe, Callable[[], None]] = {}
        self._watched: list[Watched] = []
        self._ceiling = ceiling
        self._lasted = 0.0
        self._next_look = time.perf_counter() + LOOK_EVERY

    def watch(self, seat: Watched) -> None:
        self._watched.append(seat)

    def listen(self, pipe: pipes.Pipe, events: int, handler: Callable[[], None]) -> None:
        self._handlers[pipe] = handler
        self._poll.register(pipe, events)

    def forget(self, pipe: pipes.Pipe) -> None:
        if self._handlers.pop(pipe, None):
            self._poll.unregister(pipe)

    def close(self) -> None:
        """Let go of the seats, which refer back to this."""
        self._handlers.clear()
        self._watched.clear()

    def serve(self) -> None:
        """Wait a few milliseconds at most, and handle whatever happened."""
        now = time.perf_counter()
        if now < self._next_look:
            self._dispatch((self._next_look - now) * 1000)
            return
        self._lasted += min(now - self._next_look + LOOK_EVERY, _LONGEST_STALL)
        if self._lasted > self._ceiling:
            raise (HostError if capacity.may_be_overloaded() else Breakdown)(
                f"A game was still running after {self._ceiling:.0f} s, though no bot had used "
                "up its time. The machine is overloaded: use fewer --workers."
            )
        for seat in self._watched:
            seat.observe()
        self._dispatch(0)
        for seat in self._watched:
            seat.enforce()
        self._next_look = time.perf_counter() + LOOK_EVERY

    def _dispatch(self, timeout_ms: float) -> None:
        handlers = self._handlers
        # A handler may close pipes and open others with the same numbers.
        for pipe, handler in [(p, handlers[p]) for p, _ in self._poll.poll(timeout_ms)]:
            if handlers.get(pipe) is handler:
                handler()
