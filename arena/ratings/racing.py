"""The statistics of a race: how well a contender's score is known, and when to stop.

Arrays are in the order of the ranking, and [i, j] is about i against j.
"""

from math import comb
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings import uncertainty
from arena.ratings.lineups import ONE
from arena.ratings.results import PARTS
from arena.ratings.uncertainty import Floats, Integers

SURE = 3.05
"""So many standard errors put one bot surely above another, though the race looks many times."""

WIDENING = 1.15
"""A bot drops out when it has been unlucky, so its score's interval must be wider to hold."""

_RISK = 0.05
_LOOKS_EACH, _LOOKS = 2, 10
"""For looking after every round, each pair counts so many times, and so many more are added.
benchmarks/settling.py checks these and `SURE` on the hardest fields."""


class Likeness(NamedTuple):
    """What an estimate of the cost takes a field to be like."""

    span: float
    """From the best score to the worst. The gaps grow toward the bottom."""
    closeness: float
    """What is left of p × (1 − p) in a meeting, once the rivals have cancelled."""


A_CLASS, EQUALS = Likeness(0.4, 0.17), Likeness(0, 0.25)


class Rivals(NamedTuple):
    games: Integers
    """Those that count for i, and had j at the table."""
    score: Integers
    """Of i in those games, in PARTS."""


class Edges(NamedTuple):
    """What each bot's score owes to rivals that have withdrawn."""

    gained: Floats
    doubt: Floats
    """The variance of a score without that gain, as a multiple of the score's own."""


def errors_to_settle(bots: int, places: int) -> float:
    """The risk is shared by the pairs that the promise is about, each of which can fail one way."""
    pairs = comb(bots, 2) - comb(max(bots - places, 0), 2)
    return NormalDist().inv_cdf(1 - _RISK / (_LOOKS_EACH * pairs + _LOOKS))


def variances(moments: Integers, closeness: Floats, rivals: Rivals) -> Floats:
    """Of each score. Much of what varies from game to game is who else sat at the table.

    A contender meets every rival about equally often, so that part has cancelled in its mean. It is
    measured as in an analysis of variance, and only its uneven remainder is counted.
    """
    deals, first, second = moments[:, 3:6].T / ONE
    mean = first / deals
    others, seated = len(moments) - 1, uncertainty.table_size(moments) - 1
    met = rivals.games.sum(axis=1, keepdims=True).clip(min=1)
    pulls = rivals.score / (PARTS * rivals.games.clip(min=1)) - 0.5 - mean[:, None]
    # A rival's pull is diluted, as it shares the table with those that it is compared with.
    scale = seated * (others - 1) / (others - seated).clip(min=1)
    apparent = scale * (rivals.games / met * pulls**2).sum(axis=1)
    by_chance = (others - 1) / deals  # The share that a fit to so many rivals explains anyway.
    explained = (apparent - by_chance * (second / deals - mean**2)) / (1 - by_chance).clip(min=0.5)
    explained = np.where((by_chance < 0.5) & (seated < others), explained.clip(min=0), 0)

    everyone = np.arange(len(moments))
    uneven = uncertainty.unevenness(rivals.games.astype(float), everyone, np.ones_like(everyone))
    found = uncertainty.of_scores(moments, closeness, np.inf, uneven, explained)
    return np.asarray(found.variance + explained * scale * uneven, np.float64)


def edges(rivals: Rivals, present: list[int], scores: Floats, games: Integers) -> Edges:
    """By the regression of each one's score on how many withdrawn bots sat at its table.

    Styles help and spoil each other, so one rival is worth more to some than to others. `present`
    gives the rest by their rows in `rivals`, which is in the order of the lot.
    """
    gone, games = np.delete(np.arange(len(rivals.games)), present), games.clip(min=1)
    met, scored = (each[present][:, gone].sum(axis=1) for each in rivals)
    at_a_table, seated = met / games, rivals.games[present].sum(axis=1) / games
    beside_one = (len(gone) - 1) * (seated - 1) / max(len(rivals.games) - 2, 1)
    # The variance of that number over its mean. It is 0 if every table had all of them.
    spread = (1 - at_a_table + beside_one).clip(min=0.05)
    return Edges((scored / PARTS - met * scores) / games / spread, 1 + at_a_table / spread)


def likely_games(bots: int, seats: int, places: int, margin: float, like: Likeness) -> int:
    """Roughly what a race costs. The last bot drops out first, and so on up."""
    of_a_gap = 2 * float(uncertainty.usual_variance(like.closeness, seats))
    noise = of_a_gap * errors_to_settle(bots, places) ** 2
    games = played = 0.0
    for contenders in range(bots, min(places, bots - 1), -1):
        behind = like.span * (max(contenders - places, 0) / bots) ** 2
        needed = max(noise / (margin + behind) ** 2, 30)
        at_stake = 1 - comb(bots - contenders, seats) / comb(bots, seats)
        games += (needed - played) * bots / seats * at_stake
        played = needed
    return int(float(f"{games:.2g}"))
