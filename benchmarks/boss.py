"""How strong is the boss, and how much time does it take? Exits with 1 if it misses a target.

python benchmarks/boss.py [random] [field] [time]
"""

import argparse
import runpy
import sys
from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean, stdev
from time import process_time

import in_memory
from tabulate import tabulate

from arena.assets import asset
from arena.bot import Choose, Turn
from arena.ratings.results import PARTS, Result, win_parts
from arena.sioux import Rules
from arena.training import play_games

LEAST_WINS = 0.65
# A tenth of the default limits.
MOST_MOVE_MS = 100
MOST_GAME_MS = 1000


def at_random(turn: Turn) -> str:
    """What the bot `random` plays. It speaks the bare protocol, so it has no `choose`."""
    return turn.rng.choice(turn.legal)


def load_bots() -> dict[str, Choose]:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(asset("bots/boss")))
    folders = sorted(manifest.parent for manifest in asset("bots").glob("*/bot.toml"))
    return {
        folder.name: at_random
        if folder.name == "random"
        else runpy.run_path(str(folder / "bot.py"))["choose"]
        for folder in folders
    }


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


def win_shares(places: Sequence[int]) -> list[float]:
    return [parts / PARTS for parts in win_parts(places, [False] * len(places))]


def against_random(bots: dict[str, Choose], games: int, seed: int) -> bool:
    rows = []
    for name in ("boss", "highest"):
        summary = play_games([bots[name], *[bots["random"]] * 3], games, seed)
        wins = [win_shares(places)[0] for places in summary.places]
        rows.append((name, fmean(wins), 1.96 * stdev(wins) / sqrt(games)))
    show(f"{games} games against three random", rows, ("bot", "wins", "± (95%)"), ".1%")
    return rows[0][1] >= LEAST_WINS


def round_robin(bots: dict[str, Choose], games_a_table: int, seed: int) -> bool:
    names = list(bots)
    results = []
    for number, table in enumerate(combinations(range(len(names)), 4)):
        players = [bots[names[index]] for index in table]
        summary = play_games(players, games_a_table, seed + number)
        results += [Result(table, tuple(places)) for places in summary.places]
    fit = in_memory.fit(results)
    wins: list[list[float]] = [[] for _ in names]
    for result in results:
        for index, share in zip(result.players, win_shares(result.places), strict=True):
            wins[index].append(share)
    ranking = sorted(fit.players, key=fit.elo.__getitem__, reverse=True)
    show(
        f"Round robin at tables of four, {len(results)} games",
        [(names[i], fit.elo[i], fit.low[i], fit.high[i], f"{fmean(wins[i]):.1%}") for i in ranking],
        ("bot", "Elo", "low", "high", "wins"),
    )
    first, second = ranking[:2]
    return names[first] == "boss" and fit.low[first] > fit.high[second]


def time_taken(bots: dict[str, Choose], seed: int) -> bool:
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
        boss = Timed(bots["boss"])
        play_games([boss, *(bots[name] for name in rivals)], games, seed, rules)
        totals = list(map(sum, boss.games))
        rows.append((title, games, fmean(totals), max(totals), max(map(max, boss.games))))
    show("CPU time in ms", rows, ("rivals", "games", "mean game", "longest game", "longest move"))
    return all(game < MOST_GAME_MS and move < MOST_MOVE_MS for *_, game, move in rows)


def show(title: str, rows: list, headers: tuple[str, ...], floats: str = ".0f") -> None:
    print(title, tabulate(rows, headers, "github", floatfmt=floats), sep="\n\n", end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help="random, field or time (default: all three)")
    parser.add_argument("--games", type=int, default=2000, help="against three random")
    parser.add_argument("--games-a-table", type=int, default=16, help="in the round robin")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    bots = load_bots()
    parts = {
        "random": lambda: against_random(bots, options.games, options.seed),
        "field": lambda: round_robin(bots, options.games_a_table, options.seed),
        "time": lambda: time_taken(bots, options.seed),
    }
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}; choose among {', '.join(parts)}")
    if missed := [name for name in options.parts or parts if not parts[name]()]:
        sys.exit(f"Target missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
