"""Is a new bot better than an old one? A test that may be consulted after every pair of games.

It tests by betting. A gambler who thinks that a mean is higher than claimed stakes part of their
capital on each next value. If the claim is true the bets are fair, and the chance of *ever*
multiplying the capital by 1/risk is at most `risk` (Ville's inequality). The claims not yet
refuted in this way are an interval that holds whenever one stops. No variance is estimated, so
ties and constant differences need no special care.
"""

from abc import ABC, abstractmethod
from collections import Counter
from math import exp, fsum, log, log10
from typing import Literal, NamedTuple

from arena.ratings.points import POINT, Spread, Sum, in_units
from arena.ratings.scale import scale_of

Outcome = Literal["better", "worse", "no difference found"]

# A difference in score is worth more Elo far from 50%, so the interval also depends on the level
# at which the two bots score. The 5% risk is shared between both unknowns.
_GAP_RISK = 0.045
_LEVEL_RISK = 0.005

# The capital is split evenly among these stakes. The small ones find slight differences, and the
# large ones find clear differences quickly.
_STAKES = (0.04, 0.1, 0.17, 0.28, 0.45, 0.7, 0.95)

_HALVINGS = 14
_MARGIN = 0.001
"""Scores are squeezed this far in from 0 and 1, so that a perfect one has a finite Elo."""

_UNSEEN = 1000
"""For `scale_of`. The test looks from the first pair on, when little of the points' range shows."""


class Conclusion(NamedTuple):
    """The evidence so far. The interval excludes 0 exactly when the test is decided."""

    outcome: Outcome
    elo: float
    """New minus old."""
    low: float
    high: float
    pairs: int


class Comparison:
    """Two bots' scores in pairs of games, each pair against the same rivals with the same seeds."""

    def __init__(self) -> None:
        self._gap = _Mean(_GAP_RISK)  # new minus old, mapped from -1..1 to 0..1
        self._level = _Mean(_LEVEL_RISK)  # halfway between new and old

    def add(self, new_score: float, old_score: float) -> None:
        """Count one pair of games, which must not repeat an earlier pair. Scores are in 0..1."""
        if not (0 <= new_score <= 1 and 0 <= old_score <= 1):
            raise ValueError(f"scores must be from 0 to 1, not {new_score} and {old_score}")
        self._gap.add((1 + new_score - old_score) / 2)
        self._level.add((new_score + old_score) / 2)

    @property
    def decided(self) -> bool:
        """Whether the evidence is enough to stop, without the work of finding the interval."""
        return self._gap.excludes(0.5)

    def conclusion(self) -> Conclusion:
        """The outcome, and the Elo difference with a 95% interval that allows for stopping."""
        least, most = (2 * bound - 1 for bound in self._gap.interval())
        lowest, highest = self._level.interval()
        # A gap is worth least at the level nearest to 50%, and most at one of the ends.
        levels = (lowest, highest, min(max(0.5, lowest), highest))
        low = min(_elo(least, level) for level in levels)
        high = max(_elo(most, level) for level in levels)
        elo = _elo(2 * self._gap.estimate() - 1, self._level.estimate())
        return Conclusion(_outcome(low, high), elo, low, high, len(self._gap))


class PointsConclusion(NamedTuple):
    """As a `Conclusion`, in mean points."""

    outcome: Outcome
    difference: float
    low: float
    high: float
    means: tuple[float, float]


class PointsComparison:
    """The same test on points. `floor` is the least that the game allows.

    The bets take the points to be bounded by their scale so far, so the risk is not proven.
    """

    def __init__(self, floor: float) -> None:
        self.floor, self._bots, self._squares = floor, [Spread(), Spread()], 0

    def add(self, new_points: float, old_points: float) -> None:
        new, old = pair = in_units(new_points), in_units(old_points)
        self._bots = [
            bot.with_game(own).with_deal(own) for bot, own in zip(self._bots, pair, strict=True)
        ]
        self._squares += (new - old) ** 2

    @property
    def decided(self) -> bool:
        return self._gap()[0].excludes(0.5)

    def conclusion(self) -> PointsConclusion:
        """There must be a pair."""
        gap, width = self._gap()
        low, high = ((2 * bound - 1) * width / POINT for bound in gap.interval())
        new, old = (Sum(each.deals, each.total).mean for each in self._bots)
        return PointsConclusion(_outcome(low, high), new - old, low, high, (new, old))

    def _gap(self) -> tuple["_Summed", int]:
        """New minus old, mapped to 0..1 from the widest gap either way; and that gap."""
        (new, old), width = self._bots, scale_of(self._bots, self.floor, _UNSEEN).width
        total, squares = (new.total - old.total) / (2 * width), self._squares / (2 * width) ** 2
        return _Summed(_GAP_RISK + _LEVEL_RISK, new.deals, total, squares), width


