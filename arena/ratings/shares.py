"""One bot's mean score, share of wins or mean points, and how well it is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.ratings.certainty import wilson
from arena.ratings.points import Spread, Sum, in_units
from arena.ratings.scale import scale_of

_UNSEEN = 50
"""For `scale_of`. One bot's games show less of the points' range than a whole field's do."""


@dataclass
class Share:
    """The running mean of a value from 0 to 1 for each game."""

    games: int = 0
    total: float = 0
    squares: float = 0

    def add(self, value: float) -> None:
        self.games += 1
        self.total += value
        self.squares += value**2

    @property
    def mean(self) -> float:
        return self.total / self.games

    def interval(self, repeats: int = 0) -> tuple[float, float]:
        """Wilson's 95% interval, narrowed as far as the values vary less than a coin's tosses.

        Games that only repeat others are no further evidence.
        """
        # One win and one loss are added, so that equal values are still uncertain.
        mean, square = ((each + 1) / (self.games + 2) for each in (self.total, self.squares))
        tosses = (self.games - repeats) * mean * (1 - mean) / (square - mean**2)
        return wilson(np.array([self.mean]), np.array([tosses]), np.array([self.games]))[0]


class MeanPoints:
    """The running mean of the points of each deal. `floor` is the least that the game allows."""

    def __init__(self, floor: float) -> None:
        self.floor, self._spread = floor, Spread()

    def add(self, deal: Sequence[float]) -> None:
        """The points of each of its games."""
        units = [in_units(points) for points in deal]
        for each in units:
            self._spread = self._spread.with_game(each)
        self._spread = self._spread.with_deal(sum(units) // len(units))

    def figures(self, repeats: int) -> tuple[float, float, float]:
        """The mean, and the ends of its 95% interval."""
        spread = self._spread
        scale, own = scale_of([spread], self.floor, _UNSEEN), Sum(spread.deals, spread.total)
        shares = Share(spread.deals, scale.total(own), scale.squares(spread))
        return own.mean, *scale.around(own.mean, shares.interval(repeats))
