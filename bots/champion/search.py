"""Tries actions on a batch up to the next hunt, where a network judges what has come of them.

The champion plays each winter for its own sake. So every batch here is in its last winter, and a
position is worth from -1 (last in the winter for certain) to 1 (first for certain).
"""

import features
import numpy as np
from network import Network
from rivals import COUNTERS

from arena.batch import ACTIONS, Batch
from arena.sioux import Position

FIRST = 0.3
"""How much of a winter's worth is in coming first, beside the share of rivals beaten."""
GUARDS = 0.85
"""How often a seat that a swap would cost prey lays its raven, when the other has one too."""


def _liking(*actions: str) -> np.ndarray:
    """A number for each action: highest for the first of `actions`, and lowest for the rest."""
    return np.array([actions[::-1].index(a) + 2 if a in actions else 1 for a in ACTIONS], np.int8)


_MILDLY = ("accept", "0", "1", *ACTIONS[1:7], "shaman", *ACTIONS[7:13], "hunter")
_CALM, _FIGHT, _SHAMAN = range(3)
_LIKINGS = np.array([_liking(*_MILDLY), _liking("challenge", "raven", *_MILDLY), _liking(*"876")])


def as_last_winter(position: Position) -> Batch:
    return Batch.from_position(Position.from_state({**position.to_state(), "winter": 3}), 1)


def draw_tables(chances: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Cards by game, table and seat. Each comes up about as often as its chance says."""
    games, players, _ = chances.shape
    strata = rng.permuted(np.broadcast_to(np.arange(count), (games, players, count)), axis=2)
    lots = (strata + rng.random((games, players, 1))) / count
    bounds = chances.cumsum(axis=2)
    return (lots[..., None] >= (bounds / bounds[..., -1:])[:, :, None]).sum(axis=3).swapaxes(1, 2)


def on_instinct(
    batch: Batch, rng: np.random.Generator, counters: np.ndarray | float = COUNTERS
) -> np.ndarray:
    """What most bots do after the reveal: they take all they can, and guard a lead."""
    legal, totals, tied, phase = batch.legal, batch.totals, batch.tied, batch.phase
    games, seats = (legal.view(np.uint8) @ np.ones(len(ACTIONS), np.uint8)).nonzero()
    lead = 2 * totals[games, seats] - (totals * tied).sum(axis=1)[games]
    in_tie = tied[games, seats]
    both_ravens = legal[..., features.RAVEN].sum(axis=1)[games] == 2
    counters = np.broadcast_to(counters, batch.players)[seats]
    odds = np.where(both_ravens, GUARDS * (lead > 0) + counters * (lead < 0), lead > 0)
    fights = in_tie & (rng.random(len(games)) < odds)
    mood = np.where(phase[games] == "shaman", _SHAMAN, np.where(fights, _FIGHT, _CALM))
    actions = np.full(totals.shape, -1)
    actions[games, seats] = (legal[games, seats] * _LIKINGS[mood]).argmax(axis=1)
    return actions


class Search:
    """Judges actions and positions for one seat."""

    def __init__(
        self,
        network: Network,
        seat: int,
        rng: np.random.Generator,
        counters: np.ndarray | float = COUNTERS,
    ) -> None:
        self._network, self._seat, self._rng, self._counters = network, seat, rng, counters

    def worths(self, batch: Batch, wanted: np.ndarray, tables: np.ndarray) -> np.ndarray:
        """By game and action: the mean worth of each `wanted` action, against all its `tables`."""
        games, actions = wanted.nonzero()
        count = tables.shape[1]
        moves = tables[games]
        moves[..., self._seat] = actions[:, None]
        moves = np.where(batch.legal.any(axis=2)[games, None], moves, -1)
        trials = batch.select(games.repeat(count))
        trials.step(moves.reshape(-1, batch.players))
        worths = np.full(wanted.shape, -np.inf)
        worths[games, actions] = self._worth(trials).reshape(-1, count).mean(axis=1)
        return worths

    def _worth(self, batch: Batch) -> np.ndarray:
        worth, totals = np.empty(len(batch)), batch.totals
        over, hunting = batch.over, batch.phase == "hunt"
        if over.any():
            worth[over] = self._result(totals[over])
        if hunting.any():
            seen = batch.hands[hunting], totals[hunting], batch.rules.target, self._seat
            worth[hunting] = np.tanh(self._network(features.of_position(*seen))[:, 0])
        if (going_on := ~over & ~hunting).any():
            rest = batch.select(going_on)
            rest.step(on_instinct(rest, self._rng, self._counters))
            worth[going_on] = self._worth(rest)
        return worth

    def _result(self, totals: np.ndarray) -> np.ndarray:
        beaten = np.sign(totals[:, self._seat, None] - totals).sum(axis=1) / (totals.shape[1] - 1)
        return (1 - FIRST) * beaten + FIRST * np.where(beaten == 1, 1, -1)
