"""A bot for Sioux. Edit `choose`; `run` talks to the arena for you."""

from arena.bot import Turn, run


def choose(turn: Turn) -> str:
    """Return one of `turn.legal`. What you print goes to your log.

    turn.position  the whole game: .hands, .prey, .totals, .points (each by seat), .table, ...
    turn.events    what happened since your last turn
    turn.rng       random numbers that repeat for the same seed
    turn.memory    a dict for your notes, empty at the start of each game
    """
    legal = turn.legal
    totals = turn.position.totals
    mine = totals[turn.seat]

    if turn.phase == "hunt":
        # Your hand, in the order raven, 2 ... 13, shaman, hunter.
        # When behind, pick from its upper half.
        if mine < max(totals):
            return turn.rng.choice(legal[len(legal) // 2 :])
        return turn.rng.choice(legal)

    if turn.phase == "shaman":
        # Your shaman may be worth 6, 7 or 8. Take the most on offer.
        return legal[-1]

    if turn.phase == "gift":
        # The seats that you may demand a prey card from, then "decline".
        return legal[0]

    # You tied for the highest card, and are about to swap prey with a rival.
    one, other = turn.position.tied or ()
    rival = other if one == turn.seat else one
    swap_hurts = totals[rival] < mine

    if turn.phase == "challenge":
        return "challenge" if swap_hurts else "accept"

    # A duel: exactly one raven stops the swap. If you hold yours, it comes first.
    if legal[0] == "raven" and not swap_hurts:
        return legal[1]
    return legal[0]


if __name__ == "__main__":
    run(choose)
