"""Is a bot's new version better than its old one, judged by their games against others?

A rating's error is partly about rivals that the bot has not met. In a small field that part is
large and never shrinks, but it cancels between two versions that met the same rivals. So the gap
between two versions has an error of its own.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from arena.ratings import uncertainty
from arena.ratings.certainty import settling_errors
from arena.ratings.fitted import ELO, Fit
from arena.ratings.lineups import OPPONENT_SHARE
from arena.ratings.uncertainty import Floats, Integers

Change = Literal["better", "worse", "too early to tell"]

_STEPS = 4


def changes(fit: Fit, pairs: Sequence[tuple[int, int]]) -> list[Change]:
    """For each pair of a new and an old version. It may be asked again after every game."""
    index = {player: at for at, player in enumerate(fit.players)}
    group = {player: at for at, players in enumerate(fit.groups) for player in players}
    linked = [(new, old) for new, old in pairs if new in group and group[new] == group.get(old)]
    found: dict[tuple[int, int], Change] = {}
    if linked:
        leads = _leads(fit, np.array([[index[each] for each in pair] for pair in linked]).T)
        for (new, old), lead in zip(linked, leads.tolist(), strict=True):
            # A verdict never contradicts the ratings that are shown beside it.
            agrees = lead * (fit.elo[index[new]] - fit.elo[index[old]]) > 0
            if agrees and abs(lead) > settling_errors(2):
                found[new, old] = "better" if lead > 0 else "worse"
    return [found.get(pair, "too early to tell") for pair in pairs]


def _leads(fit: Fit, both: Integers) -> Floats:
    """In standard errors. `both` has a row of new versions and one of old, as indices."""
    played = fit.meetings.met.sum(axis=1)
    scores, shares = fit.meetings.points / played, fit.meetings.met / played[:, None]
    strengths = (np.array(fit.elo) - np.mean(fit.elo)) / ELO
    seats = uncertainty.table_size(fit.moments)
    # For each unit of closeness. It is scaled below to what it would be between equals, since a
    # one-sided record looks steadier than it is.
    closeness = _closeness(shares, _chances(strengths, strengths))
    luck = uncertainty.of_scores(fit.moments, closeness, possible=1, uneven=0).variance / closeness

    # Take both to have the one strength that leaves their scores equally far from what it predicts.
    scores, shares, common = scores[both], shares[both], strengths[both].mean(axis=0)
    for _ in range(_STEPS):
        chances = _chances(common, strengths)
        surplus, slope = scores - (shares * chances).sum(axis=2), _closeness(shares, chances)
        common = common + (surplus.sum(axis=0) / slope.sum(axis=0)).clip(-1, 1)

    by_luck = (luck[both] * slope).sum(axis=0)
    # Where their rivals differ, a style may suit one set better, and the rivals' ratings err.
    apart, slope, seats = shares[0] - shares[1], slope.mean(axis=0), seats[both].mean(axis=0)
    by_styles = OPPONENT_SHARE * uncertainty.usual_variance(slope, seats) * (seats - 1)
    by_styles *= (apart**2).sum(axis=1)
    by_ratings = (slope / ELO) ** 2 * (apart @ fit.covariance * apart).sum(axis=1).clip(min=0)
    return np.asarray((surplus[0] - surplus[1]) / np.sqrt(by_luck + by_styles + by_ratings))


def _chances(own: Floats, rivals: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(rivals - own[:, None])), np.float64)


def _closeness(shares: Floats, chances: Floats) -> Floats:
    return np.asarray((shares * chances * (1 - chances)).sum(axis=-1), np.float64)
