"""Ask a `choose` function for its actions, as `arena.bot.run` would."""

import marshal
import random
from typing import Any

from arena.bot import Choose, Turn
from arena.sioux import Event, IllegalAction

SEED_BITS = 53
# No clock runs here, so every turn reports all of the arena's default time.
_TIME_LEFT_MS = 10_000


class Seat:
    """One function's place at one game."""

    def __init__(self, choose: Choose, number: int, seed: int) -> None:
        self.number = number
        self._choose = choose
        self._rng = random.Random(seed)
        self._memory: dict[str, Any] = {}
        self._events_seen = 0

    def ask(self, legal: tuple[str, ...], state: dict[str, Any], history: list[Event]) -> str:
        request = {
            "seat": self.number,
            "legal": list(legal),
            "phase": state["phase"],
            "state": state,
            # Each seat gets events of its own, and marshal is the quickest deep copy.
            "events": marshal.loads(marshal.dumps(history[self._events_seen :])),
            "time_left_ms": _TIME_LEFT_MS,
        }
        self._events_seen = len(history)
        answer: object = self._choose(Turn(request, self._rng, self._memory))
        # Like the referee, accept 13 for "13".
        action = str(answer) if type(answer) is int else answer
        if action not in legal:
            name = getattr(self._choose, "__qualname__", repr(self._choose))
            raise IllegalAction(
                f"{name} in seat {self.number} returned {answer!r} in the phase "
                f"{state['phase']}; it must return one of {list(legal)}"
            )
        return str(action)
