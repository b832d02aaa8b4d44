"""Learns its rivals' habits, and tries every likely hunt on the engine."""

from habits import Habits
from search import Search

from arena.bot import Turn, run

WHIM = 0.1
"""Actions this close, in prey, are chosen among by lot. Two bosses would otherwise tie for ever."""


def choose(turn: Turn) -> str:
    if not turn.memory:
        turn.memory["habits"] = Habits(turn.position.players)
    habits = turn.memory["habits"]
    habits.watch(turn.events)
    search = Search(turn.position, turn.seat, habits)
    worths = search.worths(turn.legal)
    return max(worths, key=lambda action: worths[action] + WHIM * search.prey * turn.rng.random())


if __name__ == "__main__":
    run(choose)
