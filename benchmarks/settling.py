"""How many games does `--settle` take, in a race and in a round robin, and how often is it wrong?

    OPENBLAS_NUM_THREADS=1 python benchmarks/settling.py [--only PART]

The tables, the looks and the stopping rule are the arena's. Only the adding up of games is done in
numpy, for speed. It takes about 50 minutes.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import permutations
from random import Random
from statistics import NormalDist
from typing import NamedTuple, Protocol

import numpy as np
from class_field import Field, LiveField, as_elo, class_field
from in_memory import certainty, fit, play_stage
from tabulate import tabulate

from arena.ratings.certainty import Certainty, judge
from arena.ratings.lineups import ONE
from arena.ratings.racing import A_CLASS, EQUALS, Rivals, likely_games
from arena.ratings.results import PARTS, Result
from arena.ratings.standings import Standing
from arena.schedule import declaration, schedule_of
from arena.schedule.stage import MARGIN, Stage


class Bots(Protocol):
    strengths: np.ndarray

    def scores_at(self, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray: ...


class Coins:
    """Bots whose results are all luck, but for the leaders, who are `leads` ahead in strength."""

    def __init__(self, bots: int, leads: Sequence[float] = ()) -> None:
        wanted, self._skills = np.pad(leads, (0, bots - len(leads))), np.zeros(bots)
        for _ in range(100):
            self.measure_against(0)
            self._skills += 1.5 * (wanted - self.strengths + self.strengths[-1])

    def measure_against(self, first: int) -> None:
        """From now on, `strengths` are against the bots from `first` on, and hold for those."""
        rivals = self._skills[first:]
        beats = np.vectorize(NormalDist(0, 2**0.5).cdf)(self._skills[:, None] - rivals)
        self.strengths = (beats.sum(axis=1) - 0.5) / (len(rivals) - 1)

    def scores_at(self, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(self._skills[tables]).argsort().argsort() / (tables.shape[1] - 1)

    def play(self, table: tuple[int, ...], rng: np.random.Generator) -> Result:
        return Result(table, tuple((-rng.normal(self._skills[list(table)])).tolist()))


class Reduced:
    """A field with its strongest first. `strengths` are against those who stay, and for those."""

    def __init__(self, field: Field, leavers: int) -> None:
        self._field, self._bots = field, (-field.strengths).argsort()
        stays = ~np.isin(field.tables, self._bots[:leavers]).any(axis=1)
        seated, scores = field.tables[stays].ravel(), field.scores[stays].mean(axis=1).ravel()
        sums, tables = (np.bincount(seated, each, field.bots) for each in (scores, None))
        self.strengths = (sums / tables.clip(min=1))[self._bots]

    def scores_at(self, tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        seated = self._bots[tables]
        scores = self._field.scores_at(np.sort(seated), rng)
        return np.take_along_axis(scores, seated.argsort().argsort(), axis=1)


class Run(NamedTuple):
    """Arrays are by game and by bot at its table, in ascending order."""

    tables: np.ndarray
    scores: np.ndarray
    counts: np.ndarray
    order: list[int]
    sure: Certainty


def settle(field: Bots, stage: Stage, rng: np.random.Generator, leavers: int = 0) -> Run:
    """The first `leavers` bots withdraw from a race once it is settled, and it is resumed."""
    schedule, bots = schedule_of(stage), len(field.strengths)
    planned, gone = declaration.Field([""] * bots, range(2, 6)), 0
    stage, contenders, played = schedule.checked(stage, planned), [*range(bots)], []

    def look() -> tuple[list[int], Certainty]:
        lines, moments, met, rivals = add_up(bots, tables, scores, counts, schedule.has_contenders)
        lines = [line for line in lines if line.player >= gone]
        raced = rivals if schedule.has_contenders else None
        sure = judge(lines, moments, met, None, stage.settle, stage.margin, raced)
        return [line.player for line in lines], sure

    for wave in schedule.waves(stage, planned):
        room = stage.max_games - sum(len(each[0]) for each in played)
        at_stake = partial(declaration.AtStake, frozenset(bot - gone for bot in contenders), room)
        present = planned._replace(names=planned.names[gone:], at_stake=at_stake)
        rounds = (present._replace(round=number) for number in wave)
        drawn = [schedule.pair(stage, now, int(rng.integers(2**50))).tables for now in rounds]
        new = np.sort(np.concatenate(drawn)) + gone
        played.append((new, field.scores_at(new, rng), np.isin(new, contenders)))
        tables, scores, counts = map(np.concatenate, zip(*played, strict=True))
        order, sure = look()
        if not sure.contenders and gone < leavers:
            gone = leavers
            order, sure = look()
        if schedule.has_contenders:
            contenders = [order[place] for place in sure.contenders]
        if not sure.contenders or len(new) == room:
            break
    return Run(tables, scores, counts, order, sure)


def add_up(bots: int, tables: np.ndarray, scores: np.ndarray, counts: np.ndarray, is_race: bool):
    """What `arena.store.sums` would make of these games. Each `counts` for some of its bots."""
    seats = tables.shape[1]
    keys = np.arange(len(tables)) if is_race else tables @ bots ** np.arange(seats)
    _, one_of, sitting, games = np.unique(keys, True, True, True)
    first, squares = (
        np.array([np.bincount(sitting, own) for own in ((scores - 0.5) ** power).T]).T
        for power in (1, 2)
    )
    games, own = games[:, None].repeat(seats, axis=1), counts[one_of]
    second, once = first**2 / games, np.ones(games.shape)
    fractions = (games, first, second, games**2, games, squares - second)
    terms = (games, once, seats * once, *(ONE * each for each in fractions))
    sums = np.array([np.bincount(tables[one_of][own], each[own], bots) for each in terms]).T.round()
    grids = np.zeros((3, bots * bots))
    for one, other in permutations(range(seats), 2):
        pairs, counted = bots * tables[:, one] + tables[:, other], counts[:, one]
        weights = (counted & counts[:, other], counted, counted * scores[:, one] * PARTS)
        grids += [np.bincount(pairs, each, bots * bots) for each in weights]
    met, *rivals = grids.round().astype(int).reshape(3, bots, bots)
    means = 0.5 + sums[:, 4] / sums[:, 3]
    lines = [Standing(b, means[b], 0, 0, 0, 0, b + 1, "") for b in (-means).argsort().tolist()]
    return lines, dict(enumerate(sums.astype(int).tolist())), met, Rivals(*rivals)


def is_wrong(field: Bots, stage: Stage, run: Run) -> bool:
    """Whether it is settled, and has broken its schedule's promise."""
    true = field.strengths[run.order]
    pairs = [(one, other) for one in range(stage.settle) for other in range(one + 1, len(true))]
    if stage.schedule == "race":
        return run.sure.settled and any(true[b] - true[a] > stage.margin for a, b in pairs)
    tied = {(first, other) for first, *others in run.sure.ties for other in others}
    return run.sure.settled and any(
        abs(true[a] - true[b]) > stage.margin if (a, b) in tied else true[a] <= true[b] + 1e-9
        for a, b in pairs
    )


