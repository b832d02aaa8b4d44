"""Elo fitted to all games at once, over the pairs at each table: the prior, and the intervals."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings import uncertainty
from arena.ratings.bradley_terry import (
    Meetings,
    as_matrix,
    bonus_shares,
    curvature,
    expected_scores,
    information,
    most_likely,
)
from arena.ratings.classic import START
from arena.ratings.lineups import ONE, Moments, is_uneven
from arena.ratings.method import Estimate, Evidence, Method, Ratings
from arena.ratings.uncertainty import Z95, Floats, Integers

ELO = 400 / log(10)

_WIDEST_SPREAD = 500.0
"""In Elo, the standard deviation of a prior that does little but keep a perfect score finite."""
_USUAL_SPREAD = 150.0
_SPREADS = np.geomspace(15, 800, 40)
_OUTLIERS = 0.02
"""Before any game, the chance that a bot lies outside its field's bell curve, as a broken one does.
That is about one bot in two classes."""
_CAUTION = 2.0
"""The prior that suits a field draws its best and worst bots in too far for their intervals to
hold. So errors and intervals allow for a prior with so many times the variance. With less, those
two often hold under 90% of the time in the short formats of benchmarks/two_seats.py."""

_LIKENESS = 0.65
"""The leaders of a large field tend to share a style, and so lie closer together than a bell curve
would put them. Errors count up to this much more for the chance of being first."""


class Fit(NamedTuple):
    """Ratings with mean 1500. The lists are in the order of `players`, which is ascending."""

    players: list[int]
    elo: list[float]
    error: list[float]
    """One standard error, of the distance from the mean."""
    low: list[float]
    high: list[float]
    """The ends of the 95% interval, which reaches further away from the field than toward it."""
    tables: list[float]
    """So many evenly drawn tables would have averaged out its opponents as well."""
    groups: list[list[int]]
    """The players linked by chains of games, largest group first. Each has mean 1500."""
    covariance: Floats
    meetings: Meetings
    moments: Integers
    """What it was fitted to, in the same order."""


class _Estimates(NamedTuple):
    """Under one prior, in Elo."""

    elo: Floats
    low: Floats
    high: Floats
    covariance: Floats


def fit(
    pairs: Integers,
    one_sided: Integers,
    moments: Integers,
    bots: Mapping[int, Hashable] | None = None,
) -> Fit:
    """Rate everyone who has met a rival.

    A row of `pairs` is a, b and their `PairSums`, and one of `one_sided` counts only for a. A row
    of `moments` is a player and its `Moments`, in ascending order. Players that `bots` maps to one
    value count as one rival in the field.
    """
    if not len(pairs):
        none, moments = np.zeros((0, 0)), np.zeros((0, len(Moments._fields)), np.int64)
        return Fit([], [], [], [], [], [], [], none, Meetings(none, none, none, []), moments)
    # Meetings with fillers say nothing unless those have ratings too.
    one_sided = one_sided[np.isin(one_sided[:, 1], pairs[:, :2])]
    moments = moments[
        np.isin(moments[:, 0], pairs[:, :2]) | np.isin(moments[:, 0], one_sided[:, 0])
    ]
    players, moments = moments[:, 0], moments[:, 1:]
    meetings = as_matrix(pairs, one_sided, players)
    kin = [bots[player] for player in players.tolist()] if bots else players.tolist()

    # A first fit shows how noisy the results are.
    played = meetings.met.sum(axis=1)
    odds = np.log((meetings.points + 1) / (played - meetings.points + 1))
    prior = (ELO / _WIDEST_SPREAD) ** 2 * moments[:, 3] / (ONE * moments[:, 0])
    weakest = prior / 4  # Or a long chain of perfect scores would stretch until it overflows.
    strengths = most_likely(meetings, prior, odds)
    noise = _uncertainty(meetings.met, expected_scores(strengths), moments, kin)
    inflation = noise.variance * played**2 / information(meetings.met, strengths, strengths)

    # It overstates the gaps between short records, so the spreads are estimated a second time.
    for _ in range(2):
        # What a bot gains its rivals lose, which tells more in a small field.
        known = information(meetings.met, strengths, strengths) / (1 - 1 / len(players))
        without_prior = strengths * (1 + prior / known)
        # Noisier results give way to the prior by as much.
        prior = inflation * (ELO / _spreads(without_prior, inflation / known)) ** 2
        prior = np.maximum(prior, weakest)
        strengths = most_likely(meetings, prior, strengths)

    best = _estimates(meetings, prior, strengths, inflation)
    wider = prior / _CAUTION
    strengths = most_likely(meetings, wider, strengths)
    cautious = _estimates(meetings, wider, strengths, inflation)
    return Fit(
        players=players.tolist(),
        elo=best.elo.tolist(),
        error=np.sqrt(cautious.covariance.diagonal()).tolist(),
        low=np.minimum(best.low, cautious.low).tolist(),
        high=np.maximum(best.high, cautious.high).tolist(),
        tables=noise.tables.tolist(),
        groups=[players[group].tolist() for group in meetings.groups],
        covariance=cautious.covariance,
        meetings=meetings,
        moments=moments,
    )


def fit_to(games: Evidence) -> Fit:
    return fit(games.pair_sums(), games.one_sided(), games.moments(), games.bots())


def intervals(fit: Fit, players: Iterable[int]) -> dict[int, tuple[float, float, float]]:
    """Each one's Elo, and the ends of its interval."""
    known = dict(zip(fit.players, zip(fit.elo, fit.low, fit.high, strict=True), strict=True))
    # One that has met only itself has nothing but the prior.
    unknown = START, START - Z95 * _WIDEST_SPREAD, START + Z95 * _WIDEST_SPREAD
    return {player: known.get(player, unknown) for player in players}


