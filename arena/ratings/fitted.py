"""Elo fitted to all games at once: Bradley–Terry over the pairs at each table.

Inside this module a *strength* is a rating in natural log-odds around 0, and players are indices
into square matrices, in which [i, j] is about i's meetings with j.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.classic import START
from arena.ratings.pairs import FIELDS

Floats = NDArray[np.float64]

PRIOR_ELO = 500.0
"""The standard deviation of the normal prior, which keeps a perfect score finite."""

_ELO = 400 / log(10)
_PRIOR = (_ELO / PRIOR_ELO) ** 2
_Z95 = 1.959964

_LONGEST_STEP = 10.0
_CLOSE = 1e-4
"""After a Newton step this short, the error left is about its square."""

_TRUST = 10.0
"""The information (about 40 even meetings) at which a player's own design effect counts half."""


class Fit(NamedTuple):
    """Ratings with mean 1500. The lists are in the order of `players`, which is ascending."""

    players: list[int]
    elo: list[float]
    error: list[float]
    """One standard error, of the distance from the mean."""
    low: list[float]
    high: list[float]
    """The ends of the 95% interval."""
    groups: list[list[int]]
    """The players linked by chains of games, largest group first. Each has mean 1500."""
    covariance: Floats


class _Sums(NamedTuple):
    """The pair sums, as the fit needs them: two matrices, then three totals by player."""

    met: Floats
    net: Floats
    points: Floats
    seats: Floats
    swing: Floats


def fit(rows: NDArray[np.int64]) -> Fit:
    """Rate everyone in `rows`, which has one row a pair: a, b, then the FIELDS."""
    if not len(rows):
        return Fit([], [], [], [], [], [], np.zeros((0, 0)))
    players, sums = _spread(rows)
    strengths = _most_likely(sums)
    covariance = _ELO**2 * _covariance(sums, _chances(strengths))
    elo, error = START + _ELO * strengths, np.sqrt(covariance.diagonal())
    return Fit(
        players=players.tolist(),
        elo=elo.tolist(),
        error=error.tolist(),
        low=(elo - _Z95 * error).tolist(),
        high=(elo + _Z95 * error).tolist(),
        groups=[players[group].tolist() for group in _groups(sums.met > 0)],
        covariance=covariance,
    )


def chance_first(fit: Fit, among: Sequence[int]) -> list[float]:
    """Each one's chance of being truly the best of `among`, distinct players of the fit.

    The chances are sampled with a fixed seed, to within about a percentage point.
    """
    if not among:
        return []
    index = {player: position for position, player in enumerate(fit.players)}
    chosen = np.array([index[player] for player in among])
    # Sampling in a fixed order keeps the chances independent of the order of `among`.
    contenders = _contenders(fit, np.sort(chosen))
    chances = np.zeros(len(fit.players))
    chances[contenders] = _sample_firsts(
        np.array(fit.elo)[contenders], fit.covariance[np.ix_(contenders, contenders)]
    )
    return [float(chance) for chance in chances[chosen]]


def _spread(rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], _Sums]:
    column = dict(zip(("a", "b", *FIELDS), rows.T, strict=True))
    players = np.union1d(np.unique(column["a"]), np.unique(column["b"]))
    a, b = np.searchsorted(players, column["a"]), np.searchsorted(players, column["b"])
    size = len(players)

    def matrix(of_a: NDArray[np.int64], of_b: NDArray[np.int64]) -> Floats:
        cells = np.zeros((size, size))
        cells[a, b], cells[b, a] = of_a, of_b
        return cells

    def totals(of_a: NDArray[np.int64], of_b: NDArray[np.int64]) -> Floats:
        return np.asarray(np.bincount(a, of_a, size) + np.bincount(b, of_b, size), np.float64)

    wins, draws, losses = column["wins"], column["draws"], column["losses"]
    met = wins + draws + losses
    return players, _Sums(
        met=matrix(met, met),
        net=matrix(column["net_a"], column["net_b"]),
        points=totals(2 * wins + draws, 2 * losses + draws) / 2,
        seats=totals(column["seats"], column["seats"]),
        swing=totals(column["swing_a"], column["swing_b"]),
    )


def _chances(strengths: Floats) -> Floats:
    """The expected score of i against j."""
    odds = np.exp(strengths)
    return odds[:, None] / np.add.outer(odds, odds)


def _precision(weights: Floats) -> Floats:
    """The curvature of the log posterior, given the information in each pair's meetings."""
    precision = -weights
    np.fill_diagonal(precision, weights.sum(axis=1) + _PRIOR)
    return precision


