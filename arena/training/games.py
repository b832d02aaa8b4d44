"""Whole games between functions, and how each did."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arena.bot import Choose
from arena.sioux import Position, Rules
from arena.training.bundled import as_functions
from arena.training.seat import SEED_BITS, Seat

_STANDARD = Rules()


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
    players: Sequence[Choose | str], games: int = 1000, seed: int = 0, rules: Rules = _STANDARD
) -> Summary:
    """Play `games` games between 2 to 5 players, whose seats rotate from game to game.

    A player is a function, or the name of a bundled bot. It sees the same turns as under
    `arena.bot.run`, but has no sandbox and no clock.
    Raises IllegalAction if one returns an illegal action, and lets its own exceptions through.
    """
    functions = as_functions(players)
    count = len(functions)
    rules.check(count)
    if games < 1:
        raise ValueError(f"games must be 1 or more, not {games}")
    seeds = random.Random(seed)
    places = []
    for game in range(games):
        seats = [
            Seat(choose, (index + game) % count, seeds.getrandbits(SEED_BITS))
            for index, choose in enumerate(functions)
        ]
        by_seat = _play(sorted(seats, key=lambda seat: seat.number), rules)
        places.append([by_seat[seat.number] for seat in seats])
    return Summary(
        wins=[fmean(_win(row[index], row) for row in places) for index in range(count)],
        scores=[fmean(share_beaten(row[index], row) for row in places) for index in range(count)],
        places=places,
    )


def _play(seats: Sequence[Seat], rules: Rules) -> list[int]:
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


def share_beaten(place: int, places: list[int]) -> float:
    """The share of its rivals that the seat in `place` beat. A shared place counts half."""
    beaten = sum(other > place for other in places)
    level = places.count(place) - 1
    return (beaten + level / 2) / (len(places) - 1)