def chance_first(fit: Fit, among: Sequence[int]) -> list[float]:
    """Each one's chance of being truly the best of `among`, distinct players of the fit.

    The chances are sampled with a fixed seed, to within about a percentage point.
    """
    if not among:
        return []
    index = {player: position for position, player in enumerate(fit.players)}
    chosen = np.array([index[player] for player in among])
    # Sampling in a fixed order keeps the chances independent of the order of `among`.
    widening = 1 + _LIKENESS * max(1 - 2 / len(among), 0)
    fit = fit._replace(covariance=fit.covariance * widening**2)
    contenders = _contenders(fit, np.sort(chosen))
    chances = np.zeros(len(fit.players))
    chances[contenders] = _sample_firsts(
        np.array(fit.elo)[contenders], fit.covariance[np.ix_(contenders, contenders)]
    )
    return [float(chance) for chance in chances[chosen]]


def _rate_all(games: Evidence, players: Sequence[int], ranked: Collection[int]) -> Ratings:
    found = fit_to(games)
    index = {player: position for position, player in enumerate(found.players)}
    known = [player for player in players if player in index]
    rivals = [player for player in known if player in ranked]
    chances = dict(zip(rivals, chance_first(found, rivals), strict=True))
    estimates = {
        player: Estimate(*figures, round(chances.get(player, 0.0), 4))
        for player, figures in intervals(found, players).items()
    }
    groups = [[player for player in group if player in estimates] for group in found.groups]
    groups += [[player] for player in players if player not in index]
    played, lineups, seats = found.moments[:, :3].T.tolist()
    return Ratings(
        estimates,
        groups=[group for group in groups if group],
        uneven=[
            each for each in known if is_uneven(played[index[each]], found.tables[index[each]])
        ],
        one_table=bool(known) and max(lineups) == 1 and seats[0] > 2 and is_uneven(played[0], 1),
    )


METHOD = Method("fitted", "fitted to all games at once", _rate_all)


def _uncertainty(
    met: Floats, chances: Floats, moments: Integers, kin: Sequence[Hashable]
) -> uncertainty.Uncertainty:
    shares = met / met.sum(axis=1, keepdims=True)
    mean, square = (shares * chances).sum(axis=1), (shares * chances**2).sum(axis=1)
    columns = {bot: column for column, bot in enumerate(dict.fromkeys(kin))}
    own = np.array([columns[bot] for bot in kin])
    by_bot = np.array([np.bincount(own, row) for row in met], np.float64)
    # One that filled seats in a race has been a rival in more games than count for it.
    present = np.maximum(moments[:, 0], met.sum(axis=0) / (uncertainty.table_size(moments) - 1))
    return uncertainty.of_scores(
        moments,
        closeness=mean - square,
        possible=uncertainty.possible_lineups(moments, len(met)),
        uneven=uncertainty.unevenness(by_bot, own, present),
        explained=(square - mean**2) / (uncertainty.table_size(moments) - 1),
    )


