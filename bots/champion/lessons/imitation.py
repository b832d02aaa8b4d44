"""Teach the network `rivals` which card each style plays, from games that it has watched."""

from collections import defaultdict

import features
import numpy as np
from lessons.adam import Adam
from network import Network
from rivals import STYLES, hands_of, softmax

from arena.batch import ACTIONS
from arena.bot import Choose, Turn
from arena.sioux import Rules

HIDDEN = [96, 48]
RATE, DECAY, BATCH = 0.004, 0.03, 256


class Notebook:
    """Hunts as the bots saw them, with the card that each chose."""

    def __init__(self) -> None:
        self._by_players: dict[int, list[tuple]] = defaultdict(list)

    def watching(self, style: str, choose: Choose) -> Choose:
        def watched(turn: Turn) -> str:
            action, position = choose(turn), turn.position
            if turn.phase == "hunt":
                seen = hands_of(position), position.totals, turn.seat
                note = *seen, STYLES.index(style), ACTIONS.index(action)
                self._by_players[position.players].append(note)
            return action

        return watched

    def examples(self) -> list[np.ndarray]:
        """By decision: each card's features, which cards were held, the style and its card."""
        pages = [
            _examples(notes[start : start + 1000])
            for notes in self._by_players.values()
            for start in range(0, len(notes), 1000)
        ]
        return [np.concatenate(column) for column in zip(*pages, strict=True)]


def _examples(notes: list[tuple]) -> tuple[np.ndarray, ...]:
    hands, totals, seats, styles, cards = map(np.array, zip(*notes, strict=True))
    rows = features.of_cards(hands, totals, Rules().target)
    table = np.zeros((*hands.shape, rows.shape[1]), "f")
    table[hands] = rows
    own = np.arange(len(notes)), seats
    return table[own], hands[own], styles, cards


def imitate(notebook: Notebook, steps: int, rng: np.random.Generator) -> Network:
    """A new network, fitted by cross-entropy."""
    table, hands, styles, cards = notebook.examples()
    network = Network.untrained([table.shape[2], *HIDDEN, len(STYLES)], rng)
    adam = Adam(network, DECAY)
    for step in range(steps):
        some = rng.integers(len(cards), size=BATCH)
        decision, card = hands[some].nonzero()
        activations = network.activations(table[some[decision], card])
        outputs = np.arange(len(decision)), styles[some[decision]]
        logits = np.full((BATCH, features.CARDS), -np.inf, "f")
        logits[decision, card] = activations[-1][outputs]
        misses = softmax(logits, axis=1)
        misses[np.arange(BATCH), cards[some]] -= 1
        error = np.zeros_like(activations[-1])
        error[outputs] = misses[decision, card] / BATCH
        adam.step(activations, error, RATE * (1 - step / steps))
    return network
