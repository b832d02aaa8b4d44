"""Teach a network `worth` how a winter will end, by playing many against imitated rivals."""

from collections import deque

import features
import numpy as np
from lessons.adam import Adam
from network import Network
from rivals import STYLES, chances
from search import Search, draw_tables, on_instinct

from arena.batch import ACTIONS, Batch
from arena.sioux import Position

HIDDEN = [96, 32]
BATCH = 256
WINTERS = 256
"""How many are played at once. The network then learns from them, and from a few earlier rounds."""
ROUNDS_KEPT, REUSE = 12, 8
TABLES = 8
CURIOSITY = 0.08
"""How often the learner plays a random card, so as to see where the others lead."""
TRACE = 0.6
"""The lambda of TD(lambda): how much of a later surprise is put down to an earlier position."""
COMPANY = {"boss": 4, "champion": 3, "random": 3}
"""How often each style is a rival, if not once."""


def untrained(players: int, rng: np.random.Generator) -> Network:
    batch = Batch(1, players)
    inputs = features.of_position(batch.hands, batch.totals, batch.rules.target, 0).shape[1]
    return Network.untrained([inputs, *HIDDEN, 1], rng)


def practise(
    network: Network, rivals: Network, players: int, rates: np.ndarray, rng: np.random.Generator
) -> float:
    """Play and learn for one round at each rate. Returns the worth of a winter's start."""
    adam, rounds = Adam(network), deque(maxlen=ROUNDS_KEPT)
    for number, rate in enumerate(rates):
        hunter = [None, 0, 1, 0, 1][number % 5]
        rounds.append(_play(_deal(players, hunter), network, rivals, rng))
        seen, worths = map(np.concatenate, zip(*rounds, strict=True))
        for _ in range(REUSE * len(rounds[-1][1]) // BATCH):
            some = rng.integers(len(worths), size=BATCH)
            activations = network.activations(seen[some])
            error = (np.tanh(activations[-1]) - worths[some, None]) / BATCH
            adam.step(activations, error, float(rate))
    start = Batch(1, players)
    seen = features.of_position(start.hands, start.totals, start.rules.target, 0)
    return np.tanh(network(seen)).item()


def _deal(players: int, hunter: int | None) -> Batch:
    state = {**Position(players).to_state(), "winter": 3, "hunter": hunter}
    if hunter is not None:
        state["hands"][hunter].append("hunter")
    return Batch.from_position(Position.from_state(state), WINTERS)


def _play(
    batch: Batch, network: Network, rivals: Network, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Play the winters from seat 0. Returns the positions met, and what each proved worth."""
    company = np.array([COMPANY.get(style, 1) for style in STYLES])
    styles = rng.choice(len(STYLES), (len(batch), batch.players), p=company / company.sum())
    search, games, hunts = Search(network, 0, rng), np.arange(len(batch)), []
    while len(batch):
        actions, asked = on_instinct(batch, rng), batch.legal.any(axis=2)
        if (hunting := batch.phase == "hunt").any():
            hunt = batch.select(hunting)
            cards, worth = _hunt(hunt, search, rivals, styles[games[hunting]], rng)
            actions[hunting] = np.where(asked[hunting], cards, -1)
            seen = features.of_position(hunt.hands, hunt.totals, hunt.rules.target, 0)
            hunts.append((games[hunting], seen, worth))
        batch.step(actions)
        batch, games = batch.select(~batch.over), games[~batch.over]

    surprise = np.zeros(len(styles))
    for games, seen, worth in reversed(hunts):
        worth += TRACE * surprise[games]
        surprise[games] = worth - np.tanh(network(seen)[:, 0])
    _, seen, worths = map(np.concatenate, zip(*hunts, strict=True))
    return seen, worths.clip(-1, 1).astype("f")


def _hunt(
    batch: Batch, search: Search, rivals: Network, styles: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Every seat's card, and what the learner's best one is worth."""
    hands = batch.hands
    by_style = chances(rivals, hands, batch.totals, batch.rules.target)
    likely = np.take_along_axis(by_style, styles[..., None, None], axis=3)[..., 0]
    best = search.worths(batch, hands[:, 0], draw_tables(likely, TABLES, rng)).argmax(axis=1)
    # New tables, since the best card's worth on the old ones is partly luck.
    only_best = best[:, None] == np.arange(len(ACTIONS))
    worth = search.worths(batch, only_best, draw_tables(likely, 2 * TABLES, rng)).max(axis=1)
    cards = draw_tables(likely, 1, rng)[:, 0]
    at_random = (hands[:, 0] * rng.random(hands[:, 0].shape)).argmax(axis=1)
    cards[:, 0] = np.where(rng.random(len(batch)) < CURIOSITY, at_random, best)
    return cards, worth
