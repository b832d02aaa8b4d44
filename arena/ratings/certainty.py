"""How sure a stage's ranking is: intervals for scores and ranks, and whether it is settled.

Arrays are in the order of the ranking, and [i, j] is about i against j.
"""

from collections.abc import Mapping, Sequence
from math import comb
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings import uncertainty
from arena.ratings.lineups import OPPONENT_SHARE, Moments, is_uneven
from arena.ratings.standings import Standing
from arena.ratings.uncertainty import Z95, Floats, Integers

_RISK = 0.05
_LOOKS = 100
"""Looking at the ranking again and again, until it pleases, is as risky as so many more pairs."""


class Certainty(NamedTuple):
    scores: list[tuple[float, float]]
    ranks: list[tuple[int, int]]
    """The 95% intervals of each."""
    settled: bool
    ties: list[list[int]]
    """Groups whose first is in a place asked about, and surely within the margin of the others."""
    uneven: bool
    """Whether most met too few different opponents for a reliable ranking."""


class _Variances(NamedTuple):
    of_scores: Floats
    of_gaps: Floats
    uneven: bool


def judge(
    lines: Sequence[Standing],
    moments: Mapping[int, Sequence[int]],
    met: Integers,
    lineups: int | None,
    places: int | None,
    margin: float,
) -> Certainty:
    """`moments` is by player, and `met` in the order of the lot.

    With `lineups`, the rivals are not the field but references, who can sit in so many ways. With
    `places`, play stops once they are settled, and the ranks allow for that.
    """
    order, scores = [line.lot - 1 for line in lines], np.array([line.score for line in lines])
    nothing = [0] * len(Moments._fields)
    rows = np.array([moments.get(line.player, nothing) for line in lines], np.int64)
    rows = rows.reshape(-1, len(nothing))
    noise = _variances(scores, rows, met[np.ix_(order, order)].astype(float), lineups)
    return _certainty(scores, rows[:, 0], noise, places, margin)


def _variances(scores: Floats, moments: Integers, met: Floats, lineups: int | None) -> _Variances:
    own, between = np.zeros(len(scores)), np.zeros(met.shape)
    played = moments[:, 0] > 0
    own[~played] = 1  # Nothing is known of them.
    if not played.any():
        return _Variances(own, np.add.outer(own, own), False)
    moments, met = moments[played], met[np.ix_(played, played)]
    games, everyone = moments[:, 0], np.arange(len(moments))
    found = uncertainty.of_scores(
        moments,
        closeness=_closeness(scores[played], games),
        possible=lineups or uncertainty.possible_lineups(moments, len(scores)),
        uneven=0.0 if lineups else uncertainty.unevenness(met, everyone, games),
    )
    own[played] = found.variance
    # At worst, what one gains in the games that they share, the other loses.
    errors = np.sqrt(found.variance / games)
    between[np.ix_(played, played)] = 2 * met * np.outer(errors, errors)
    uneven = sum(map(is_uneven, games.tolist(), found.tables.tolist()))
    return _Variances(own, np.add.outer(own, own) + between, 2 * uneven > len(games))


def _certainty(
    scores: Floats, games: Integers, noise: _Variances, places: int | None, margin: float
) -> Certainty:
    gaps, errors = np.subtract.outer(scores, scores), np.sqrt(noise.of_gaps)
    reach = _settling_errors(len(scores)) * errors
    ahead = gaps > (reach if places else Z95 * errors)
    close = np.abs(gaps) + reach <= margin
    leaders = range(min(places or 1, len(scores)))
    ties: list[list[int]] = []
    for place in leaders:
        group = [place, *(other for other in range(place + 1, len(scores)) if close[place, other])]
        if len(group) > 1:
            ties.append(group)
    known = (gaps > reach) | close
    best, worst = 1 + ahead.sum(axis=0), len(scores) - ahead.sum(axis=1)
    return Certainty(
        scores=wilson(scores, _closeness(scores, games) / noise.of_scores, games),
        ranks=list(zip(best.tolist(), worst.tolist(), strict=True)),
        settled=bool(games.any()) and all(known[place, place + 1 :].all() for place in leaders),
        ties=ties,
        uneven=noise.uneven,
    )


def _settling_errors(bots: int) -> float:
    """How many standard errors make a gap sure, with the risk shared by all pairs and looks."""
    return NormalDist().inv_cdf(1 - _RISK / (comb(bots, 2) + _LOOKS) / 2)


def planned_precision(tables: float, games: int, seats: int, possible: int) -> float:
    """Half the 95% interval of a usual bot's score, after `games` at each of so many `tables`."""
    luck = (1 - OPPONENT_SHARE) / (tables * games)
    opponents = OPPONENT_SHARE * max(1 / tables - 1 / possible, 0)
    variance = uncertainty.usual_variance(0.25, seats) * (luck + opponents)
    return min(Z95 * float(np.sqrt(variance)), 0.5)


def _closeness(scores: Floats, games: Integers) -> Floats:
    """One win and one loss are added, so that a perfect score is still uncertain."""
    smoothed = (scores * games + 1) / (games + 2)
    return np.asarray(smoothed * (1 - smoothed), np.float64)


def wilson(scores: Floats, tosses: Floats, games: Integers) -> list[tuple[float, float]]:
    """Intervals for shares that are as well known as after so many tosses of a coin."""
    pull = Z95**2 / tosses
    middle = (scores + pull / 2) / (1 + pull)
    half = np.sqrt(pull * scores * (1 - scores) + pull**2 / 4) / (1 + pull)
    low, high = (middle - half).clip(0, scores), (middle + half).clip(scores, 1)
    return list(zip(low.tolist(), np.where(games, high, 1).tolist(), strict=True))
