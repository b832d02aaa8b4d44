"""Throws away low cards until its best one is likely to win, and only then plays it."""

from arena.bot import Turn, run
from arena.sioux import VALUES

RANK = {**VALUES, "shaman": 7, "hunter": 14}


def choose(turn: Turn) -> str:
    if turn.phase == "shaman":
        return turn.legal[-1]
    if turn.phase == "gift":
        return turn.legal[0]
    if turn.phase == "challenge":
        return "challenge" if swap_costs_prey(turn) else "accept"
    if turn.phase == "duel" and "raven" in turn.legal and swap_costs_prey(turn):
        return "raven"
    cards = sorted((card for card in turn.legal if card != "raven"), key=RANK.__getitem__)
    if turn.phase == "hunt" and turn.rng.random() < chance_to_win(turn, cards[-1]) ** 3:
        return cards[-1]
    return cards[0]


def chance_to_win(turn: Turn, card: str) -> float:
    """How often `card` is highest if every rival plays at random."""
    chance = 1.0
    for seat, hand in enumerate(turn.position.hands):
        if seat != turn.seat:
            chance *= sum(RANK[other] < RANK[card] for other in hand) / len(hand)
    return chance


def swap_costs_prey(turn: Turn) -> bool:
    totals = turn.position.totals
    return any(totals[seat] < totals[turn.seat] for seat in turn.position.tied or ())


if __name__ == "__main__":
    run(choose)