def is_falsely_clear(field: Bots, run: Run) -> bool:
    true = field.strengths[run.order]
    return not run.sure.level and true[0] <= true[1:].max() + 1e-9


def intervals_held(field: Bots, run: Run) -> np.ndarray:
    """For score, Elo and rank, by bot from the strongest down."""
    true, places = field.strengths, (1 - run.scores).tolist()
    fillers = (tuple(each[~own].tolist()) for each, own in zip(run.tables, run.counts, strict=True))
    found = fit(map(Result, map(tuple, run.tables.tolist()), places, fillers))
    scores, ranks = (np.array(each)[np.argsort(run.order)].T for each in run.sure[:2])
    truths = true, as_elo(true), 1 + (true > true[:, None]).sum(axis=1)
    ends = zip(truths, (scores, (found.low, found.high), ranks), strict=True)
    return np.array([(low <= t) & (t <= high) for t, (low, high) in ends])[:, (-true).argsort()]


def measure(
    make: Callable[[int], Bots], fields: int, runs: int, intervals: bool = False, **settings
) -> dict[str, str]:
    rng, stage = np.random.default_rng(0), Stage(**{"schedule": "race", "settle": 3} | settings)
    figures, held = [], []
    for field in map(make, range(fields)):
        for run in (settle(field, stage, rng) for _ in range(runs)):
            faults = is_wrong(field, stage, run), is_falsely_clear(field, run)
            figures.append((len(run.tables), run.sure.settled, *faults))
            held += [intervals_held(field, run)] if intervals else []
    games, settled, wrong, falsely_clear = np.array(figures).T
    row = {
        "bots": f"{len(field.strengths)} at {stage.table_size} seats",
        "flags": f"{stage.schedule} --settle {stage.settle} --margin {stage.margin}",
        "runs": str(len(games)),
        "median games": f"{np.median(games):,.0f}",
        "settled": f"{settled.mean():.0%}",
        "wrong": f"{wrong.mean():.1%}",
        "falsely clear": f"{falsely_clear.mean():.1%}",
    }
    if stage.schedule == "race":
        like = A_CLASS if intervals else EQUALS
        likely = likely_games(
            len(field.strengths), stage.table_size, stage.settle, stage.margin, like
        )
        row["dry run"] = f"{likely:,}"
    for what, own in zip(
        ("score", "Elo", "rank"), np.mean(held, axis=0) if held else (), strict=False
    ):
        parts = (own[:3], *np.array_split(own[3:], 3))  # The podium, and each third of the rest.
        row[f"{what} holds"] = f"{own.mean():.1%} (worst part {min(map(np.mean, parts)):.1%})"
    return row


