"""How good the schedules are and how long they take: python benchmarks/schedules.py

Checks every round robin of 20 to 100 bots, which takes a few minutes. Times are CPU time.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations, product
from math import comb, inf, log
from random import Random
from statistics import mean, stdev
from time import process_time

from ratings import ELO, fit, show, wrong_pairs

from arena.ratings.results import Result
from arena.ratings.standings import Tally
from arena.schedule import Contender, Round, Table, ladder_tables, round_robin, swiss_round
from arena.schedule.covering import schonheim
from arena.sioux.cards import places_of

Chooser = Callable[[list[Contender], int, int, int], list[Table]]

LADDER_FIGURES = ("least share", "most", "the loser's", "newcomer's games", "% of pairs wrong")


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


def finish(table: Table, elos: list[float], chance: Random) -> tuple[int, ...]:
    """Places at a table, drawn so that each pair has Elo's odds."""
    return tuple(places_of([elos[bot] - ELO * log(chance.expovariate(1)) for bot in table]))


def swiss(bots: int, size: int, rounds: int, seed: int, squad: int = 1) -> tuple[int, float]:
    """The repeat meetings in a simulated Swiss, and the seconds to pair its slowest round."""
    chance = Random(seed)
    elos = [chance.gauss(0, 200) for _ in range(bots)]
    teams = [bot // squad for bot in range(bots)]
    tally = Tally(range(bots))
    played: list[Round] = []
    slowest = 0.0
    for _ in range(rounds):
        scores = [tally.score(bot) for bot in range(bots)]
        start = process_time()
        played.append(swiss_round(scores, played, size, teams, chance.getrandbits(32)))
        slowest = max(slowest, process_time() - start)
        for table in played[-1].tables:
            tally.add(Result(table, finish(table, elos, chance)))
    met = meetings(table for past in played for table in past.tables)
    return met.total() - len(met), slowest


def report_swiss(bots: int, size: int, rounds: int, runs: int, squad: int = 1) -> None:
    outcomes = [swiss(bots, size, rounds, seed, squad) for seed in range(runs)]
    repeats, seconds = zip(*outcomes, strict=True)
    print(
        f"Swiss, {size} seats, {bots} bots in teams of {squad}, {rounds} rounds × {runs}: "
        f"{sum(repeats)} repeats, slowest round {max(seconds):.2f} s"
    )


def by_lot(field: list[Contender], size: int, count: int, seed: int) -> list[Table]:
    chance = Random(seed)
    return [tuple(chance.sample(range(len(field)), size)) for _ in range(count)]


def ladder(choose: Chooser, seed: int, bots: int = 40, batches: int = 100) -> list[float]:
    """The LADDER_FIGURES of one run. Bot 0 always loses, and the last joins near the end."""
    chance = Random(seed)
    elos = [-inf, *(chance.gauss(0, 300) for _ in range(bots - 1))]
    field = [Contender(1500, 350, 0, 0, None)] * bots
    results: list[Result] = []
    for batch in range(batches):
        present = field if batch >= batches - 10 else field[:-1]
        for table in choose(present, 4, 20, chance.getrandbits(32)):
            results.append(Result(table, finish(table, elos, chance)))
        games = Counter(bot for result in results for bot in result.players)
        found = fit(results)
        for bot, elo, error in zip(found.players, found.elo, found.error, strict=True):
            field[bot] = Contender(elo, error, games[bot], games[bot], None)
    usual = mean(contender.games for contender in field[:-1])
    shares = [contender.games / usual for contender in field[:-1]]
    truth = dict(enumerate(elos))
    wrong = wrong_pairs({bot: field[bot].elo for bot in range(1, bots)}, truth)
    return [min(shares), max(shares), shares[0], field[-1].games, 100 * wrong]


def report_ladder(runs: int = 30) -> None:
    rows = []
    for name, choose in ("ladder", ladder_tables), ("random tables", by_lot):
        figures = zip(*(ladder(choose, seed) for seed in range(runs)), strict=True)
        rows.append([name, *(f"{mean(f):.2f} ± {stdev(f) / runs**0.5:.2f}" for f in figures)])
    show(rows, "40 bots, 2,000 games", *LADDER_FIGURES)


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
