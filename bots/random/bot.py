"""Picks any legal action. It speaks the bare protocol, since benchmarks time it."""

import json
import random
import sys


def main() -> None:
    rng = random.Random(0)
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "turn":
            action = rng.choice(request["legal"])
        elif request["type"] == "start":
            rng.seed(request["seed"])
            action = "ready"
        else:
            continue
        # An id is a number and an action a plain word, so neither needs escaping.
        sys.stdout.write(f'{{"id":{request["id"]},"action":"{action}"}}\n')
        sys.stdout.flush()


if __name__ == "__main__":
    main()
