"""Always plays its highest card, takes every gift, and stops a swap that would cost it prey."""

from arena.bot import Turn, run
from arena.sioux import VALUES

RANK = {**VALUES, "shaman": 7.5, "hunter": 14}


def choose(turn: Turn) -> str:
    if turn.phase == "hunt":
        return max(turn.legal, key=RANK.__getitem__)
    if turn.phase == "shaman":
        return turn.legal[-1]
    if turn.phase == "gift":
        return turn.legal[0]
    if turn.phase == "challenge":
        return "challenge" if swap_costs_prey(turn) else "accept"
    if swap_costs_prey(turn) and "raven" in turn.legal:
        return "raven"
    return min((card for card in turn.legal if card != "raven"), key=RANK.__getitem__)


def swap_costs_prey(turn: Turn) -> bool:
    totals = turn.position.totals
    return any(totals[seat] < totals[turn.seat] for seat in turn.position.tied or ())


if __name__ == "__main__":
    run(choose)
