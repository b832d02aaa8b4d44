"""Plays what was highest in the last hunt, or the nearest card that it still has."""

from arena.bot import Turn, run
from arena.sioux import VALUES

RANK = {**VALUES, "shaman": 7, "hunter": 14}


def choose(turn: Turn) -> str:
    for event in turn.events:
        if event["type"] == "reveal":
            turn.memory["model"] = max(RANK[card] for card in event["cards"])
    if turn.phase == "hunt" and "model" in turn.memory:
        model = turn.memory["model"]
        # The random fraction only decides between cards that are equally near.
        return min(turn.legal, key=lambda card: abs(RANK[card] - model) + turn.rng.random())
    if turn.phase == "gift":
        return turn.legal[0]
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    run(choose)
