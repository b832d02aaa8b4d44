"""What ratings know of a game: who sat at the table, and in what order they finished."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

PARTS = 1680
"""Scores and wins are added up in these parts, which every share at up to eight seats fills
exactly. So a tie is a tie, in whatever order the games are added."""


class Tally(NamedTuple):
    """A player's rated games. The last two are the highest values, and the others are sums."""

    games: int = 0
    distinct_games: int = 0
    win_parts: int = 0
    faults: int = 0
    cpu_ms: int = 0
    slowest_ms: int = 0
    peak_kib: int = 0


class Result(NamedTuple):
    """One game, by seat."""

    players: tuple[int, ...]
    """A player may sit twice, and is never rated against itself."""
    places: tuple[int, ...]
    """Lower is better. Only the order counts: there may be gaps, and no 1."""
    fillers: Collection[int] | None = None
    """Only in a race: the players that just filled a seat, and for whom it does not count."""
    deal: Hashable = None
    """The games that were played from one deal have the same."""
    points: tuple[int, ...] = ()
    """Only where they rank: those that count, in the units of `points.POINT`."""


def win_parts(places: Sequence[int], forfeited: Sequence[bool]) -> list[int]:
    """Each seat's PARTS of the win. The best place shares it, and a forfeit never has any."""
    finished = [None if out else place for place, out in zip(places, forfeited, strict=True)]
    best = min(filter(None, finished), default=0)
    return [PARTS // finished.count(best) if place == best else 0 for place in finished]


def scores(places: Sequence[int]) -> list[float]:
    """Each seat's share of rivals beaten, half for a tie. A seat without rivals gets 0.5."""
    rivals = len(places) - 1
    if not rivals:
        return [0.5]
    return [
        (sum(other > place for other in places) + (places.count(place) - 1) / 2) / rivals
        for place in places
    ]


def score_parts(result: Result) -> list[int | None]:
    """Each seat's score in PARTS. It is None for a filler, and for a seat without rivals."""
    seats = list(zip(result.players, result.places, strict=True))
    parts: list[int | None] = []
    for player, place in seats:
        halves = [(place < other) + (place <= other) for who, other in seats if who != player]
        counts = halves and player not in (result.fillers or ())
        parts.append(PARTS * sum(halves) // (2 * len(halves)) if counts else None)
    return parts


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
