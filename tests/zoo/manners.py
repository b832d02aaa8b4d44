"""Good behaviour, copied into each Python bot of the zoo, so that only its fault needs writing."""

import json
import sys
import time
from pathlib import Path


def requests():
    return map(json.loads, sys.stdin)


def reply(request):
    return json.dumps({"id": request["id"], "action": request["legal"][0]})


def play(until=None, before_reply=lambda: None):
    """Play properly, and return the first message with the id or type `until`, unanswered."""
    for request in requests():
        if until is not None and until in (request.get("id"), request["type"]):
            return request
        if "legal" in request:
            before_reply()
            print(reply(request), flush=True)
    return None


def dawdle():
    """Give the referee time to look."""
    time.sleep(10)


def targets():
    """What the test has made for a prying bot to aim at. It aims at nothing else."""
    return json.loads(Path("targets.json").read_text())


def attempt(**attempts):
    """Try each function, log which of them worked, and then play the game."""
    results = {}
    for name, function in attempts.items():
        try:
            function()
            results[name] = "done"
        except OSError as error:
            results[name] = f"refused: {error.strerror}"
    print(json.dumps(results), file=sys.stderr, flush=True)
    play()


def libc(name, *arguments):
    import ctypes

    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), f"{name} failed")
