"""The arena's speed beside its peers', on this machine. `make bench` installs them and runs this.

    python benchmarks/speed.py [--repeats 5] [--only WORD]

The measurements take turns, so that a change in the machine's load touches all alike. Nobody's
start-up is counted: the arena is timed as a whole `arena match`, less a match of one game.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bare_loop
import numpy as np
from tabulate import tabulate

from arena.assets import asset
from arena.batch import Batch
from arena.sandbox.capacity import cores
from arena.sioux import Position

HERE = Path(__file__).resolve().parent
PEERS = HERE / ".peers"
PYTHON_BOT, C_BOT = asset("bots/random/bot.py"), HERE / "random_bot.c"
ARENA = Path(sys.executable).with_name("arena")
PLAYOUTS = 3000
BATCH, BATCHES = 16_384, 4

Measure = Callable[[], float]


class Race(NamedTuple):
    work: str
    unit: str
    ours: Measure
    rival: str
    theirs: Measure
    target: float


def run(*command: object, **options: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def timed(*command: object, **options: object) -> float:
    started = time.perf_counter()
    run(*command, **options)
    return time.perf_counter() - started


def match(
    bot: Path, games: int, *flags: object, decisions: bool = False, **options: object
) -> float:
    """Games or decisions a second between four copies of `bot`, which differ so as to be rated."""
    with tempfile.TemporaryDirectory(dir=PEERS) as folder:  # On a real disk, unlike some /tmp.
        copies = [Path(folder, f"copy{number}{bot.suffix}") for number in range(4)]
        for number, copy in enumerate(copies):
            copy.write_text(bot.read_text() + "\n" * number)
        arena = (ARENA, "--results", Path(folder, "results"))
        run(*arena, "match", *copies)  # It builds them.
        one, more = (
            timed(*arena, "match", *copies, "--games", count, *flags, **options)
            for count in (1, 1 + games)
        )
        records = [json.loads(line) for line in run(*arena, "export").splitlines()[3:]]
    seconds = more - one
    assert len(records) == games
    assert not any(seat["fault"] for record in records for seat in record["seats"])
    moves = (move["actions"] for record in records for move in record["moves"])
    return (sum(len(move) - move.count(None) for move in moves) if decisions else games) / seconds


def on_cores(count: int, *arguments: object, decisions: bool = False) -> float:
    """`match` with all its processes held to `count` cores, the coordinator too."""
    confine = partial(os.sched_setaffinity, 0, cores()[:count])
    return match(*arguments, decisions=decisions, preexec_fn=confine)


def bare() -> float:
    with tempfile.TemporaryDirectory() as folder:
        return bare_loop.games_a_second(C_BOT, Path(folder, "cache"), 400 * len(cores()))


def stepped() -> tuple[int, float]:
    """The decisions in PLAYOUTS games through `choices` and `step`, and the seconds taken."""
    choice, decisions, started = random.Random(0).choice, 0, time.process_time()
    for _ in range(PLAYOUTS):
        position = Position(4)
        while not position.over:
            actions = [choice(legal) if legal else None for legal in position.choices()]
            position.step(actions)
            decisions += 4 - actions.count(None)
    return decisions, time.process_time() - started


def playouts() -> float:
    decisions, _ = stepped()  # The same seed gives the same games.
    rng, started = random.Random(0), time.process_time()
    for _ in range(PLAYOUTS):
        Position(4).play_out(rng)
    return decisions / (time.process_time() - started)


def batched() -> float:
    """Whole games, so the last steps of a batch carry many that are over."""
    rng, decisions, started = np.random.default_rng(0), 0, time.process_time()
    for _ in range(BATCHES):
        batch = Batch(BATCH)
        while not batch.over.all():
            actions = batch.random_actions(rng)
            batch.step(actions)
            decisions += np.count_nonzero(actions >= 0)
    return decisions / (time.process_time() - started)


def in_the_header() -> float:
    with tempfile.TemporaryDirectory(dir=PEERS) as folder:
        program = Path(folder, "playouts")
        run("cc", "-O2", "-I", asset("bots/kits"), "-o", program, HERE / "playouts.c")
        return float(run(program))


def python_peer(script: str) -> float:
    return float(run(PEERS / "venv/bin/python", HERE / "peers" / script).splitlines()[-1])


def dimensions() -> float:
    # It runs `python` from the PATH. This one is our interpreter, with no packages to look at.
    path = f"{PEERS / 'clean/bin'}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "NODE_PATH": str(PEERS / "node_modules")}
    script, lanes = HERE / "peers/dimensions.js", len(cores())
    return float(run("node", script, 20 * lanes, lanes, env=env, cwd=PEERS).splitlines()[-1])


def races() -> list[Race]:
    fresh = partial(match, PYTHON_BOT, 250 * len(cores()))
    in_c = partial(match, C_BOT, 400 * len(cores()))
    alive = partial(on_cores, 1, PYTHON_BOT, 400, "--keep-alive", decisions=True)
    one, two = (partial(on_cores, 2, PYTHON_BOT, 300, "--workers", n) for n in (1, 2))
    kaggle, goofspiel = (partial(python_peer, name) for name in ("kaggle_rps.py", "goofspiel.py"))

    def by_step() -> float:
        decisions, seconds = stepped()
        return decisions / seconds

    return [
        Race("fresh Python bots", "games/s", fresh, "dimensions-ai", dimensions, 12),
        Race("fresh C bots", "games/s", in_c, "a bare loop", bare, 0.75),
        Race("kept alive, one core", "decisions/s", alive, "kaggle-environments", kaggle, 10),
        Race("engine, `play_out`", "decisions/s", playouts, "open-spiel", goofspiel, 0.75),
        Race("engine, `step`", "decisions/s", by_step, "open-spiel", goofspiel, 0.75),
        Race("forward model, `Batch`", "decisions/s", batched, "open-spiel", goofspiel, 8),
        Race("forward model, `sioux.h`", "decisions/s", in_the_header, "open-spiel", goofspiel, 20),
        Race("two workers", "games/s", two, "one worker", one, 1.7),
    ]


def spread(figures: list[float]) -> str:
    digits = 1 if max(figures) < 1000 else 0
    low, middle, high = (f"{f(figures):,.{digits}f}" for f in (min, statistics.median, max))
    return f"{middle} ({low}–{high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", help="a word of the work to measure")
    options = parser.parse_args()
    rows = []
    for race in (race for race in races() if options.only in race.work):
        print(f"Measuring {race.work}", file=sys.stderr)
        pairs = [(race.ours(), race.theirs()) for _ in range(options.repeats)]
        ours, theirs = map(list, zip(*pairs, strict=True))
        ratio = statistics.median(ours) / statistics.median(theirs)
        verdict = f"{race.target:g}, {'met' if ratio >= race.target else 'MISSED'}"
        figures = (spread(ours), race.rival, spread(theirs), f"{ratio:.2f}", verdict)
        rows.append((f"{race.work}, {race.unit}", *figures))
    headers = ("work", "Sioux Arena", "against", "theirs", "ratio", "target")
    print(f"Medians (and ranges) of {options.repeats} runs on {len(cores())} cores\n")
    print(tabulate(rows, headers, "github", disable_numparse=True))
    seconds = statistics.median(timed(ARENA, "--help") for _ in range(15))
    print(f"\n`arena --help`: {seconds:.2f} s; the target is under 0.3 s")


if __name__ == "__main__":
    main()
