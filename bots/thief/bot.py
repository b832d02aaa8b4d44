"""Plays high, but when it is well behind it aims to tie with the leader and swap prey."""

from arena.bot import Turn, run
from arena.sioux import VALUES

RANK = {**VALUES, "shaman": 7, "hunter": 14}
WORTH_STEALING = 4


def choose(turn: Turn) -> str:
    if turn.phase == "hunt":
        return hunt(turn)
    if turn.phase == "shaman":
        return turn.legal[-1]
    if turn.phase == "gift":
        return turn.legal[0]
    position = turn.position
    one, other = position.tied or ()
    rival = other if turn.seat == one else one
    gain = position.totals[rival] - position.totals[turn.seat]
    if turn.phase == "challenge":
        return "challenge" if gain < 0 else "accept"
    # One raven stops a swap, and a second lets it happen after all.
    if "raven" in turn.legal and (gain < 0 or "raven" in position.hands[rival]):
        return "raven"
    return min((card for card in turn.legal if card != "raven"), key=RANK.__getitem__)


def hunt(turn: Turn) -> str:
    totals, hands = turn.position.totals, turn.position.hands
    if max(totals) - totals[turn.seat] >= WORTH_STEALING:
        leaders_best = max(hands[totals.index(max(totals))], key=RANK.__getitem__)
        match = "raven" if leaders_best == "hunter" else leaders_best
        if match in turn.legal:
            return match
    best_three = sorted(turn.legal, key=RANK.__getitem__)[-3:]
    return turn.rng.choice(best_three)


if __name__ == "__main__":
    run(choose)
