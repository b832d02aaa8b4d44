"""Which games of OpenSpiel's catalogue work here? Each goes through `arena plugin check`.

python benchmarks/catalogue.py
"""

import json
import subprocess
import sys
from collections import defaultdict

import pyspiel

# A process each, since a game in C++ can take its process down with it.
CHECK = [sys.executable, "-m", "arena", "plugin", "check", "--games", "10", "--format", "json"]


def verdict(name: str) -> str:
    ran = subprocess.run([*CHECK, f"openspiel:{name}"], capture_output=True, text=True, timeout=900)
    if ran.returncode == 0:
        return "works"
    if ran.returncode == 2:
        reason = ran.stderr.strip().partition("cannot be played here: ")[2]
        return f"refused: {reason or 'it needs parameters.'}"
    if ran.returncode == 1 and ran.stdout:
        return f"FAILS: {json.loads(ran.stdout)['findings'][-1]['detail']}"
    return f"FAILS with status {ran.returncode}: {ran.stderr[-200:]}"


if __name__ == "__main__":
    found = defaultdict(list)
    for name in pyspiel.registered_names():
        found[verdict(name)].append(name)
    for what, names in sorted(found.items()):
        print(f"{len(names)} {what}\n    {', '.join(names)}")
