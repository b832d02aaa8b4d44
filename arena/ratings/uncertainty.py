"""How far a mean score may be from the bot's strength, through luck and through its opponents.

Luck averages out over games. Opponents average out only over different lineups, and fully once
all possible ones have had equal weight. Both variances are estimated from the games, and drawn
toward what is usual while those are few. Arrays are by player.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.lineups import ONE, OPPONENT_SHARE

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

Z95 = 1.959964

_TRUST = 12.0
"""The number of lineups, or of repeated games, at which a measured variance counts half."""


class Uncertainty(NamedTuple):
    variance: Floats
    """Of the mean score."""
    tables: Floats
    """So many evenly drawn tables would have averaged out its opponents as well."""


def usual_variance(closeness: Floats | float, seats: Floats | int) -> Floats:
    """Of one game's score, if its meetings have a mean `closeness` of p × (1 − p).

    A rank among k equals has (k + 1) / 3 times the variance of k − 1 coin flips.
    """
    return np.asarray(closeness * (seats + 1) / (3 * (seats - 1)), np.float64)


def table_size(moments: Integers) -> Floats:
    """The mean over each player's lineups."""
    return np.asarray(moments[:, 2] / moments[:, 1], np.float64)


def possible_lineups(moments: Integers, field: int) -> Floats:
    """At how many different tables of its usual size each player could sit in this field."""
    sizes = table_size(moments).round().astype(int).tolist()
    return np.array([max(comb(field - 1, size - 1), 1) for size in sizes], np.float64)


def unevenness(met: Floats, own: NDArray[np.intp], games: Floats | Integers) -> Floats:
    """The squared distance of each row of meetings from an even spread over all but `own`.

    A rival that has hardly played is not yet expected at everybody's table.
    """
    met, presence = met.copy(), np.bincount(own, games).astype(float)
    even = np.tile(presence.clip(max=np.median(presence) / 2), (len(met), 1))
    for shares in met, even:
        shares[np.arange(len(met)), own] = 0
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1e-9)
    return np.asarray(((met - even) ** 2).sum(axis=1), np.float64)


def of_scores(
    moments: Integers,
    closeness: Floats,
    possible: Floats | float,
    uneven: Floats | float,
    explained: Floats | float = 0.0,
) -> Uncertainty:
    """`moments` has the `lineups.Moments` of each player, who must have played.

    `explained` is the variance between its lineups that the rivals' ratings account for.
    """
    games, lineups = moments[:, 0], moments[:, 1]
    weight, first, second, weight_squared, luck_weight, scatter = moments[:, 3:].T / ONE
    seats = table_size(moments)
    usual = usual_variance(closeness, seats)
    luck_left = luck_weight.clip(min=1 / ONE) / weight_squared  # In the mean of one lineup's games.
    # Rounding may put it above 1 for a lone lineup, which would make a variance negative.
    lumpiness = (weight_squared / weight**2).clip(max=1)

    measured = (second - first**2 / weight) / (weight * (1 - lumpiness)).clip(min=1e-9) - explained
    expected = usual * (OPPONENT_SHARE + (1 - OPPONENT_SHARE) * luck_left)
    between = expected * _steadied(measured.clip(min=0) / expected, 1 / lumpiness - 1)
    # Until lineups repeat, nothing tells luck from opponents. All is then taken for luck.
    most_luck = np.minimum(between / luck_left, np.maximum(usual, between))
    repeats = (games - lineups).astype(float)
    luck = most_luck * _steadied(scatter.clip(min=0) / (repeats.clip(min=1) * most_luck), repeats)
    opponents = (between - luck * luck_left).clip(min=0)

    # Many different lineups may still be a poor sample, if the same few rivals are in them.
    lopsided = ((seats - 1) * uneven - lumpiness).clip(min=0)
    unaveraged = (lumpiness - 1 / possible).clip(min=0)
    variance = luck * luck_left * lumpiness + opponents * unaveraged
    variance += np.maximum(opponents, OPPONENT_SHARE * usual) * lopsided
    # A short or one-sided record can seem steadier than it is. So allow for one clear win and one
    # clear loss that have yet to happen, up to the variance of meetings that are coin tosses.
    least_luck = np.minimum(luck + (1 - 2 * closeness) / games, closeness / (seats - 1))
    variance = variance.clip(min=least_luck * luck_left * lumpiness)
    return Uncertainty(variance, 1 / (unaveraged + lopsided).clip(min=1e-9))


def _steadied(ratios: Floats, evidence: Floats) -> Floats:
    """Each player's ratio drawn toward the field's, and the field's toward 1."""
    field = (ratios @ evidence + _TRUST) / (evidence.sum() + _TRUST)
    return np.asarray((ratios * evidence + _TRUST * field) / (evidence + _TRUST), np.float64)
