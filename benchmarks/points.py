"""Where points rank, do the intervals hold, and how often are a race and `arena compare` wrong?

    OPENBLAS_NUM_THREADS=1 python benchmarks/points.py [--only PART]

The tables, the sums, the looks and the stopping rules are the arena's. Kuhn poker is OpenSpiel's,
and the prisoner's dilemma is the one in dilemma.py. Their bots play in this process. The other
games are simulated. Every true mean is known exactly. It takes about six minutes.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, permutations
from math import exp
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from dilemma import STRATEGIES, Dilemma
from tabulate import tabulate

from arena.game import Chance
from arena.plugins import Plugin
from arena.ratings.certainty import Certainty, Points, judge_points
from arena.ratings.lineups import ONE, Sums
from arena.ratings.points import PointSums, in_units
from arena.ratings.racing import Rivals
from arena.ratings.results import Result
from arena.ratings.sequential import PointsComparison
from arena.ratings.shares import MeanPoints
from arena.ratings.standings import Standing
from arena.rulesets import Play, make_ruleset
from arena.schedule import schedule_of
from arena.schedule.declaration import AtStake, Field, History
from arena.schedule.stage import Stage
from arena.schedule.tables import Table, rotated


class Bots(NamedTuple):
    count: int
    seats: int
    floor: float
    play: Callable[[Table, Random], Sequence[float]]
    expected: Callable[[Table], Sequence[float]]
    """Both give points by seat."""

    def strengths(self) -> list[float]:
        return [self.against(bot, set(range(self.count)) - {bot}) for bot in range(self.count)]

    def against(self, bot: int, rivals: set[int]) -> float:
        lineups = combinations(rivals, self.seats - 1)
        tables = (table for others in lineups for table in permutations((bot, *others)))
        return fmean(self.expected(table)[table.index(bot)] for table in tables)


EQUILIBRIUM = {"2pb": 1, "1pb": 1 / 3, "2p": 1, "2b": 1, "1b": 1 / 3, "0p": 1 / 3}
"""In Kuhn poker, the chance of a bet by card and by the moves so far. The rest are 0."""
POKER_BOTS = (
    lambda seen: EQUILIBRIUM.get(seen, 0),
    lambda seen: 1,
    lambda seen: 0.5,
    lambda seen: float(seen[0] == "2"),
    lambda seen: float(seen[0] != "0"),
    lambda seen: 0,
)


def kuhn(bots: Sequence[Callable[[str], float]] = POKER_BOTS) -> Bots:
    rules = make_ruleset(Plugin("openspiel:kuhn_poker"))

    def endings(table: Table, draws: tuple, moves: tuple, chance: float) -> Iterator[tuple]:
        play = Play(rules, 2, Chance(draws=draws))
        for move in moves:
            play.step(move)
        if play.state.over:
            yield play.points(), chance
            return
        seat = len(moves) % 2
        bets = bots[table[seat]](play.view(seat)["information_state"])
        for action, share in zip(play.choices()[seat], (1 - bets, bets), strict=True):
            move = [action if each == seat else None for each in range(2)]
            yield from endings(table, draws, (*moves, move), chance * share)

    @cache
    def hands(table: Table) -> tuple:
        """Every way in which a hand can go: the points, and the chances."""
        deals = ((first, second) for first in range(3) for second in range(2))
        return tuple(
            zip(*(e for deal in deals for e in endings(table, deal, (), 1 / 6)), strict=True)
        )

    def expected(table: Table) -> Sequence[float]:
        return np.average(hands(table)[0], axis=0, weights=hands(table)[1])

    return Bots(len(bots), 2, -2, lambda table, rng: rng.choices(*hands(table))[0], expected)


def dilemma() -> Bots:
    """No bot has any luck."""
    bots = list(STRATEGIES.values())

    @cache
    def expected(table: Table) -> Sequence[float]:
        state = Dilemma().start(2, Dilemma.defaults, Chance())
        while not state.over:
            state.step([bots[bot](**state.view(seat)) for seat, bot in enumerate(table)])
        return state.points()

    return Bots(len(bots), 2, 0, lambda table, _: expected(table), expected)


def simulated(means: Sequence[float], seats: int, *lucks: Callable[[Random], float]) -> Bots:
    """A bot's points are its mean times a luck whose mean is 1. The bots take `lucks` in turn."""

    def play(table: Table, rng: Random) -> list[float]:
        return [means[bot] * lucks[bot % len(lucks)](rng) for bot in table]

    return Bots(len(means), seats, 0, play, lambda table: [means[bot] for bot in table])


