"""Learns its rivals' habits, and tries its cards on the engine against their likely ones."""

from habits import RANK, Habits, swap_costs_prey
from search import Search

from arena.bot import Turn, run

STEPS_A_WINTER = 3000
"""The allowance of engine steps. Counting these, not the clock, keeps the boss repeatable."""
STEPS_A_TURN = 15
"""What a search is charged for the work around its steps."""
WIDTH = 48
"""The tables tried in a hunt. Fewer are, once half of the allowance is spent."""


def choose(turn: Turn) -> str:
    position, memory = turn.position, turn.memory
    if not memory:
        memory.update(habits=Habits(position.players), spent={})
    memory["habits"].watch(turn.events)
    spent = memory["spent"].get(position.winter, 0)
    if spent >= STEPS_A_WINTER:
        return on_instinct(turn)
    width = min(WIDTH, 1 + 2 * WIDTH * (STEPS_A_WINTER - spent) // STEPS_A_WINTER)
    search = Search(position, turn.seat, memory["habits"], turn.rng)
    action = search.best_action(width)
    memory["spent"][position.winter] = spent + search.steps + STEPS_A_TURN
    return action


def on_instinct(turn: Turn) -> str:
    """Play out a very long winter without searching."""
    if turn.phase == "shaman":
        return turn.legal[-1]
    if turn.phase == "gift":
        return turn.legal[0]
    cards = sorted(RANK.keys() & turn.legal, key=RANK.__getitem__)
    position = turn.position
    if not position.tied:
        return turn.rng.choice(cards[-2:])
    costly = swap_costs_prey(position.totals, position.tied, turn.seat)
    if turn.phase == "challenge":
        return "challenge" if costly else "accept"
    return cards[1] if cards[0] == "raven" and not costly else cards[0]


if __name__ == "__main__":
    run(choose)
