"""Keep the ladder going when the game's own code fails, without a bot being paused for it."""

import time
from collections import Counter
from collections.abc import Callable

from arena.errors import GameError, GameHung
from arena.listener import Tell
from arena.records import GameSpec
from arena.text import listed

_AFTER_A_HANG = 60.0
_AFTER_ANY_OTHER = 5.0
_QUIET_SECONDS = 600.0


class Accidents:
    """A failure holds up a whole round, so tables like one that has just failed wait a while."""

    def __init__(self, warn: Tell, clock: Callable[[], float] = time.monotonic) -> None:
        self._warn, self._clock = warn, clock
        self._failures = Counter[int]()
        self._waiting: dict[frozenset[int], float] = {}
        self._quiet_until: dict[frozenset[int], float] = {}

    def note(self, spec: GameSpec, error: GameError) -> None:
        seated, now = {player.id for player in spec.players}, self._clock()
        self._failures.update(seated)
        # Those who were in the most failed games, and not the rivals who happened to meet them.
        most = max(self._failures[key] for key in seated)
        common = frozenset(key for key in seated if self._failures[key] == most)
        self._waiting = {bots: until for bots, until in self._waiting.items() if now < until}
        wait = _AFTER_A_HANG if isinstance(error, GameHung) else _AFTER_ANY_OTHER
        self._waiting[common] = now + wait
        if now >= self._quiet_until.get(common, now):
            self._quiet_until[common] = now + _QUIET_SECONDS
            self._warn(left_out("The ladder", spec, error))

    def holds_back(self, spec: GameSpec) -> bool:
        seated, now = {player.id for player in spec.players}, self._clock()
        return any(bots <= seated and now < until for bots, until in self._waiting.items())


def left_out(by: str, spec: GameSpec, error: GameError) -> str:
    names = listed(dict.fromkeys(player.label for player in spec.players))
    return (
        f"{by} goes on without a game of {names}, which failed through no fault of theirs. {error}"
    )
