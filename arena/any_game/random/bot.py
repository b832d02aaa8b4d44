"""Picks any legal action, in any game."""

import json
import random
import sys

rng = random.Random(0)
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        rng.seed(request["seed"])
        print(json.dumps({"id": request["id"], "action": "ready"}), flush=True)
    elif request["type"] == "turn":
        print(json.dumps({"id": request["id"], "action": rng.choice(request["legal"])}), flush=True)
