"""Fields of Sioux bots like a class's entries, whose true strengths are known exactly.

Each bot favours one part of its hand, takes a sure hunt when it sees one, and now and then plays
any card. So the bots fall into a few styles, which help and spoil each other. A stock of real
games is played at every possible table, and tournaments then draw their games from it.
"""

from itertools import combinations
from random import Random

import numpy as np

from arena.batch import ACTIONS, Batch
from arena.ratings.results import Result
from arena.schedule.tables import Table
from arena.sioux import VALUES

SEATS = 4
_CARDS = 15
_WORTH = np.array([{**VALUES, "shaman": 7.5, "hunter": 14}[card] for card in ACTIONS[:_CARDS]])
_BY_WORTH = _WORTH.argsort()
# The part of its sorted hand that a style plays from.
_STYLES = np.array([(0, 0.15), (0, 0.25), (0, 0.4), (0.1, 0.35), (0.55, 1), (0.75, 1)])


class Field:
    def __init__(self, bots: int, places: np.ndarray) -> None:
        """`places` is by table in the order of `combinations`, by game, and by bot at the table."""
        self.bots, self.places = bots, places
        self.tables = np.array(list(combinations(range(bots), SEATS)))
        self._index = {table: at for at, table in enumerate(map(tuple, self.tables.tolist()))}
        self.scores = _scores(places)
        seated = self.tables.ravel()
        self.strengths = np.bincount(seated, self.scores.mean(axis=1).ravel()) / np.bincount(seated)
        """The expected score against rivals drawn evenly from the field."""
        self.elo = as_elo(self.strengths)

    def play(self, table: Table, chance: Random) -> Result:
        lineup = tuple(sorted(table))
        return Result(lineup, tuple(chance.choice(self.places[self._index[lineup]]).tolist()))

    def scores_at(self, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Of one game at each. A table is in ascending order."""
        digits = self.bots ** np.arange(SEATS)[::-1]
        found = np.searchsorted(self.tables @ digits, tables @ digits)
        return self.scores[found, rng.integers(self.scores.shape[1], size=len(found))]


class LiveField:
    """One too large for a stock. Each game is played anew, and the strengths are from a sample."""

    def __init__(self, seed: int, bots: int = 100, games_each: int = 12_000) -> None:
        rng = np.random.default_rng(seed)
        self._traits = random_traits(bots, rng)
        tables = rng.random((games_each, bots)).argsort().reshape(-1, SEATS)
        scores = self.scores_at(tables, rng)
        self.strengths = np.bincount(tables.ravel(), scores.ravel()) / games_each

    def scores_at(self, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return _scores(places_at(self._traits, tables, rng))


def class_field(seed: int, bots: int = 24, stock: int = 12) -> Field:
    rng = np.random.default_rng(seed)
    tables = np.array(list(combinations(range(bots), SEATS))).repeat(stock, axis=0)
    return Field(bots, places_at(random_traits(bots, rng), tables, rng).reshape(-1, stock, SEATS))


def random_traits(bots: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    styles = _STYLES[rng.integers(len(_STYLES), size=bots)]
    return styles, rng.uniform(0, 0.5, bots), rng.integers(0, 3, bots)


def places_at(traits, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    places = []
    for part in np.array_split(tables, len(tables) // 8000 + 1):
        seating = rng.random(part.shape).argsort(axis=1)
        seated = np.take_along_axis(part, seating, axis=1)
        points = _play(*(each[seated] for each in traits), rng)
        points = np.take_along_axis(points, seating.argsort(axis=1), axis=1)
        places.append(1 + (points[:, None, :] > points[:, :, None]).sum(axis=2))
    return np.concatenate(places)


def _scores(places: np.ndarray) -> np.ndarray:
    ahead = np.sign(places[..., None, :] - places[..., None])
    return 0.5 + ahead.sum(axis=-1) / (2 * (SEATS - 1))


def _play(styles, whims, leads, rng) -> np.ndarray:
    batch = Batch(*whims.shape)
    while not batch.over.all():
        actions, hands = batch.random_actions(rng), batch.hands[..., _BY_WORTH]
        held = hands.cumsum(axis=2, dtype=np.int8)
        highest = (held == held[..., -1:]).argmax(axis=2)
        worth = _WORTH[_BY_WORTH][highest]
        is_sure = worth > np.sort(worth, axis=1)[:, -2:-1] + leads
        share = rng.uniform(styles[..., 0], styles[..., 1])
        favoured = (held > (share * held[..., -1]).astype(np.int8)[..., None]).argmax(axis=2)
        planned = _BY_WORTH[np.where(is_sure, highest, favoured)]
        thinks = (batch.phase == "hunt")[:, None] & (rng.random(whims.shape) >= whims)
        batch.step(np.where(thinks & (actions >= 0), planned, actions))
    return batch.points


def as_elo(strengths: np.ndarray) -> np.ndarray:
    """The ratings under which everybody's expected score is its strength."""
    odds = np.zeros(len(strengths))
    for _ in range(500):
        expected = 1 / (1 + np.exp(odds - odds[:, None]))
        odds += 3 * (strengths - (expected.sum(axis=1) - 0.5) / (len(odds) - 1))
    return 1500 + 400 / np.log(10) * (odds - odds.mean())
