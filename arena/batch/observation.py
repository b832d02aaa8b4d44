"""A position as numbers from 0 to 1, for a network. docs/library.md gives their order."""

import numpy as np

from arena.batch.actions import HAND, Array, as_flags
from arena.batch.state import OVER, State
from arena.sioux import ANIMALS, Rules
from arena.sioux.rules import WINTERS

_WORTHS = np.array(list(ANIMALS))[:, None, None]


def observe(state: State, rules: Rules, seats: Array) -> Array:
    """By game, viewing seat and feature. Each viewer sees its own seat first."""
    players, games = state.totals.shape
    of_seats, of_game = _of_seats(state, rules), _of_game(state, rules)
    order = (seats[:, None] + np.arange(players)) % players
    parts = [
        of_seats.take(order, axis=1).reshape(games, len(seats), players * of_seats.shape[-1]),
        np.broadcast_to(of_game[:, None], (games, len(seats), of_game.shape[-1])),
        np.broadcast_to(np.eye(players, dtype=bool)[seats], (games, len(seats), players)),
    ]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _of_seats(state: State, rules: Rules) -> Array:
    players = len(state.totals)
    most_points = sum(
        max(rules.points_for(winter + 1, place + 1, players) for place in range(players))
        for winter in range(WINTERS)
    )
    numbers = [
        *(state.prey * _WORTHS / rules.target),
        state.totals / rules.target,
        state.points / max(1, most_points),
        state.hunter,
        state.tied,
        state.claimant,
    ]
    cards = [as_flags(masks.T, len(HAND)) for masks in (state.hands, state.table)]
    return np.concatenate([*cards, np.array(numbers, np.float32).clip(max=1).T], axis=-1)


def _of_game(state: State, rules: Rules) -> Array:
    if rules.prey_supply is None:
        supply = np.ones(state.supply.shape)
    else:
        supply = state.supply / np.maximum(1, rules.prey_supply)[:, None]
    numbers = [
        *(state.phase == phase for phase in range(OVER)),
        *(state.winter == winter + 1 for winter in range(WINTERS)),
        state.hunt / rules.max_hunts,
        *supply,
    ]
    return np.array(numbers, np.float32).T
