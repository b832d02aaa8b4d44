"""How sure a stage's ranking is: intervals for scores, points and ranks, and whether it is settled.

Arrays are in the order of the ranking, and [i, j] is about i against j.
"""

from collections.abc import Mapping, Sequence
from math import comb
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings import racing, uncertainty
from arena.ratings.lineups import OPPONENT_SHARE, Moments, is_uneven
from arena.ratings.points import POINT, Spread, Sum
from arena.ratings.results import PARTS
from arena.ratings.scale import deviation, scale_of
from arena.ratings.standings import Standing
from arena.ratings.uncertainty import Z95, Floats, Integers

Bools = NDArray[np.bool_]

_RISK = 0.05
_LOOKS = 100
"""Looking at the ranking again and again, until it pleases, is as risky as so many more pairs."""
_USUAL_MARGIN = 0.04
"""Of the standard deviation of points. That is what 0.02 is in score, between wins and losses."""
_UNSEEN = 6
"""For `scale_of`."""
_DEALS_TO_SETTLE = 100
"""For each bot, where points rank. A rare result can outweigh the rest, and needs time to show."""


class Certainty(NamedTuple):
    scores: list[tuple[float, float]]
    ranks: list[tuple[int, int]]
    """The 95% intervals of each."""
    settled: bool
    ties: list[list[int]]
    """Groups whose first is in a place asked about, and tied with the others."""
    uneven: bool
    """Whether most met too few different opponents for a reliable ranking."""
    level: list[int]
    """Those that the leader is not surely ahead of."""
    open_places: list[int]
    contenders: list[int]
    """The places asked about that need more games, and all who have a part in them."""
    margin: float
    points: Sequence[tuple[float, float] | None]
    """The 95% interval of each that has `Standing.points`."""


class Points(NamedTuple):
    """What a stage that is ranked by points has besides."""

    floor: float
    """The least that the game allows."""
    spreads: Mapping[int, Spread]
    by_rival: Mapping[tuple[int, int], Sum]
    """In a race. Its keys are those of `racing.Rivals`."""


class _Evidence(NamedTuple):
    scores: Floats
    moments: Integers
    met: Integers
    variances: Floats
    """Of the scores."""


class _Pairs(NamedTuple):
    """What the games show of i against j."""

    ahead: Bools
    tied: Bools
    known: Bools
    """They need no more games."""


def judge(
    lines: Sequence[Standing],
    moments: Mapping[int, Sequence[int]],
    met: Integers,
    lineups: int | None,
    places: int | None,
    margin: float,
    rivals: racing.Rivals | None = None,
    fewest_deals: int = 0,
) -> Certainty:
    """`moments` is by player. `met` and `rivals`, which only a race has, are in the lot's order.

    With `lineups`, the rivals are not the field but references, who can sit in so many ways. With
    `places`, play stops once they are settled, and the ranks allow for that. No place is settled
    against a bot with under `fewest_deals`.
    """
    order, scores = [line.lot - 1 for line in lines], np.array([line.score for line in lines])
    nothing = [0] * len(Moments._fields)
    rows = np.array([moments.get(line.player, nothing) for line in lines], np.int64)
    rows = rows.reshape(-1, len(nothing))
    by_rank = np.ix_(order, order)
    edges, doubt = np.zeros(len(lines)), np.ones(len(lines))
    if rivals:
        edges, doubt = racing.edges(rivals, order, scores, rows[:, 0])
    rivals = rivals and racing.Rivals(rivals.games[by_rank], rivals.score[by_rank])
    variances, uneven = _variances(scores, rows, met[by_rank], lineups, rivals)
    evidence = _Evidence(scores, rows, met[by_rank], variances)
    leaders = min(places or 1, len(lines))
    if rivals:
        pairs = _in_a_race(evidence, edges, leaders, margin)
        variances = variances * doubt * racing.WIDENING**2
    else:
        pairs = _in_a_plan(evidence, bool(places), margin)
    below = np.arange(len(lines)) > np.arange(leaders)[:, None]
    games = rows[:, 0]
    known = pairs.known[:leaders] & (np.minimum.outer(games[:leaders], games) >= fewest_deals)
    unknown, tied = below & ~known, below & pairs.tied[:leaders]
    open_places = np.flatnonzero(unknown.any(axis=1)).tolist()
    best, worst = 1 + pairs.ahead.sum(axis=0), len(lines) - pairs.ahead.sum(axis=1)
    return Certainty(
        scores=_without(edges, wilson(scores, _closeness(scores, games) / variances, games)),
        ranks=list(zip(best.tolist(), worst.tolist(), strict=True)),
        settled=bool(games.any()) and not open_places,
        ties=[[at, *np.flatnonzero(row).tolist()] for at, row in enumerate(tied) if row.any()],
        uneven=uneven,
        level=np.flatnonzero(below[:1] & ~pairs.ahead[:1]).tolist(),
        open_places=open_places,
        contenders=sorted({*open_places, *np.flatnonzero(unknown.any(axis=0)).tolist()}),
        margin=margin,
        points=[None] * len(lines),
    )