def _log_posterior(sums: _Sums, strengths: Floats) -> float:
    odds = np.exp(strengths)
    likelihood = sums.points @ strengths - np.vdot(sums.met, np.log(np.add.outer(odds, odds))) / 2
    return float(likelihood - _PRIOR * strengths @ strengths / 2)


def _most_likely(sums: _Sums) -> Floats:
    """Newton's method. Thanks to the prior there is one maximum, where every group has mean 0."""
    # Starting from the odds of each player's score saves a few steps.
    strengths: Floats = np.log((sums.points + 1) / (sums.met.sum(axis=1) - sums.points + 1))
    while True:
        chances = _chances(strengths)
        expected = sums.met * chances
        slope = sums.points - expected.sum(axis=1) - _PRIOR * strengths
        step = np.linalg.solve(_precision(expected * (1 - chances)), slope)
        if np.ptp(step) < _CLOSE:
            return strengths + step
        # A step that moves no pair's log-odds by 1 always climbs. A longer one may overshoot.
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        if np.ptp(step) > 1:
            height = _log_posterior(sums, strengths)
            while np.ptp(step) > 1 and _log_posterior(sums, strengths + step) < height:
                step /= 2
        strengths += step


def _covariance(sums: _Sums, chances: Floats) -> Floats:
    """The textbook covariance, which takes all meetings for independent, widened by player."""
    weights = sums.met * chances * (1 - chances)
    textbook = np.linalg.inv(_precision(weights))
    # Ratings are measured from their mean, about which only the prior has an opinion.
    textbook -= 1 / (_PRIOR * len(textbook))
    scale = np.sqrt(_design_effects(sums, chances, weights.sum(axis=1)))
    return np.asarray(textbook * np.outer(scale, scale), np.float64)


def _design_effects(sums: _Sums, chances: Floats, information: Floats) -> Floats:
    """How many times more each player's score varies from game to game than the textbook says.

    Clustering by game asks for the sum of (Y - P)², where Y is the player's points in a game and
    P their expectation, both measured from an even result. That would take the games themselves.
    But (Y - P)·Y has the same expectation, and splits into sums by pair: Y is half the net.
    """
    clustered = (sums.swing - (sums.net * (2 * chances - 1)).sum(axis=1)) / 4
    # That estimate collapses on a short or lopsided record, so it is drawn toward the value for
    # equal players: their rank among k has (k + 1) / 3 times the variance of k - 1 coin flips.
    implied = (sums.seats / sums.met.sum(axis=1) + 1) / 3
    effects: Floats = (clustered + _TRUST * implied) / (information + _TRUST)
    return effects.clip(min=1)


def _groups(linked: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The connected components, by breadth-first search."""
    groups = []
    left = np.ones(len(linked), dtype=bool)
    while left.any():
        before = left.copy()
        reached = np.flatnonzero(left)[:1]
        while len(reached):
            left[reached] = False
            reached = np.flatnonzero(linked[reached].any(axis=0) & left)
        groups.append(np.flatnonzero(before & ~left))
    return sorted(groups, key=len, reverse=True)


def _contenders(fit: Fit, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """Those within five standard errors of the leader. The rest would never be drawn first."""
    elo, variance = np.array(fit.elo), fit.covariance.diagonal()
    leader = chosen[elo[chosen].argmax()]
    gap_variance = variance + variance[leader] - 2 * fit.covariance[leader]
    close: NDArray[np.bool_] = (elo[leader] - elo) ** 2 <= 5**2 * gap_variance
    return chosen.compress(close[chosen])


def _sample_firsts(elo: Floats, covariance: Floats) -> Floats:
    """How often each is highest in draws from a normal distribution."""
    size = len(elo)
    # Ratings with a fixed mean have a singular covariance. A shift common to all cures that,
    # and changes no order.
    root = np.linalg.cholesky(covariance + covariance.diagonal().mean()).astype(np.float32)
    draws = min(max(2_000_000 // size, 2_000), 50_000)
    noise = np.random.default_rng(0).standard_normal((draws, size), np.float32) @ root.T
    behind = (elo - elo.max()).astype(np.float32)
    # Each draw is used twice, the second time mirrored.
    firsts = np.concatenate([(behind + noise).argmax(axis=1), (behind - noise).argmax(axis=1)])
    return np.bincount(firsts, minlength=size) / len(firsts)
