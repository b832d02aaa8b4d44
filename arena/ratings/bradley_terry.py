"""Bradley–Terry: the strengths that best explain who finished ahead of whom.

A *strength* is a rating in natural log-odds around 0, and players are indices into square
matrices, in which [i, j] is about i's meetings with j.

In a race, some meetings count for i and not for j. The matrices are then not symmetric, and no
likelihood has its maximum at the ratings. They still solve the same equations: each player is
expected to score what it did, in the meetings that count for it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.lineups import ONE
from arena.ratings.uncertainty import Floats, Integers

_LONGEST_STEP, _MOST_STEPS = 10.0, 500
_CLOSE = 1e-4
"""After a Newton step this short, the error left is about its square."""


class Meetings(NamedTuple):
    met: Floats
    one_sided: Floats
    """The part of `met` that counts for i alone."""
    points: Floats
    """By player."""
    groups: list[NDArray[np.intp]]


def as_matrix(pairs: Integers, one_sided: Integers, players: Integers) -> Meetings:
    mutual, alone = np.zeros((2, len(players), len(players)))
    points, mirrored = np.zeros(len(players)), pairs[:, [1, 0, 2, 3]] * [1, 1, 1, -1]
    for matrix, rows in (mutual, pairs), (mutual, mirrored), (alone, one_sided):
        own, rival = np.searchsorted(players, rows[:, :2].T)
        matrix[own, rival] = rows[:, 2] / ONE
        points += np.bincount(own, rows[:, 2] + rows[:, 3], len(players)) / (2 * ONE)
    return Meetings(mutual + alone, alone, points, _groups(mutual + alone + alone.T > 0))


def expected_scores(strengths: Floats, bonus: Floats | float = 0.0) -> Floats:
    """Of i against j."""
    own = np.exp(strengths + bonus)
    return own[:, None] / np.add.outer(own, np.exp(strengths))


def information(met: Floats, own: Floats, rivals: Floats) -> Floats:
    """What each player's meetings would tell of its strength, as coin tosses, if that is `own`."""
    odds = np.exp(own)[:, None]
    chances = odds / (odds + np.exp(rivals))
    return np.asarray((met * chances * (1 - chances)).sum(axis=1), np.float64)


def curvature(weights: Floats, prior: Floats) -> Floats:
    """That of the log posterior, given the information in each pair's meetings."""
    precision = -weights
    np.fill_diagonal(precision, weights.sum(axis=1) + prior)
    return precision


def _log_posterior(meetings: Meetings, prior: Floats, strengths: Floats) -> float:
    odds = np.exp(strengths)
    expected = np.vdot(meetings.met, np.log(np.add.outer(odds, odds))) / 2
    return float(meetings.points @ strengths - expected - prior @ strengths**2 / 2)


def most_likely(meetings: Meetings, prior: Floats, strengths: Floats) -> Floats:
    """Newton's method from `strengths`. Thanks to the prior's precisions there is one maximum."""
    if meetings.one_sided.any():
        return _balanced(meetings, prior, strengths)
    while True:
        chances = expected_scores(strengths)
        expected = meetings.met * chances
        slope = meetings.points - expected.sum(axis=1) - prior * strengths
        step = np.linalg.solve(curvature(expected * (1 - chances), prior), slope)
        if np.ptp(step) < _CLOSE:
            return strengths + step
        # A step that moves no pair's log-odds by 1 always climbs. A longer one may overshoot.
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        if np.ptp(step) > 1:
            height = _log_posterior(meetings, prior, strengths)
            while np.ptp(step) > 1 and _log_posterior(meetings, prior, strengths + step) < height:
                step /= 2
        strengths = strengths + step


def _balanced(meetings: Meetings, prior: Floats, strengths: Floats) -> Floats:
    """The same with one-sided meetings, in short steps, as there is no likelihood to climb.

    By luck, those may show more wins than any ratings could explain. A bonus to everybody's odds
    takes that up. It is whatever keeps a group centred, and short records get the most of it.
    """
    bonus, shares = np.zeros(len(prior)), bonus_shares(meetings)
    for _ in range(_MOST_STEPS):
        chances = expected_scores(strengths, bonus)
        expected = meetings.met * chances
        slope, weights = meetings.points - expected.sum(axis=1), expected * (1 - chances)
        wanted = np.column_stack([slope - prior * strengths, shares * weights.sum(axis=1)])
        step, shift = np.linalg.solve(curvature(weights, prior), wanted).T
        more = np.zeros(len(prior))
        for group in meetings.groups:
            more[group] = prior[group] @ (strengths + step)[group] / (prior[group] @ shift[group])
        step -= more * shift
        longest = max(np.ptp(step), np.abs(more).max(), 1)
        strengths, bonus = strengths + step / longest, bonus + shares * more / longest
        if np.ptp(step) < _CLOSE:
            break
    return strengths


def bonus_shares(meetings: Meetings) -> Floats:
    """No more than for the shortest record in a race, or a newcomer would get nearly all of it."""
    played, raced = (
        meetings.met.sum(axis=1),
        (meetings.one_sided + meetings.one_sided.T).any(axis=1),
    )
    return np.asarray((played[raced].min() / played).clip(max=1), np.float64)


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