def judge_points(
    lines: Sequence[Standing],
    moments: Mapping[int, Sequence[int]],
    met: Integers,
    lineups: int | None,
    places: int | None,
    margin: float | None,
    rivals: racing.Rivals | None,
    points: Points,
) -> Certainty:
    """`judge`, with each game's points on a scale from 0 to 1. Only `scores` is about scores.

    `margin` is in points. By default it follows from how much they vary.
    """
    scores = judge(lines, moments, met, lineups, places, 0, rivals).scores
    scale = scale_of(spreads := points.spreads.values(), points.floor, _UNSEEN)
    usual = _USUAL_MARGIN * (deviation(spreads) or scale.width / POINT)
    margin = margin or max(float(f"{usual:.1g}"), 1e-6)
    shares = [
        line._replace(score=0.0 if line.points is None else scale.share(line.points))
        for line in lines
    ]
    moments = {key: scale.moments(row, points.spreads[key]) for key, row in moments.items()}
    if rivals:
        rivals = rivals._replace(score=np.zeros_like(rivals.score))
        for pair, own in points.by_rival.items():
            rivals.score[pair] = round(PARTS * scale.total(own))
    fewest = _DEALS_TO_SETTLE if places else 0
    sure = judge(shares, moments, met, lineups, places, scale.gap(margin), rivals, fewest)
    intervals = [
        None if line.points is None else scale.around(line.points, ends)
        for line, ends in zip(lines, sure.scores, strict=True)
    ]
    return sure._replace(scores=scores, margin=margin, points=intervals)


def _in_a_plan(evidence: _Evidence, is_settling: bool, margin: float) -> _Pairs:
    """A leader is picked by its results, so a tie must allow for all pairs even after one look."""
    gaps = np.subtract.outer(evidence.scores, evidence.scores)
    reach = settling_errors(len(gaps)) * _gap_errors(evidence, evidence.variances[:, None])
    ahead = gaps > reach if is_settling else _surely_ahead(evidence, Z95)
    tied = np.abs(gaps) + reach <= margin
    return _Pairs(ahead, tied, known=ahead | tied)


def _in_a_race(evidence: _Evidence, edges: Floats, places: int, margin: float) -> _Pairs:
    """The part of a lead that comes from `edges` does not count. It shrinks as both play on."""
    gaps = np.subtract.outer(evidence.scores, evidence.scores)
    unearned = np.subtract.outer(edges, edges).clip(min=0)
    errors = _gap_errors(evidence, evidence.variances[:, None])
    promised = gaps - unearned + margin >= racing.errors_to_settle(len(gaps), places) * errors
    ahead = _surely_ahead(evidence, racing.SURE, unearned)
    # A lead of more than the margin is no tie, so it is worth the games that make it sure.
    known = promised & (ahead | (gaps <= margin))
    return _Pairs(ahead, tied=~ahead, known=known)


def _without(edges: Floats, intervals: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Stretched to hold each score as it would be without its edge too."""
    return [
        (max(low - max(edge, 0), 0.0), min(high - min(edge, 0), 1.0))
        for edge, (low, high) in zip(edges.tolist(), intervals, strict=True)
    ]


def _variances(
    scores: Floats,
    moments: Integers,
    met: Integers,
    lineups: int | None,
    rivals: racing.Rivals | None,
) -> tuple[Floats, bool]:
    """Of the scores; and whether most met too few different opponents."""
    own, played = np.ones(len(scores)), moments[:, 0] > 0  # Of the rest, nothing is known.
    if not played.any():
        return own, False
    among = np.ix_(played, played)
    scores, moments, met = scores[played], moments[played], met[among]
    games, everyone = moments[:, 0], np.arange(len(moments))
    closeness = _closeness(scores, games)
    if rivals:
        rivals = racing.Rivals(rivals.games[among], rivals.score[among])
        own[played] = racing.variances(moments, closeness, rivals)
        return own, False
    found = uncertainty.of_scores(
        moments,
        closeness,
        possible=lineups or uncertainty.possible_lineups(moments, len(own)),
        uneven=0.0 if lineups else uncertainty.unevenness(met.astype(float), everyone, games),
    )
    own[played] = found.variance + _lean(scores, found.variance, met)
    return own, 2 * sum(map(is_uneven, games.tolist(), found.tables.tolist())) > len(games)


def _lean(scores: Floats, variances: Floats, met: Integers) -> Floats:
    """The square of how much stronger or weaker than the field each one's rivals were.

    A score is not adjusted for that, so it is a part of its error.
    """
    meetings = met.sum(axis=1, keepdims=True)
    even = (1 - np.eye(len(met))) / max(len(met) - 1, 1)
    surplus = (met - meetings * even) / meetings.clip(min=1)
    by_luck = surplus**2 @ variances  # That of the rivals' own scores.
    return np.asarray(((surplus @ scores) ** 2 - by_luck).clip(min=0), np.float64)


def _gap_errors(evidence: _Evidence, variances: Floats) -> Floats:
    """`variances[i, j]` is that of i's score, as it is compared with j's."""
    each = np.sqrt(variances / evidence.moments[:, :1].clip(min=1))
    # At worst, what one gains in the games that they share, the other loses.
    return np.asarray(
        np.sqrt(variances + variances.T + 2 * evidence.met * each * each.T), np.float64
    )


def _surely_ahead(evidence: _Evidence, errors: float, unearned: Floats | float = 0.0) -> Bools:
    """Whether the gap is more than two equal bots would show. So 6–0 is sure, and 5–0 is not.

    A one-sided record looks steady, so the variances are as they would be at the pair's mean score.
    Scores also move in steps, and half a step of each is allowed for.
    """
    scores, moments, _, variances = evidence
    games = moments[:, 0]
    both = np.add.outer(games, games)
    pooled = np.add.outer(scores * games, scores * games) / both.clip(min=1)
    as_equals = (variances / _closeness(scores, games))[:, None] * _closeness(pooled, both)
    rivals = (moments[:, 2] / moments[:, 1].clip(min=1) - 1).clip(min=1)
    half_step = 0.5 / (rivals * games.clip(min=1))
    gaps = np.subtract.outer(scores, scores) - np.add.outer(half_step, half_step)
    return np.asarray(gaps - unearned > errors * _gap_errors(evidence, as_equals))


def settling_errors(bots: int) -> float:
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
