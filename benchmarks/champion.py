"""How strong is the champion? Exits with 1 if it misses a target.

    python benchmarks/champion.py [rivals] [field] [time]

Every game is played by the `arena` command, in the sandbox, with a fifth of the default time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from statistics import fmean

from tabulate import tabulate

from arena.assets import asset
from arena.ratings.shares import Share

A_FIFTH = ("--move-ms", 200, "--game-ms", 2000, "--start-ms", 1000)
ENDLESS = ("--rule", "target=1000", "--rule", "max_hunts=1000")


class Arena:
    """The command, on a results folder of its own."""

    def __init__(self, folder: str, options: argparse.Namespace) -> None:
        self._folder = tempfile.mkdtemp(dir=folder)
        self._settings = (*A_FIFTH, "--seed", options.seed, "--workers", options.workers)

    def play(self, *words: object) -> list[list[dict]]:
        """The seats of each game. A fault would spoil the figures, so it ends the benchmark."""
        self._run(*words, *self._settings)
        games = [json.loads(line)["seats"] for line in self._run("export").splitlines()]
        if faulty := [seat for seats in games for seat in seats if seat["fault"]]:
            sys.exit(f"{faulty[0]['bot']} made a fault: {faulty[0]['fault']}")
        return games

    def leaderboard(self) -> list[dict]:
        return json.loads(self._run("leaderboard", "--format", "json"))["rows"]

    def _run(self, *words: object) -> str:
        command = [sys.executable, "-m", "arena", "--results", self._folder, *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout


def champions(seats: list[dict]) -> list[dict]:
    return [seat for seat in seats if seat["bot"] == "champion"]


def against_rivals(folder: str, options: argparse.Namespace) -> bool:
    kit = asset("bots/kits/python")
    trials = [
        ("1 boss", ["boss"], 0.75),
        ("3 boss", ["boss"] * 3, 0.5),
        ("3 random", ["random"] * 3, None),
        ("3 of the Python kit's bot", [kit] * 3, None),
    ]
    rows = []
    for title, rivals, target in trials:
        games = Arena(folder, options).play("match", "champion", *rivals, "--games", options.games)
        wins = Share()
        for seats in games:
            winners = [seat for seat in seats if seat["place"] == 1]
            wins.add(len(champions(winners)) / len(winners))
        rows.append((title, wins.mean, *wins.interval(), target))
    show(f"{options.games} games each", rows, ("rivals", "wins", "low", "high", "target"), ".1%")
    return all(target is None or wins >= target for _, wins, _, _, target in rows)


def round_robin(folder: str, options: argparse.Namespace) -> bool:
    names = sorted(manifest.parent.name for manifest in asset("bots").glob("*/bot.toml"))
    arena, schedule = Arena(folder, options), ("--schedule", "round-robin", "--exhaustive")
    games = arena.play("tournament", *names, *schedule, "--games", options.games_a_table)
    rows = arena.leaderboard()
    show(
        f"Round robin at tables of four, {len(games)} games",
        [
            (r["bot"], r["elo"], r["elo_low"], r["elo_high"], f"{r['wins'] / r['games']:.0%}")
            for r in rows
        ],
        ("bot", "Elo", "low", "high", "wins"),
    )
    return rows[0]["bot"] == "champion" and rows[0]["elo_low"] > rows[1]["elo_high"]


def time_taken(folder: str, options: argparse.Namespace) -> bool:
    """The target is to make no fault, which `play` sees to."""
    trials = [
        ("1 random", ["random"], 10),
        ("3 random", ["random"] * 3, 10),
        ("4 random", ["random"] * 4, 10),
        ("4 champion", ["champion"] * 4, 3),
        ("4 random, 3,000 hunts", ["random"] * 4 + [*ENDLESS], 3),
    ]
    rows = []
    for title, words, count in trials:
        games = Arena(folder, options).play("match", "champion", *words, "--games", count)
        seats = [seat for game in games for seat in champions(game)]
        cpu, slowest, memory = (
            [s[key] for s in seats] for key in ("cpu_ms", "slowest_ms", "peak_mb")
        )
        rows.append((title, count, fmean(cpu), max(cpu), max(slowest), max(memory)))
    show("Time in ms", rows, ("rivals", "games", "mean game", "longest game", "longest move", "MB"))
    return True


def show(title: str, rows: list, headers: tuple[str, ...], floats: str = ".0f") -> None:
    table = tabulate(rows, headers, "github", floatfmt=floats)
    print(title, table, sep="\n\n", end="\n\n", flush=True)


def main() -> None:
    parts = {"rivals": against_rivals, "field": round_robin, "time": time_taken}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help="rivals, field or time (default: all three)")
    parser.add_argument("--games", type=int, default=100, help="against each set of rivals")
    parser.add_argument("--games-a-table", type=int, default=3, help="in the round robin")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}; choose among {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as folder:
        missed = [name for name in options.parts or parts if not parts[name](folder, options)]
    if missed:
        sys.exit(f"Target missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
