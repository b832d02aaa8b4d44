"""A game among random seats, with a few of its lines for a page to show."""

import json
from random import Random

from arena.game import Json
from arena.records import Limits
from arena.referee.game import referee
from arena.referee.seat import Ending, Forfeit, Seat
from arena.rulesets import Ruleset

_TURNS = 2


def sample_exchange(rules: Ruleset, seats: int, limits: Limits) -> list[tuple[str, Json]]:
    """Of a random game: each message with its caption."""
    rng = Random(1)
    table = [_Scribe(rng, limits) for _ in range(seats)]
    referee(table, b"sample", rules, limits)
    return max(table, key=lambda seat: len(seat.lines)).lines


class _Scribe(Seat):
    def __init__(self, rng: Random, limits: Limits) -> None:
        self._rng, self._limits = rng, limits
        self.lines: list[tuple[str, Json]] = []

    def time_left_ms(self) -> int:
        return self._limits.game_ms

    def answer(self) -> str | Forfeit:
        request = self.request
        action = self._rng.choice(request.legal)
        if request.id <= _TURNS:
            caption = "The arena asks for a move:" if request.id else "The arena starts the game:"
            reply = {"id": request.id, "action": action}
            self.lines += [(caption, json.loads(request.line)), ("The bot replies:", reply)]
        return request.accept(action) if request.accept else action

    def finish(self, ending: Ending) -> None:
        self.lines.append(("When the game is over, the arena says so:", json.loads(ending.line)))
