"""Puts the model of the rivals and the search together, one turn at a time."""

import numpy as np
from network import Network
from rivals import Rivals
from search import Search, as_last_winter, draw_tables, on_instinct

from arena.batch import ACTIONS
from arena.bot import Turn

TABLES = 64
"""How many ways for the rivals to act each action is tried against."""
SEARCHES_A_WINTER = 45
"""Counting these, not the clock, bounds a very long winter and keeps the champion repeatable."""
WHIM = 0.004
"""Actions this close in worth are chosen among by lot. Two champions would otherwise keep tying."""


class Player:
    """A `choose` function. It needs the networks `rivals`, and `worth2` to `worth5` by seats."""

    def __init__(self, networks: dict[str, Network], tables: int = TABLES) -> None:
        self._networks, self._tables = networks, tables

    def __call__(self, turn: Turn) -> str:
        position, memory = turn.position, turn.memory
        if not memory:
            memory["rivals"] = Rivals(self._networks["rivals"], position.players)
            memory["rng"] = np.random.default_rng(turn.rng.getrandbits(64))
            memory["searches"] = dict.fromkeys((1, 2, 3), 0)
        memory["rivals"].watch(turn.events)
        if memory["searches"][position.winter] < SEARCHES_A_WINTER:
            memory["searches"][position.winter] += 1
            return self._search(turn, memory["rivals"], memory["rng"])
        if turn.phase == "hunt":
            return turn.rng.choice(turn.legal[len(turn.legal) // 2 :])
        return ACTIONS[on_instinct(as_last_winter(position), memory["rng"])[0, turn.seat]]

    def _search(self, turn: Turn, rivals: Rivals, rng: np.random.Generator) -> str:
        position, root = turn.position, as_last_winter(turn.position)
        if turn.phase == "hunt":
            tables = draw_tables(rivals.next_cards(position)[None], self._tables, rng)
        else:
            tables = on_instinct(root.select([0] * self._tables), rng, rivals.counters)[None]
        search = Search(self._networks[f"worth{position.players}"], turn.seat, rng, rivals.counters)
        worths = search.worths(root, root.legal[:, turn.seat], tables)[0]
        return ACTIONS[(worths + WHIM * rng.gumbel(size=len(worths))).argmax()]