def bell(rng: Random) -> float:
    return rng.gauss(1, 0.2)


def lognormal(rng: Random) -> float:
    return rng.lognormvariate(0, 1.5) / exp(1.5**2 / 2)


def pareto(rng: Random) -> float:
    """Its variance is infinite."""
    return rng.paretovariate(1.5) / 3


def jackpot(games: int) -> Callable[[Random], float]:
    """All its points come in one of so many games."""
    return lambda rng: games * (rng.random() < 1 / games)


def steady(_: Random) -> float:
    return 1


class Held(NamedTuple):
    games: int
    lines: list[Standing]
    sure: Certainty


def hold(bots: Bots, stage: Stage, rng: Random) -> Held:
    """One stage, as `TournamentState.ranked` would judge it. Scores play no part."""
    schedule, everyone = schedule_of(stage), range(bots.count)
    sums, points, faced, byes = Sums(float), PointSums(), Counter(), Counter()
    contenders, games = frozenset(everyone), 0

    def means() -> list[float | None]:
        own = {part.player: each for part, each in points.parts.items() if part.kind == "all"}
        return [own[bot].mean if bot in own else None for bot in everyone]

    def met() -> np.ndarray:
        rows = [[sums.pairs[min(a, b), max(a, b)][0] for b in everyone] for a in everyone]
        return np.array(rows) // ONE

    def look() -> Held:
        lines = [Standing(b, 0.5, 0, 0, 0, 0, b + 1, "", mean) for b, mean in enumerate(means())]
        lines = [line for line in lines if str(line.player) not in stage.reference]
        lines.sort(key=lambda line: -(line.points or 0))
        by_rival = {(b, int(key)): v for (k, b, key), v in points.parts.items() if k == "rival"}
        grid = np.array([[faced[a, b] for b in everyone] for a in everyone])
        rivals = Rivals(grid, 0 * grid) if schedule.has_contenders else None
        lineups = schedule.possible_lineups(stage, field) if stage.reference else None
        evidence = lines, sums.moments, met(), lineups, stage.settle, stage.margin, rivals
        sure = judge_points(*evidence, Points(bots.floor, points.spreads, by_rival))
        return Held(games, lines, sure)

    def play(table: Table, seed: int) -> Result:
        fillers = set(table) - contenders if schedule.has_contenders else None
        faced.update(pair for pair in permutations(table, 2) if pair[0] in contenders)
        scored = tuple(map(in_units, bots.play(table, Random(seed) if stage.same_deals else rng)))
        return Result(table, (1,) * len(table), fillers, (seed,), scored)

    field = Field(
        [str(bot) for bot in everyone],
        range(bots.seats, bots.seats + 1),
        [None] * bots.count,
        history=lambda: History([m or 0 for m in means()], met(), [byes[b] for b in everyone]),
        at_stake=lambda: AtStake(contenders, stage.max_games - games),
    )
    stage = schedule.checked(stage.seated(bots.seats), field)
    for wave in schedule.waves(stage, field):
        for number in wave:
            pairing = schedule.pair(stage, field._replace(round=number), rng.getrandbits(50))
            byes.update(pairing.byes)
            results, each = [], stage.rotations(bots.seats)
            for table in pairing.tables:
                seeds = [rng.getrandbits(50) for _ in range(stage.deals)]
                turns = range(stage.games_at(bots.seats))
                results += [play(tuple(rotated(table, n + 1)), seeds[n // each]) for n in turns]
            games += len(results)
            sums.add(results)
            points.add(results)
        if stage.settle:
            held = look()
            contenders = frozenset(held.lines[place].player for place in held.sure.contenders)
            if not contenders or games >= stage.max_games:
                break
    return look()


def coverage(true: Sequence[float], runs: Sequence[Held]) -> np.ndarray:
    """For each bot, the share of runs in which its interval holds."""
    held = np.zeros(len(runs[0].lines))
    for run in runs:
        for line, (low, high) in zip(run.lines, run.sure.points, strict=True):
            held[line.player] += low - 1e-6 <= true[line.player] <= high + 1e-6
    return held / len(runs)


def alone(bots: Bots, games: int, rng: Random) -> bool:
    """Whether the interval of `arena score` holds for the first bot, against the rest."""
    mean = MeanPoints(bots.floor)
    for seat, rivals in _sparring(bots, range(1, bots.count), games, rng):
        mean.add([bots.play((*rivals[:seat], 0, *rivals[seat:]), rng)[seat]])
    _, low, high = mean.figures(0)
    return low - 1e-6 <= bots.against(0, set(range(1, bots.count))) <= high + 1e-6


def _sparring(bots: Bots, rivals: range, games: int, rng: Random) -> Iterator[tuple[int, list]]:
    return ((game % bots.seats, rng.sample(rivals, bots.seats - 1)) for game in range(games))


def intervals(runs: int = 200) -> list[dict[str, str]]:
    means = [10, 11, 12, 13, 14, 15]
    fields = {
        "Kuhn poker, 6 bots": kuhn(),
        "prisoner's dilemma, 8 bots": dilemma(),
        "bell curve, 6 bots at 4 seats": simulated(means, 4, bell),
        "lognormal, 6 bots": simulated(means, 2, lognormal),
        "Pareto, 6 bots": simulated(means, 2, pareto),
        "1 bot of 6 has a jackpot in 50 games": simulated(means, 2, jackpot(50), *[bell] * 5),
    }
    stages = {
        "Swiss": Stage(),
        "gauntlet": Stage(schedule="gauntlet", challenger="0", games=10),
        "1 cycle": Stage(schedule="round-robin"),
        "40 games a table": Stage(schedule="round-robin", games=40),
        "the same, same deals": Stage(schedule="round-robin", games=40, same_deals=True),
    }
    rows, rng = [], Random(0)
    for name, bots in fields.items():
        rows.append(row := {"game": name})
        for title, stage in stages.items():
            row[title] = _held(bots.strengths(), [hold(bots, stage, rng) for _ in range(runs)])
        rivals = range(bots.count - 3, bots.count)
        stage = Stage(schedule="benchmark", reference=[*map(str, rivals)])
        true = [bots.against(bot, set(rivals)) for bot in range(rivals.start)]
        row["benchmark"] = _held(true, [hold(bots, stage, rng) for _ in range(runs)])
        for games in 20, 200:
            row[f"score, {games}"] = f"{fmean(alone(bots, games, rng) for _ in range(500)):.1%}"
    return rows


def _held(true: Sequence[float], runs: Sequence[Held]) -> str:
    held = coverage(true, runs)
    return f"{held.mean():.1%} ({held.min():.0%})"


def race(
    bots: Bots, margin: float, runs: int, places: int = 1, schedule: str = "race"
) -> dict[str, float]:
    stage = Stage(schedule=schedule, settle=places, margin=margin, max_games=20_000)
    rng, true = Random(0), bots.strengths()
    held, wrong, falsely_clear = [hold(bots, stage, rng) for _ in range(runs)], [], []
    for run in held:
        order = [true[line.player] for line in run.lines]
        is_broken = any(max(order[at + 1 :]) - order[at] > margin for at in range(places))
        wrong.append(run.sure.settled and is_broken)
        falsely_clear.append(not run.sure.level and order[0] <= max(order[1:]) + 1e-9)
    return {
        "median games": median(run.games for run in held),
        "settled": fmean(run.sure.settled for run in held),
        "promise broken": fmean(wrong),
        "falsely clear": fmean(falsely_clear),
        "intervals hold": coverage(true, held).mean(),
    }


def races() -> list[dict[str, str]]:
    """After the first two fields, the leader is just over the margin ahead, or all are equal."""
    poker = kuhn(POKER_BOTS[:2])
    cases = {
        "Kuhn poker, 6 bots": (kuhn(), 0.2, 50),
        "prisoner's dilemma, 8 bots, 3 places": (dilemma(), 2, 10, 3),
        "Kuhn poker, equilibrium and always betting": (poker, 0.222, 200),
        "Kuhn poker, 2 equal bots": (kuhn(POKER_BOTS[:1] * 2), 0.3, 200),
        "the same, as a round robin": (kuhn(POKER_BOTS[:1] * 2), 0.3, 100, 1, "round-robin"),
        "bell curve, 6 bots at 4 seats": (simulated([10.501, *[10] * 5], 4, bell), 0.5, 100),
        "lognormal, 4 bots": (simulated([14.01, 10, 10, 10], 2, lognormal), 4, 100),
        "Pareto, 4 bots": (simulated([14.01, 10, 10, 10], 2, pareto), 4, 100),
        "lognormal against steady, equal": (simulated([10, 10], 2, lognormal, steady), 4, 200),
    }
    for games in 20, 100:
        bots = simulated([14.01, 10], 2, jackpot(games), steady)
        cases[f"a jackpot in {games} games against steady"] = (bots, 4, 100)
    return [
        {"game": name, "margin": str(case[1]), "runs": str(case[2])} | _shown(race(*case))
        for name, case in cases.items()
    ]


def compare(bots: Bots, runs: int, most_pairs: int = 2000) -> dict[str, float]:
    """The first two bots against the rest. Here the games of a pair do not share their luck."""
    rng, rivals, found = Random(0), range(2, bots.count), []
    true = bots.against(0, set(rivals)) - bots.against(1, set(rivals))
    for _ in range(runs):
        test, pairs = PointsComparison(bots.floor), 0
        for seat, others in _sparring(bots, rivals, most_pairs, rng):
            tables = ((*others[:seat], bot, *others[seat:]) for bot in (0, 1))
            test.add(*(bots.play(table, rng)[seat] for table in tables))
            pairs += 1
            if test.decided:
                break
        end = test.conclusion()
        found.append((pairs, end.outcome != "no difference found", end.low <= true <= end.high))
    pairs, called, held = zip(*found, strict=True)
    shares = {"called different": fmean(called), "interval holds": fmean(held)}
    return {"true difference": true, "median pairs": median(pairs)} | shares


def comparisons(runs: int = 200) -> list[dict[str, str]]:
    best, bettor, coin, *_, passer = POKER_BOTS
    equal = partial(simulated, [10, 10, 10], 2)
    cases = {
        "Kuhn poker, equal": kuhn([best, best, bettor, coin]),
        "Kuhn poker, equilibrium and always passing": kuhn([best, passer, bettor, coin]),
        "prisoner's dilemma, tit for tat and always defecting": dilemma(),
        "lognormal, equal": equal(lognormal),
        "lognormal against steady": equal(lognormal, steady),
        "Pareto against steady": equal(pareto, steady),
        "a jackpot in 20 games against steady": equal(jackpot(20), steady),
        "a jackpot in 100 games against steady": equal(jackpot(100), steady),
    }
    return [{"game": name} | _shown(compare(bots, runs)) for name, bots in cases.items()]


def _shown(figures: dict[str, float]) -> dict[str, str]:
    formats = {"median games": ",.0f", "median pairs": ",.0f", "true difference": "z.3g"}
    return {key: format(value, formats.get(key, ".1%")) for key, value in figures.items()}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (intervals, races, comparisons)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        print(tabulate(parts[name](), "keys", "github", disable_numparse=True), flush=True)