def _spreads(strengths: Floats, variances: Floats) -> Floats:
    """The standard deviation of each player's prior, in Elo.

    It is that of the field's true ratings, as a mean over all that might explain them, and wider
    by the player's chance of being an outlier. A field too small to tell is taken to be of the
    usual spread, give or take a factor of two.
    """
    spreads = np.stack([_SPREADS, np.hypot(_SPREADS, _WIDEST_SPREAD)])
    total = np.add.outer((spreads / ELO) ** 2, variances)
    inside, outside = -(np.log(total) + strengths**2 / total) / 2  # By spread and player.
    outside += log(_OUTLIERS / (1 - _OUTLIERS))
    either = np.logaddexp(inside, outside)
    log_chances = either.sum(axis=1)
    log_chances += np.log(total[0].mean(axis=1)) / 2  # Their mean was fixed, not measured.
    log_chances -= np.log2(_SPREADS / _USUAL_SPREAD) ** 2 / 2
    chances = np.exp(log_chances - log_chances.max())
    chances /= chances.sum()
    narrow, wide = np.sqrt(spreads**2 @ chances)
    return np.asarray(narrow + (wide - narrow) * (chances @ np.exp(outside - either)), np.float64)


def _estimates(
    meetings: Meetings, prior: Floats, strengths: Floats, inflation: Floats
) -> _Estimates:
    """`strengths` are the most likely under `prior`. Errors grow by the root of `inflation`."""
    met, chances, scale = meetings.met, expected_scores(strengths), np.sqrt(inflation)
    precision = curvature(met * chances * (1 - chances), prior)
    covariance = np.linalg.inv(precision)
    if meetings.one_sided.any():
        # The bonus passes on a part of each error, and only mutual meetings tie errors together.
        shift = covariance @ (bonus_shares(meetings) * (precision.diagonal() - prior))
        spread = covariance - np.outer(shift, prior @ covariance) / (prior @ shift)
        shared = precision + meetings.one_sided * chances * (1 - chances)
        covariance = spread @ shared @ spread.T
    covariance = _centred(_centred(covariance) * np.outer(scale, scale))
    elo = START + ELO * strengths
    for group in meetings.groups:
        elo[group] -= ELO * strengths[group].mean()

    # Games tell less as a gap grows. So each side of an interval takes the error that holds halfway
    # along it. That leaves out the error that a player shares with its rivals, which moves no gap.
    error = np.sqrt(covariance.diagonal())
    own = np.minimum(error, np.sqrt(inflation / precision.diagonal()))

    def end(errors: float) -> Floats:
        halfway = information(met, strengths + errors * own / 2, strengths) + prior
        stretched = own * np.sqrt(precision.diagonal() / halfway)
        return np.asarray(elo + ELO * errors * (error - own + stretched), np.float64)

    return _Estimates(elo, end(-Z95), end(Z95), ELO**2 * covariance)


def _centred(covariance: NDArray[np.floating[Any]]) -> Floats:
    """That of the distances from the mean."""
    means = covariance.mean(axis=0)
    return np.asarray(covariance - np.add.outer(means, means) + means.mean(), np.float64)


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
    # Ratings with a fixed mean have a singular covariance. A shift common to all fixes that,
    # and changes no order.
    root = np.linalg.cholesky(covariance + covariance.diagonal().mean()).astype(np.float32)
    draws = min(max(2_000_000 // size, 2_000), 50_000)
    noise = np.random.default_rng(0).standard_normal((draws, size), np.float32) @ root.T
    behind = (elo - elo.max()).astype(np.float32)
    # Each draw is used twice, the second time mirrored.
    firsts = np.concatenate([(behind + noise).argmax(axis=1), (behind - noise).argmax(axis=1)])
    return np.bincount(firsts, minlength=size) / len(firsts)
