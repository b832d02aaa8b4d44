"""Know when a game's own code is running, so that a crash, a hang or a print can be traced to it.

Each thread has a mark of two bytes. The first says which call is in progress, or is 0. A `Watch`
sets the second, and the end of any call clears it. Another process may share the mark, and so read
it even after a crash. Two stores a call are all that this costs.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LONGEST_CALL = 10.0
LONGEST_LOAD = 60.0
"""In seconds. A game that takes longer has hung."""

LOAD, START, CHOICES, ACCEPT, STEP, VIEW, EVENTS, POINTS, SUMMARY, OTHER = range(1, 11)
_PLACES = {
    LOAD: "as it was loaded",
    START: "in `start`",
    CHOICES: "in `choices`",
    ACCEPT: "in `accept`",
    STEP: "in `step`",
    VIEW: "in `view`",
    EVENTS: "in `events`",
    POINTS: "in `points`",
    SUMMARY: "in `summary`",
    OTHER: "in its narrator, its coach or another of its parts",
}
# A longer gap between looks means that we were suspended.
_LONGEST_GAP = 1.0

before_loading: list[Callable[[str], None]] = []
"""Each is given the address of a game that is about to be loaded."""


class _Own(threading.local):
    def __init__(self) -> None:
        self.mark = memoryview(bytearray(2))


this_thread = _Own()


@contextmanager
def calling(place: int) -> Iterator[None]:
    mark = this_thread.mark
    outer, mark[0] = mark[0], place
    try:
        yield
    finally:
        mark[0], mark[1] = outer, 0


@contextmanager
def loading(address: str) -> Iterator[None]:
    for prepare in before_loading:
        prepare(address)
    with calling(LOAD):
        yield


class Watch:
    """Follows the mark of another thread or process. Look a few times a second."""

    def __init__(self, mark: memoryview) -> None:
        self._mark = mark
        self.restart()

    def restart(self) -> None:
        self._looked_at = time.monotonic()
        self._in_call = self._in_game = self._in_all = 0.0

    @property
    def place(self) -> str | None:
        """Where the game's code is, if it is running."""
        return _PLACES.get(self._mark[0])

    @property
    def took_most_time(self) -> bool:
        return self._in_game > self._in_all / 2

    def hang(self) -> str | None:
        """What to say of the game, if it has hung."""
        before, self._looked_at = self._looked_at, time.monotonic()
        gap, place = min(self._looked_at - before, _LONGEST_GAP), self._mark[0]
        self._in_call = self._in_call + gap if place and self._mark[1] else 0.0
        self._in_game += gap if place else 0.0
        self._in_all += gap
        self._mark[1] = 1
        limit = LONGEST_LOAD if place == LOAD else LONGEST_CALL
        if self._in_call <= limit:
            return None
        return f"hung {_PLACES[place]}, and was stopped after {limit:g} s"
