"""Running sums of points, for a stage that is ranked by them.

They are whole numbers of any size, so neither the order of the games nor their batches can matter.
As in `lineups`, the games of one deal are one observation, and must be added together.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arena.ratings.lineups import Sitting, by_sitting
from arena.ratings.results import PARTS, Result

POINT = 10**6 * PARTS
"""A point in the units of the sums. They hold six decimals exactly, and the mean of a deal too."""

_ENDLESS = 10**18 * POINT


def counted_points(points: float, forfeited: bool, lowest: float) -> float:
    """What a stand-in went on to score does not count."""
    return lowest if forfeited else points


def in_units(points: float) -> int:
    return round(points * 10**6) * PARTS


class Sum(NamedTuple):
    games: int = 0
    total: int = 0

    def plus(self, total: int, games: int = 1) -> "Sum":
        return Sum(self.games + games, self.total + total)

    @property
    def mean(self) -> float:
        """In points."""
        return self.total / (POINT * self.games)


class Spread(NamedTuple):
    """How a player's points vary. The deals are those that count for it, each with its mean."""

    deals: int = 0
    total: int = 0
    squares: int = 0
    lineup_squares: int = 0
    """What `squares` would be if each deal had the mean of its lineup."""
    lowest: int = _ENDLESS
    highest: int = -_ENDLESS
    """Of single games, even those in which it only filled a seat."""

    def with_game(self, points: int) -> "Spread":
        if self.lowest <= points <= self.highest:
            return self
        return self._replace(lowest=min(self.lowest, points), highest=max(self.highest, points))

    def with_deal(self, mean: int, lineup: Sum | None = None) -> "Spread":
        """`lineup` has the earlier deals of its lineup."""
        deals, total = lineup or Sum()
        gain = (total + mean) ** 2 // (deals + 1) - total**2 // (deals or 1)
        sums = self.total + mean, self.squares + mean**2, self.lineup_squares + gain
        return Spread(self.deals + 1, *sums, self.lowest, self.highest)


Kind = Literal["all", "lineup", "rival", "seat", "filler"]


class Part(NamedTuple):
    """Some of a player's games: all that count, or those of one lineup, rival or seat."""

    kind: Kind
    player: int
    key: str = ""


@dataclass
class PointSums:
    """Each must give the earlier sums of whatever is added to, or else empty ones."""

    spreads: dict[int, Spread] = field(default_factory=lambda: defaultdict(Spread))
    parts: dict[Part, Sum] = field(default_factory=lambda: defaultdict(Sum))

    def add(self, results: Iterable[Result]) -> "PointSums":
        for sitting, deals in by_sitting(results).items():
            for deal in deals:
                self._add_deal(sitting, deal)
        return self

    def add_seats(self, result: Result, seats: Sequence[int]) -> None:
        """`seats` are the numbers of the result's seats at its table."""
        if len(set(result.players)) > 1:
            for player, seat, points in zip(result.players, seats, result.points, strict=True):
                kind: Kind = "filler" if player in (result.fillers or ()) else "seat"
                self._add(Part(kind, player, str(seat)), points)

    def _add_deal(self, sitting: Sitting, deal: Sequence[Result]) -> None:
        scored = defaultdict(list)
        for result in deal:
            for player, points in zip(result.players, result.points, strict=True):
                scored[player].append(points)
                self.spreads[player] = self.spreads[player].with_game(points)
        fillers: Collection[int] | None = deal[0].fillers
        for player in scored.keys() - (fillers or ()):
            total, games, earlier = sum(scored[player]), len(scored[player]), None
            self._add(Part("all", player), total, games)
            if fillers is None:
                earlier = self.parts[lineup := Part("lineup", player, sitting.key)]
                self._add(lineup, total // games)
            else:  # In a race, each deal is a lineup of its own.
                for rival in scored.keys() - {player}:
                    self._add(Part("rival", player, str(rival)), total, games)
            self.spreads[player] = self.spreads[player].with_deal(total // games, earlier)

    def _add(self, part: Part, total: int, games: int = 1) -> None:
        self.parts[part] = self.parts[part].plus(total, games)