def _outcome(low: float, high: float) -> Outcome:
    return "better" if low > 0 else "worse" if high < 0 else "no difference found"


class _Bets(ABC):
    """A confidence sequence for the mean of values in 0..1."""

    def __init__(self, risk: float) -> None:
        self._goal = log(2 / risk)  # half the risk on either side

    @abstractmethod
    def estimate(self) -> float: ...

    @abstractmethod
    def _growths(self, claim: float, worst: int) -> list[float]:
        """For each stake, the logarithm of what its capital has been multiplied by."""

    def excludes(self, claim: float) -> bool:
        """Whether betting against this mean has multiplied the capital enough to refute it."""
        # Bets can only have gained on the side where the values' own mean lies. Against a claim
        # that is too high they pay (1 - value) / (1 - claim), else value / claim.
        growths = self._growths(claim, worst=0 if claim < self.estimate() else 1)
        most = max(growths)
        return most + log(sum(exp(each - most) for each in growths) / len(_STAKES)) >= self._goal

    def interval(self) -> tuple[float, float]:
        return self._bound(0.0), self._bound(1.0)

    def _bound(self, end: float) -> float:
        """The claim nearest to the estimate that is refuted on the side of `end`, by bisection."""
        estimate = self.estimate()
        refuted, standing = end, 1 - end
        for _ in range(_HALVINGS):
            claim = (refuted + standing) / 2
            if abs(claim - end) < abs(estimate - end) and self.excludes(claim):
                refuted = claim
            else:
                standing = claim
        # The first claim tried is 0.5. Once refuted, however narrowly, it must lie outside.
        return refuted + (standing - refuted) / 1000 if refuted == 0.5 else refuted


class _Mean(_Bets):
    def __init__(self, risk: float) -> None:
        super().__init__(risk)
        # Games have few different scores, so the work does not grow with their number.
        self._values: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._values.total()

    def add(self, value: float) -> None:
        self._values[round(value, 12)] += 1

    def estimate(self) -> float:
        total = fsum(value * times for value, times in self._values.items())
        return round(total / len(self), 10) if self._values else 0.5

    def _growths(self, claim: float, worst: int) -> list[float]:
        gains = [
            ((value - claim) / (claim - worst), times) for value, times in self._values.items()
        ]
        return [sum([times * log(1 + stake * gain) for gain, times in gains]) for stake in _STAKES]


class _Summed(_Bets):
    """For values that may all differ. It knows the sum of each less 0.5, and of those squared."""

    def __init__(self, risk: float, count: int, total: float, squares: float) -> None:
        super().__init__(risk)
        self._count, self._total, self._squares = count, total, squares

    def estimate(self) -> float:
        return 0.5 + self._total / (self._count or 1)

    def _growths(self, claim: float, worst: int) -> list[float]:
        """At least so much, since log(1 + s g) ≥ s g + (s + log(1 − s)) g² for any gain g ≥ −1."""
        shift = claim - 0.5
        surplus = self._total - self._count * shift
        gains = surplus / (claim - worst)
        squares = (self._squares - shift * (self._total + surplus)) / (claim - worst) ** 2
        return [stake * gains + (stake + log(1 - stake)) * squares for stake in _STAKES]


def _elo(gap: float, level: float) -> float:
    """The Elo between two bots whose mean scores lie `gap` apart, on either side of `level`."""
    level = min(max(level, abs(gap) / 2), 1 - abs(gap) / 2)
    return _performance(level + gap / 2) - _performance(level - gap / 2)


def _performance(score: float) -> float:
    return 400 * log10((score + _MARGIN) / (1 - score + _MARGIN))
