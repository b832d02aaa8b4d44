"""Points as shares from 0 to 1, so that the statistics of scores can judge them too.

Points have no known upper bound. So the scale runs from the fewest to the most that were seen, and
further while the games are few. benchmarks/points.py measures how well that holds.
"""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

from arena.ratings.lineups import ONE, Moments
from arena.ratings.points import POINT, Spread, Sum, in_units


class Scale(NamedTuple):
    """In the units of the sums."""

    low: int
    width: int

    def share(self, points: float) -> float:
        return min(max((points * POINT - self.low) / self.width, 0.0), 1.0)

    def gap(self, points: float) -> float:
        """A difference in points, as one in shares."""
        return points * POINT / self.width

    def around(self, mean: float, shares: tuple[float, float]) -> tuple[float, float]:
        """An interval of shares in points. However floats round, it holds its mean."""
        low, high = ((self.low + share * self.width) / POINT for share in shares)
        return min(low, mean), max(high, mean)

    def total(self, points: Sum) -> float:
        """The sum of their shares."""
        return (points.total - points.games * self.low) / self.width

    def moments(self, of_scores: Sequence[int], spread: Spread) -> Moments:
        """A player's moments in a stage, with its points in place of its scores."""
        middle = self.low + self.width // 2
        first = spread.total - spread.deals * middle
        second = spread.lineup_squares - middle * (spread.total + first)
        return Moments(*of_scores)._replace(
            first=ONE * first // self.width,
            second=ONE * second // self.width**2,
            scatter=ONE * (spread.squares - spread.lineup_squares) // self.width**2,
        )

    def squares(self, spread: Spread) -> float:
        """The sum of the squares of its deals' shares."""
        shift = self.low * (2 * spread.total - spread.deals * self.low)
        return (spread.squares - shift) / self.width**2


def scale_of(spreads: Collection[Spread], floor: float, unseen: int) -> Scale:
    """After n deals, it reaches `unseen` / n of their range beyond each end.

    It stops at `floor`, which is the least that the game allows.
    """
    least, deals = in_units(floor), sum(each.deals for each in spreads)
    if not deals:
        return Scale(least, POINT)
    low, high = min(each.lowest for each in spreads), max(each.highest for each in spreads)
    least = min(least, low)
    if low == high:  # Then only the floor hints at how far points may vary.
        low, high = least, high + (high - least or POINT)
    beyond = (high - low) * unseen // deals
    low = max(low - beyond, least)
    return Scale(low, high + beyond - low)


def deviation(spreads: Collection[Spread]) -> float:
    """The standard deviation of the points of all these deals."""
    deals, total = sum(each.deals for each in spreads), sum(each.total for each in spreads)
    return sqrt(deals * sum(each.squares for each in spreads) - total**2) / (POINT * (deals or 1))
