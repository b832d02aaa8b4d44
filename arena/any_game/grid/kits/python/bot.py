"""Each crew heads for the nearest dark town in sight, or else wanders. Edit `choose`.

Some next steps:
1. Crews get stuck behind rocks. Search for a path.
2. They often chase the same town. Give each its own.
3. They forget a town once it is out of sight. Keep the map in `memory`.
4. Nobody repairs a cut. Look for "broken" in turn["events"].
5. Nobody takes a rival's town, or cuts its wire on purpose.
"""

import json
import random
import sys

SIZE = 24
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def choose(turn: dict, rng: random.Random, memory: dict) -> dict:
    """Return an order for each crew, such as {1: "N", 2: "hold"}. Prints go to your log."""
    state = turn["state"]
    land, wires = state["land"], state["wires"]
    cells = [(x, y) for y in range(SIZE) for x in range(SIZE)]
    towns = [(x, y) for x, y in cells if land[y][x].isdigit() and wires[y][x] == "."]
    orders = {}
    for crew in state["crews"]:
        if crew["seat"] != turn["seat"]:
            continue
        ahead = {}  # Where each order leads, unless that is into a rock.
        for order, (dx, dy) in STEPS.items():
            x, y = (crew["x"] + dx) % SIZE, (crew["y"] + dy) % SIZE
            if land[y][x] != "#":
                ahead[order] = (x, y)
        if towns:
            _, order = min((distance(ahead[way], town), way) for way in ahead for town in towns)
        else:
            order = memory.get(crew["id"])  # Keep going the same way, most of the time.
            if order not in ahead or rng.random() < 0.2:
                order = rng.choice(list(ahead))
        orders[crew["id"]] = memory[crew["id"]] = order
    return orders


def distance(a: tuple, b: tuple) -> int:
    """The steps between two cells if no rock is in the way. The map wraps around."""
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return min(dx, SIZE - dx) + min(dy, SIZE - dy)


def run() -> None:
    """Talks to the arena. You need not edit this."""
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
