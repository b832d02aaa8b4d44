"""What the rivals will play: a network knows some styles, and Bayes' rule tells who has which."""

from collections.abc import Iterable

import features
import numpy as np
from network import Network

from arena.batch import ACTIONS
from arena.sioux import Event, Position

STYLES = (
    "boss",
    "champion",
    "copycat",
    "gambler",
    "highest",
    "patient",
    "random",
    "thief",
    "timid",
)
"""The bots whose play the network has learned, one for each of its outputs."""

SLIP = 0.02
"""How often a rival is expected to break with its style."""
DOUBT = 0.01
"""The share of belief that is spread evenly again each hunt, since a rival may change its ways."""
COUNTERS = 0.3
"""How often a stranger that would gain by a swap lays its raven in a duel, to cancel the other."""


def chances(network: Network, hands: np.ndarray, totals: np.ndarray, target: int) -> np.ndarray:
    """By game, seat, card and style: how likely the card is to be played in this hunt."""
    logits = np.full((*hands.shape, len(STYLES)), -np.inf, "f")
    logits[hands] = network(features.of_cards(hands, totals, target))
    evenly = hands / hands.sum(axis=2, keepdims=True, dtype="f")
    return (1 - SLIP) * softmax(logits, axis=2) + SLIP * evenly[..., None]


def softmax(logits: np.ndarray, axis: int) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis, keepdims=True))
    return odds / odds.sum(axis, keepdims=True)


def hands_of(position: Position) -> np.ndarray:
    cards = ACTIONS[: features.CARDS]
    return np.array([[card in hand for card in cards] for hand in position.hands])


class Rivals:
    """Beliefs about every seat in one game."""

    def __init__(self, network: Network, players: int) -> None:
        self._network = network
        self._forecast: np.ndarray | None = None
        self._totals = [0] * players
        self._may_counter: int | None = None
        self._duels = np.ones(players)
        self.beliefs = np.full((players, len(STYLES)), 1 / len(STYLES))
        self.counters = np.full(players, COUNTERS)
        """By seat: the mean of `COUNTERS` and of what it has done in such duels."""

    def next_cards(self, position: Position) -> np.ndarray:
        """By seat and card: the chance that it is revealed now. That reveal grades the styles."""
        hands, totals = hands_of(position)[None], np.array([position.totals])
        self._forecast = chances(self._network, hands, totals, position.rules.target)[0]
        return (self._forecast * self.beliefs[:, None]).sum(axis=2)

    def watch(self, events: Iterable[Event]) -> None:
        """Learn from what happened since the last turn."""
        for event in events:
            if event["type"] == "reveal" and self._forecast is not None:
                self._grade(self._forecast, [ACTIONS.index(card) for card in event["cards"]])
                self._forecast = None
            elif event["type"] == "prey":
                self._totals = event["totals"]
            elif event["type"] == "challenge":
                poorer, richer = sorted(event["seats"], key=self._totals.__getitem__)
                both_ravens = event["actions"][poorer] and event["actions"][richer]
                gains = self._totals[poorer] < self._totals[richer]
                self._may_counter = poorer if both_ravens and gains else None
            elif event["type"] == "duel" and (seat := self._may_counter) is not None:
                self._duels[seat] += 1
                countered = event["cards"][seat] == "raven"
                self.counters[seat] += (countered - self.counters[seat]) / self._duels[seat]

    def _grade(self, forecast: np.ndarray, cards: list[int]) -> None:
        fits = self.beliefs * forecast[np.arange(len(cards)), cards]
        fits /= fits.sum(axis=1, keepdims=True)
        self.beliefs = (1 - DOUBT) * fits + DOUBT / len(STYLES)
