"""How strong is the boss, and how much time does it take? Exits with 1 if it misses a target.

python benchmarks/boss.py [random] [time]
"""

import argparse
import sys
from math import sqrt
from statistics import fmean, stdev
from time import process_time

from tabulate import tabulate

from arena.bot import Choose, Turn
from arena.sioux import Rules
from arena.training import bundled_bot, play_games

LEAST_WINS = 0.65
# A tenth of the default limits.
MOST_MOVE_MS = 100
MOST_GAME_MS = 1000


class Timed:
    """A bot, with the CPU time of its moves in each game."""

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        self.games: list[list[float]] = []

    def __call__(self, turn: Turn) -> str:
        if not turn.memory:
            self.games.append([])
        start = process_time()
        action = self._choose(turn)
        self.games[-1].append(1000 * (process_time() - start))
        return action


def against_random(games: int, seed: int) -> bool:
    rows = []
    for name in ("boss", "highest"):
        summary = play_games([name, *["random"] * 3], games, seed)
        wins = [(places[0] == 1) / places.count(1) for places in summary.places]
        rows.append((name, fmean(wins), 1.96 * stdev(wins) / sqrt(games)))
    show(f"{games} games against three random", rows, ("bot", "wins", "± (95%)"), ".1%")
    return rows[0][1] >= LEAST_WINS


def time_taken(seed: int) -> bool:
    endless = Rules(target=1000, max_hunts=1000)
    trials = [
        ("1 random", ["random"], Rules(), 40),
        ("2 random", ["random"] * 2, Rules(), 40),
        ("3 random", ["random"] * 3, Rules(), 40),
        ("4 random", ["random"] * 4, Rules(), 40),
        ("highest, patient, thief", ["highest", "patient", "thief"], Rules(), 40),
        ("4 boss", ["boss"] * 4, Rules(), 10),
        ("4 random, 3,000 hunts", ["random"] * 4, endless, 5),
    ]
    rows = []
    for title, rivals, rules, games in trials:
        boss = Timed(bundled_bot("boss"))
        play_games([boss, *rivals], games, seed, rules)
        totals = list(map(sum, boss.games))
        rows.append((title, games, fmean(totals), max(totals), max(map(max, boss.games))))
    show("CPU time in ms", rows, ("rivals", "games", "mean game", "longest game", "longest move"))
    return all(game < MOST_GAME_MS and move < MOST_MOVE_MS for *_, game, move in rows)


def show(title: str, rows: list, headers: tuple[str, ...], floats: str = ".0f") -> None:
    print(title, tabulate(rows, headers, "github", floatfmt=floats), sep="\n\n", end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help="random or time (default: both)")
    parser.add_argument("--games", type=int, default=2000, help="against three random")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    parts = {
        "random": lambda: against_random(options.games, options.seed),
        "time": lambda: time_taken(options.seed),
    }
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}; choose among {', '.join(parts)}")
    if missed := [name for name in options.parts or parts if not parts[name]()]:
        sys.exit(f"Target missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