def cost() -> list[dict[str, str]]:
    small, usual, large = (
        cache(partial(class_field, bots=8, stock=100)),
        cache(class_field),
        cache(LiveField),
    )
    robin = {"schedule": "round-robin", "max_games": 1_000_000}
    return [
        measure(small, 20, 10, True, margin=0.05),
        measure(usual, 20, 10, True, margin=0.05),
        measure(usual, 20, 3, True, margin=0.02),
        measure(large, 5, 4, True, margin=0.05),
        measure(small, 20, 2, margin=0.05, **robin),
        measure(usual, 20, 1, margin=0.05, **robin),
        measure(usual, 5, 1, margin=0.02, **robin),
        measure(large, 2, 1, margin=0.05, **robin),
    ]


def hardest() -> list[dict[str, str]]:
    """The leaders are just over the margin ahead: all alike, or each of the next. Or none is."""
    rows = []
    for bots, seats, places, margin, runs in (
        (2, 2, 1, 0.02, 1000),
        (4, 4, 3, 0.05, 500),
        (8, 2, 3, 0.05, 300),
        (8, 4, 1, 0.05, 300),
        (24, 4, 3, 0.05, 300),
        (24, 2, 8, 0.1, 300),
        (100, 4, 3, 0.05, 200),
    ):
        kinds = {"alike": [1] * places, "in steps": [*range(places, 0, -1)], "none": []}
        for name in kinds if places > 1 else ("alike", "none"):
            field = Coins(bots, [1.001 * margin * step for step in kinds[name]])
            flags = {"table_size": seats, "settle": places, "margin": margin}
            rows.append({"leaders": name} | measure([field].__getitem__, 1, runs, **flags))
    return rows


