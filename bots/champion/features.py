"""What the networks see. Hands are by game, seat and card, and totals by game and seat."""

import numpy as np

from arena.batch import ACTIONS
from arena.sioux import VALUES

CARDS = 15
RANK = np.array([{**VALUES, "shaman": 7.5, "hunter": 14}[card] for card in ACTIONS[:CARDS]], "f")
RAVEN, HUNTER = ACTIONS.index("raven"), ACTIONS.index("hunter")
HORIZON = 20
"""Leads and distances beyond the standard target all look alike, so any target can be played."""

_BELOW = (RANK[:, None] < RANK).astype("f")
_BITS = 2 ** np.arange(CARDS, dtype="f")


def of_position(hands: np.ndarray, totals: np.ndarray, target: int, seat: int) -> np.ndarray:
    """A row a game: `seat`, then its rivals from the richest down."""
    games, players = totals.shape
    lead = totals[:, seat, None] - totals
    order = np.where(np.arange(players) == seat, -np.inf, lead).argsort(axis=1, kind="stable")
    order += players * np.arange(games)[:, None]
    hands = hands.reshape(-1, CARDS).take(order.ravel(), axis=0).astype("f")
    lead = lead.take(order[:, 1:]).astype("f")
    to_go = (target - totals.take(order)).astype("f")
    best = np.log2(hands[:, :-2] @ _BITS[:-2] + 1).reshape(games, players)
    parts = [
        hands.reshape(games, players * CARDS),
        best / 6 - 1,
        2 / (hands @ np.ones(CARDS, "f")).reshape(games, players),
        np.minimum(to_go / HORIZON, 1) * 2 - 1,
        2 / to_go,
        (lead / 10).clip(-HORIZON / 10, HORIZON / 10),
        np.tanh(lead / 2),
    ]
    return np.concatenate(parts, axis=1, dtype="f")


def of_cards(hands: np.ndarray, totals: np.ndarray, target: int) -> np.ndarray:
    """A row for each card in a hand, in the order of `hands.nonzero()`: reasons to play it."""
    games, players, _ = hands.shape
    held, totals = hands.astype("f"), totals.astype("f")[..., None]
    size = held.sum(axis=2, keepdims=True)
    below = held @ _BELOW
    above = size - below - held
    raven, best, spare = held[..., [RAVEN]], held * (above == 0), held * (below == held[..., :1])
    spare[..., RAVEN] = 0

    # By game, seat, rival and card.
    rivals = (np.arange(players)[:, None] + np.arange(1, players)) % players
    lead = (totals[:, :, None] - totals[:, rivals]).clip(-HORIZON, HORIZON) / 10
    wins = (below / size)[:, rivals].prod(axis=2)
    richest = rivals[np.arange(players), lead[..., 0].argmin(axis=2)]
    of_richest = np.arange(games)[:, None], richest
    to_go = np.minimum(target - totals, HORIZON)
    margin = wins @ _BELOW + wins

    columns = [
        # The card in its own hand.
        RANK / 7 - 1,
        below / size,
        spare,
        *(below == count for count in range(3)),
        *(above == count for count in range(3)),
        # The card against all rivals.
        wins,
        wins**3,
        margin / 3,
        np.minimum(margin / to_go, 2),
        np.minimum(above[:, rivals].max(axis=2), 3) / 2,
        np.minimum(below[:, rivals].min(axis=2), 3) / 2,
        (RANK - (best @ RANK)[:, rivals].max(axis=2)[..., None]).clip(-4, 4) / 2,
        *(cards[:, rivals].mean(axis=2) for cards in (held, best, spare)),
        *((cards[:, rivals] * lead).sum(axis=2) for cards in (3 * held / size, best, spare)),
        ((held * (1 - raven))[:, rivals] * lead).mean(axis=2),
        # The card against the richest rival.
        *(cards[of_richest] for cards in (held, best, spare, below / size, raven, 2 / size)),
        # The situation.
        size / 7 - 1,
        2 / size,
        size >= CARDS - 1,
        raven,
        held[..., [HUNTER]],
        held[..., [HUNTER]][:, rivals].max(axis=2),
        (held @ RANK)[..., None] / size / 4 - 2,
        (best @ RANK)[..., None] / 4 - 3,
        ((held @ RANK)[..., None] / size)[:, rivals].mean(axis=2) / 4 - 2,
        to_go / 10 - 1,
        to_go[of_richest] / 10 - 1,
        lead.min(axis=2),
        lead.max(axis=2),
        np.tanh(5 * lead).mean(axis=2),
        *(players == count for count in range(2, 6)),
        *np.eye(CARDS),
    ]
    table = np.empty((len(columns), *hands.shape), "f")
    for number, column in enumerate(columns):
        table[number] = column
    return table.reshape(len(columns), -1).take(np.flatnonzero(hands), axis=1).T
