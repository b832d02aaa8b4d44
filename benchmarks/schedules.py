"""How good the schedules are and how long they take: python benchmarks/schedules.py

Checks every round robin of 20 to 100 bots, which takes a few minutes. Times are CPU time.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import combinations, product
from math import comb, inf, log
from random import Random
from statistics import mean
from time import process_time

from in_memory import SEATS, met, play_ladder, totals
from ratings import ELO, show

from arena.ratings.results import Result
from arena.ratings.standings import Totals
from arena.schedule.declaration import History
from arena.schedule.designs.covering import schonheim
from arena.schedule.round_robin import round_robin
from arena.schedule.swiss import swiss_round
from arena.schedule.tables import Table
from arena.sioux.cards import places_of

LADDER_FIGURES = ("least share", "most", "the loser's", "newcomer's games")


def meetings(tables: Iterable[Table]) -> Counter[tuple[int, int]]:
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def cycle(bots: int, size: int) -> tuple[float, float]:
    """A checked cycle's length as a multiple of the Schönheim bound, and its seconds."""
    start = process_time()
    tables = round_robin(bots, size, seed=0)
    seconds = process_time() - start
    played = Counter(bot for table in tables for bot in table).values()
    assert all(len(set(table)) == size for table in tables), (bots, size)
    assert len(meetings(tables)) == comb(bots, 2), (bots, size)
    assert max(played) - min(played) <= 1, (bots, size)
    return len(tables) / schonheim(bots, size), seconds


def report_round_robin(size: int) -> None:
    fields = range(20, 101)
    ratios, seconds = zip(*(cycle(bots, size) for bots in fields), strict=True)
    print(
        f"round robin, {size} seats, 20 to 100 bots: worst {max(ratios):.3f} × Schönheim "
        f"({fields[ratios.index(max(ratios))]} bots), mean {mean(ratios):.3f}, "
        f"slowest {max(seconds):.1f} s"
    )
    for bots in 200, 1000:
        ratio, taken = cycle(bots, size)
        print(f"round robin, {size} seats, {bots} bots: {ratio:.3f} × Schönheim, {taken:.1f} s")


def finish(table: Table, elos: list[float], chance: Random) -> Result:
    """A game, drawn so that each pair has Elo's odds."""
    form = [elos[bot] - ELO * log(chance.expovariate(1)) for bot in table]
    return Result(table, tuple(places_of(form)))


def swiss(bots: int, size: int, rounds: int, seed: int, squad: int = 1) -> tuple[int, float]:
    """The repeat meetings in a simulated Swiss, and the seconds to pair its slowest round."""
    chance, field = Random(seed), range(bots)
    elos = [chance.gauss(0, 200) for _ in field]
    teams, results, byes, slowest = [bot // squad for bot in field], [], Counter(), 0.0
    for _ in range(rounds):
        so_far, tables = totals(results), [result.players for result in results]
        scores = [so_far.get(bot, Totals()).mean for bot in field]
        history = History(scores, met(field, tables), [byes[bot] for bot in field])
        start = process_time()
        pairing = swiss_round(history, size, SEATS, teams, chance.getrandbits(32))
        slowest = max(slowest, process_time() - start)
        byes.update(pairing.byes)
        results += [finish(table, elos, chance) for table in pairing.tables]
    pairs = meetings(result.players for result in results)
    return pairs.total() - len(pairs), slowest


def report_swiss(bots: int, size: int, rounds: int, runs: int, squad: int = 1) -> None:
    outcomes = [swiss(bots, size, rounds, seed, squad) for seed in range(runs)]
    repeats, seconds = zip(*outcomes, strict=True)
    print(
        f"Swiss, {size} seats, {bots} bots in teams of {squad}, {rounds} rounds × {runs}: "
        f"{sum(repeats)} repeats, slowest round {max(seconds):.2f} s"
    )


def report_ladder(runs: int = 30, bots: int = 40) -> None:
    """Bot 0 always loses, and the last joins for the last 200 of 2,000 games."""
    figures = []
    for chance in map(Random, range(runs)):
        elos = [-inf, *(chance.gauss(0, 300) for _ in range(bots - 1))]
        results = play_ladder(bots, 2000, partial(finish, elos=elos, chance=chance), chance, 200)
        played = Counter(bot for result in results for bot in result.players)
        newcomer = played.pop(bots - 1)
        shares = [games / mean(played.values()) for games in (*played.values(), played[0])]
        figures.append([min(shares), max(shares), shares[-1], newcomer])
    show([[f"{mean(each):.2f}" for each in zip(*figures, strict=True)]], *LADDER_FIGURES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=["round-robin", "swiss", "ladder"])
    only = parser.parse_args().only
    if only in (None, "round-robin"):
        for size in 2, 3, 4, 5:
            report_round_robin(size)
    if only in (None, "swiss"):
        report_swiss(16, 2, rounds=5, runs=300)
        report_swiss(64, 4, rounds=4, runs=100)
        for size, squad in product((2, 3, 4, 5), (1, 5, 200)):
            report_swiss(1000, size, rounds=10, runs=1, squad=squad)
    if only in (None, "ladder"):
        report_ladder()


if __name__ == "__main__":
    main()
