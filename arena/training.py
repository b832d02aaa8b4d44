"""Play many games between `choose` functions in this process, for tuning and training."""

import marshal
import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arena.bot import Choose, Turn
from arena.sioux import Event, IllegalAction, Position, Rules

__all__ = ["Summary", "play_games"]

_STANDARD = Rules()
# No clock runs here, so every turn reports all of the arena's default time.
_TIME_LEFT_MS = 10_000
_SEED_BITS = 53


class Summary(NamedTuple):
    """How the players did, in the order in which they were given."""

    wins: list[float]
    """Each player's share of the games won. A first place shared by k counts 1/k."""
    scores: list[float]
    """Each player's mean share of rivals beaten. A shared place counts half."""
    places: list[list[int]]
    """For each game, each player's place."""

    def __repr__(self) -> str:
        wins, scores = ([round(share, 3) for share in row] for row in (self.wins, self.scores))
        return f"<Summary of {len(self.places)} games: wins {wins}, scores {scores}>"


def play_games(
    players: Sequence[Choose], games: int = 1000, seed: int = 0, rules: Rules = _STANDARD
) -> Summary:
    """Play `games` games between 2 to 5 functions, whose seats rotate from game to game.

    A function sees the same turns as under `arena.bot.run`, but has no sandbox and no clock.
    Raises IllegalAction if one returns an illegal action, and lets its own exceptions through.
    """
    count = len(players)
    rules.check(count)
    if games < 1:
        raise ValueError(f"games must be 1 or more, not {games}")
    seeds = random.Random(seed)
    places = []
    for game in range(games):
        seats = [
            _Seat(choose, (index + game) % count, seeds.getrandbits(_SEED_BITS))
            for index, choose in enumerate(players)
        ]
        by_seat = _play(sorted(seats, key=lambda seat: seat.number), rules)
        places.append([by_seat[seat.number] for seat in seats])
    return Summary(
        wins=[fmean(_win(row[index], row) for row in places) for index in range(count)],
        scores=[fmean(_score(row[index], row) for row in places) for index in range(count)],
        places=places,
    )


class _Seat:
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


def _play(seats: Sequence[_Seat], rules: Rules) -> list[int]:
    position = Position(len(seats), rules)
    history = list(position.events)
    while not position.over:
        state = position.to_state()
        history += position.step(
            [
                seat.ask(legal, state, history) if legal else None
                for seat, legal in zip(seats, position.choices(), strict=True)
            ]
        )
    return position.places()


def _win(place: int, places: list[int]) -> float:
    return 1 / places.count(1) if place == 1 else 0.0


def _score(place: int, places: list[int]) -> float:
    beaten = sum(other > place for other in places)
    level = places.count(place) - 1
    return (beaten + level / 2) / (len(places) - 1)
