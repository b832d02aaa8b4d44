"""Plays one of its lowest cards, accepts every swap and asks for no gift."""

from arena.bot import Turn, run


def choose(turn: Turn) -> str:
    if turn.phase == "challenge":
        return "accept"
    if turn.phase == "gift":
        return "decline"
    # Legal actions are listed from the raven upwards.
    return turn.rng.choice(turn.legal[:3])


if __name__ == "__main__":
    run(choose)
