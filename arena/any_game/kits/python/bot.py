"""A bot that plays at random. Edit `choose`; `run` talks to the arena for you."""

import json
import random
import sys


def choose(turn: dict, rng: random.Random, memory: dict) -> object:
    """Return one of `turn["legal"]`. What you print goes to your log.

    In some games those are only examples. The rules then say which dict or list to return.

    turn["state"]   the game as your seat, turn["seat"], sees it
    turn["events"]  what happened since your last turn
    rng             random numbers that repeat for the same seed
    memory          for your notes, empty at the start of each game
    """
    return rng.choice(turn["legal"])


def run() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            rng, memory, action = random.Random(request["seed"]), {}, "ready"
        elif request["type"] == "turn":
            action = choose(request, rng, memory)
        else:
            continue
        print(json.dumps({"id": request["id"], "action": action}), file=replies, flush=True)


if __name__ == "__main__":
    run()
