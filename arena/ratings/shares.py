"""One bot's mean score or share of wins, and how well it is known."""

from dataclasses import dataclass

import numpy as np

from arena.ratings.certainty import wilson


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