def withdrawals() -> list[dict[str, str]]:
    """The strongest leave a settled race: of close bots that are all luck, and of Sioux bots."""
    found = {}
    for bots, leads, leavers, margin in (
        (6, (0.42, 0.33, 0.06, 0.06, 0.06), 2, 0.1),
        (7, (0.4, 0.3, 0.09, 0.09), 2, 0.1),
        (12, (0.3, 0.05, 0.05), 1, 0.05),
        (24, (0.3, 0.05, 0.05, 0.05), 1, 0.05),
    ):
        field = Coins(bots, leads)
        field.measure_against(leavers)
        found["luck", bots, leavers, margin] = resumed([field], leavers, margin, 300)
    for bots, stock, cases in (
        (6, 400, {1: 0.05, 2: 0.1}),
        (8, 100, {1: 0.05, 3: 0.1, 4: 0.05}),
        (24, 4, {1: 0.05, 3: 0.05}),
    ):
        whole = [class_field(seed, bots, stock) for seed in range(20)]
        for leavers, margin in cases.items():
            fields = [Reduced(field, leavers) for field in whole]
            found["Sioux", bots, leavers, margin] = resumed(fields, leavers, margin, 15)
    return [
        dict(zip(("kind", "bots", "leave", "margin"), map(str, case), strict=True))
        | {key: f"{share:.1%}" for key, share in shares.items()}
        for case, shares in found.items()
    ]


def resumed(fields: Sequence[Bots], leavers: int, margin: float, runs: int) -> dict[str, float]:
    stage = Stage(schedule="race", settle=3, margin=margin)
    rng, wrong, held = np.random.default_rng(0), [], []
    for field in fields:
        for run in (settle(field, stage, rng, leavers) for _ in range(runs)):
            (low, high), true = np.array(run.sure.scores).T, field.strengths[run.order]
            wrong.append(is_wrong(field, stage, run))
            held.append((low <= true) & (true <= high))
    return {"wrong": np.mean(wrong), "score holds": np.mean(held)}


def round_robin() -> list[dict[str, str]]:
    """Among equal bots, any order that is called certain is wrong."""
    return [
        measure([Coins(4)].__getitem__, 1, 100, schedule="round-robin", margin=0.02),
        measure([Coins(24)].__getitem__, 1, 50, schedule="round-robin", margin=0.05),
    ]


def verdicts() -> list[dict[str, str]]:
    """Of fixed plans: among equals, and with a leader just over the margin ahead."""
    rows, rng, chance = [], np.random.default_rng(0), Random(0)
    for bots, settings, runs in (
        (2, {"table_size": 2, "games": 6}, 2000),
        (2, {"table_size": 2, "games": 10_000}, 200),
        (4, {"games": 15}, 2000),
        (4, {"games": 5000}, 200),
        (8, {"table_size": 2, "rounds": 2}, 1000),
        (24, {"rounds": 20}, 300),
    ):
        stage, wrong = Stage(schedule="round-robin", **settings), []
        for field in Coins(bots), Coins(bots, [1.001 * MARGIN]):
            play = partial(field.play, rng=rng)
            played = (play_stage(stage, range(bots), play, chance) for _ in range(runs))
            judged = (certainty(range(bots), results) for results in played)
            wrong.append(np.mean([is_misjudged(field, *each) for each in judged]))
        figures = {"wrong among equals": f"{wrong[0]:.1%}", "with a leader": f"{wrong[1]:.1%}"}
        rows.append({"bots": str(bots), "round robin": str(settings), "runs": str(runs)} | figures)
    return rows


def is_misjudged(field: Bots, lines: Sequence[Standing], sure: Certainty) -> bool:
    leader, *rivals = field.strengths[[line.player for line in lines]]
    if not sure.level:
        return leader <= max(rivals) + 1e-9
    return 0 not in sure.open_places and max(rivals) - leader > MARGIN


if __name__ == "__main__":
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (cost, hardest, withdrawals, round_robin, verdicts)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        print(tabulate(parts[name](), "keys", "github", disable_numparse=True), flush=True)
