"""What ratings know of a game: who sat at the table, and in what order they finished."""

from collections.abc import Sequence
from typing import NamedTuple


class Result(NamedTuple):
    """One game, by seat."""

    players: tuple[int, ...]
    """A player may sit twice, and is never rated against itself."""
    places: tuple[int, ...]
    """Lower is better. Only the order counts: there may be gaps, and no 1."""


def win_shares(places: Sequence[int]) -> list[float]:
    """Each seat's part of the win: the best place, shared by k seats, counts 1/k."""
    best = min(places, default=None)
    return [1 / places.count(best) if place == best else 0.0 for place in places]


def scores(places: Sequence[int]) -> list[float]:
    """Each seat's share of rivals beaten, half for a tie. A seat without rivals gets 0.5."""
    rivals = len(places) - 1
    if not rivals:
        return [0.5]
    return [
        (sum(other > place for other in places) + (places.count(place) - 1) / 2) / rivals
        for place in places
    ]


def meetings(result: Result) -> list[tuple[int, int, int]]:
    """Each pair of seats with different players, as (a, b, outcome) with a < b.

    The outcome is 1 if a finished ahead, 0 for a tie and -1 if b did. The list does not
    depend on the seating.
    """
    seats = sorted(zip(result.players, result.places, strict=True))
    return [
        (a, b, (a_place < b_place) - (a_place > b_place))
        for index, (a, a_place) in enumerate(seats, start=1)
        for b, b_place in seats[index:]
        if a != b
    ]
