"""Draws its card by lot, with the odds on the high ones, and challenges every swap."""

from arena.bot import Turn, run
from arena.sioux import VALUES

RANK = {**VALUES, "shaman": 7, "hunter": 14}


def choose(turn: Turn) -> str:
    if turn.phase == "hunt":
        return turn.rng.choices(turn.legal, [RANK[card] ** 2 for card in turn.legal])[0]
    if turn.phase == "shaman":
        return turn.legal[-1]
    if turn.phase == "gift":
        return turn.legal[0]
    if turn.phase == "challenge":
        return "challenge"
    # The challenge was a bluff half of the time.
    if "raven" in turn.legal and turn.rng.random() < 0.5:
        return "raven"
    return min((card for card in turn.legal if card != "raven"), key=RANK.__getitem__)


if __name__ == "__main__":
    run(choose)
