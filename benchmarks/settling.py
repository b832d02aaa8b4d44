"""How often is `--settle` wrong, and how many games does it take?

    OPENBLAS_NUM_THREADS=1 python benchmarks/settling.py

The stopping rule and its looks are the arena's. Only the adding up of games is done in numpy, for
speed. A run is wrong if it puts a bot above a stronger one without calling a tie, or calls a tie
between bots that are further apart than the margin.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import permutations
from math import comb

import numpy as np
from class_field import SEATS, Field, class_field
from tabulate import tabulate

from arena.ratings.certainty import judge
from arena.ratings.lineups import ONE
from arena.ratings.standings import Standing
from arena.schedule import declaration, schedule_of
from arena.schedule.designs.covering import covering
from arena.schedule.stage import Stage


def equal_field(seed: int, bots: int) -> Field:
    """The hardest case: any order that is called certain is wrong."""
    orders = np.array(list(permutations(range(1, SEATS + 1))))
    return Field(bots, np.broadcast_to(orders, (comb(bots, SEATS), *orders.shape)))


def settle(field: Field, stage: Stage, rng: np.random.Generator) -> tuple[int, bool, bool]:
    """The games played, whether it settled, and whether it was then wrong."""
    schedule, bots = schedule_of(stage), field.bots
    planned = declaration.Field([""] * bots, range(2, 6))
    stage, design = schedule.checked(stage, planned), np.array(covering(bots, SEATS))
    keys = field.tables @ bots ** np.arange(SEATS)[::-1]
    counts = np.zeros(field.scores.shape[:2])
    for wave in schedule.waves(stage, planned):
        dealt = np.sort(rng.random((len(wave), bots)).argsort(axis=1)[:, design], axis=2)
        tables = np.searchsorted(keys, dealt @ bots ** np.arange(SEATS)[::-1]).ravel()
        np.add.at(counts, (tables, rng.integers(counts.shape[1], size=len(tables))), 1)
        lines, moments, met = add_up(field, counts)
        sure = judge(lines, moments, met, None, stage.settle, stage.margin)
        if sure.settled:
            break
    true = field.strengths[[line.player for line in lines]]
    tied = {(first, other) for first, *others in sure.ties for other in others}
    wrong = any(
        abs(true[one] - true[other]) > stage.margin
        if (one, other) in tied
        else true[one] <= true[other] + 1e-9
        for one in range(stage.settle)
        for other in range(one + 1, bots)
    )
    return int(counts.sum()), sure.settled, sure.settled and wrong


def add_up(field: Field, counts: np.ndarray):
    """What `arena.ratings.lineups.Sums(float)` would make of the games drawn so far."""
    seen = counts.any(axis=1)
    tables, counts, margins = field.tables[seen], counts[seen, :, None], field.scores[seen] - 0.5
    games = counts.sum(axis=1).repeat(SEATS, axis=1)
    first, squares = (counts * margins).sum(axis=1), (counts * margins**2).sum(axis=1)
    second, once = first**2 / games, np.ones(games.shape)
    fractions = (games, first, second, games**2, games, squares - second)
    terms = (games, once, SEATS * once, *(ONE * each for each in fractions))
    sums = np.array([np.bincount(tables.ravel(), each.ravel()) for each in terms]).T.round()
    met = np.zeros((field.bots, field.bots))
    for one, other in permutations(range(SEATS), 2):
        np.add.at(met, (tables[:, one], tables[:, other]), games[:, 0])
    scores = 0.5 + sums[:, 4] / sums[:, 3]
    lines = [Standing(b, scores[b], 0, 0, 0, b + 1, "") for b in (-scores).argsort().tolist()]
    return lines, dict(enumerate(sums.astype(int).tolist())), met


def row(name: str, make: Callable[[int], Field], fields: int, runs: int, **settings) -> list:
    rng, stage = np.random.default_rng(0), Stage(schedule="round-robin", **settings)
    results = [settle(make(seed), stage, rng) for seed in range(fields) for _ in range(runs)]
    games, settled, wrong = np.array(results).T
    flags = f"--settle {stage.settle} --margin {stage.margin}"
    return [name, flags, len(results), np.median(games), settled.mean(), wrong.mean()]


if __name__ == "__main__":
    small, large = cache(partial(class_field, bots=8, stock=100)), cache(class_field)
    rows = [
        row("8 bots of a class", small, 50, 4, settle=1, margin=0.02),
        row("8 bots of a class", small, 50, 4, settle=3, margin=0.02),
        row("24 bots of a class", large, 10, 10, settle=3, margin=0.02),
        row("24 bots of a class", large, 10, 10, settle=3, margin=0.05),
        row("4 equal bots", partial(equal_field, bots=4), 1, 400, settle=3, margin=0.02),
        row("24 equal bots", cache(partial(equal_field, bots=24)), 1, 100, settle=3, margin=0.05),
    ]
    headers = ("field", "flags", "runs", "median games", "settled", "wrong")
    print(tabulate(rows, headers, "github", ("", "", "", ",.0f", ".0%", ".1%")))
