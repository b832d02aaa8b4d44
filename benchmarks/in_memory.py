"""The arena's own schedules, Elo and standings, over results that are held in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from random import Random

import numpy as np

from arena.ratings import fitted
from arena.ratings.certainty import Certainty, judge
from arena.ratings.lineups import ONE, Sums
from arena.ratings.results import Result
from arena.ratings.standings import Standing, Totals, add_up, rank
from arena.schedule import schedule_of
from arena.schedule.declaration import Field, History
from arena.schedule.ladder import Contender, ladder_tables
from arena.schedule.stage import MARGIN, Stage
from arena.schedule.tables import Table

SEATS = range(2, 6)
Play = Callable[[Table], Result]


def fit(results: Iterable[Result]) -> fitted.Fit:
    return fit_sums(Sums().add(results))


def fit_sums(sums: Sums, bots: Mapping[int, int] | None = None) -> fitted.Fit:
    pairs, one_sided = (
        np.array([(*pair, *row) for pair, row in each.items()], int).reshape(-1, 4)
        for each in (sums.pairs, sums.one_sided)
    )
    moments = np.array([(player, *row) for player, row in sorted(sums.moments.items())])
    return fitted.fit(pairs, one_sided, moments, bots)


def totals(results: Iterable[Result]) -> dict[int, Totals]:
    return add_up((result, [False] * len(result.players)) for result in results)


def met(field: Sequence[int], tables: Iterable[Table]) -> list[list[int]]:
    pairs = Counter(pair for table in tables for pair in permutations(table, 2))
    return [[pairs[a, b] * (a != b) for b in field] for a in field]


def standings(field: Sequence[int], results: Sequence[Result]) -> list[Standing]:
    return rank(field, totals(results), met(field, (result.players for result in results)))


def certainty(
    field: Sequence[int], results: Sequence[Result], places: int | None = None
) -> tuple[list[Standing], Certainty]:
    lines, sums = standings(field, results), Sums(float).add(results)
    deals = [[sums.pairs[min(a, b), max(a, b)][0] // ONE for b in field] for a in field]
    return lines, judge(lines, sums.moments, np.array(deals), None, places, MARGIN)


def play_stage(stage: Stage, bots: Sequence[int], play: Play, chance: Random) -> list[Result]:
    schedule, results, tables, byes = schedule_of(stage), [], [], Counter()
    field = Field([str(bot) for bot in bots], SEATS, [None] * len(bots))

    def history() -> History:
        so_far = totals(results)
        scores = [so_far.get(bot, Totals()).mean for bot in bots]
        return History(scores, met(bots, tables), [byes[at] for at in range(len(bots))])

    stage = schedule.checked(stage, field)
    for number in range(stage.rounds):
        now = field._replace(round=number, history=history)
        pairing = schedule.pair(stage, now, chance.getrandbits(50))
        byes.update(pairing.byes)
        for seated in pairing.tables:
            tables.append(table := tuple(bots[at] for at in seated))
            results += [play(table) for _ in range(stage.games)]
    return results


def play_ladder(bots: int, games: int, play: Play, chance: Random, late: int = 0) -> list[Result]:
    """In batches of 50 games. The last bot joins when `late` games are left, if that is not 0."""
    results, played = [], Counter()
    while len(results) < games:
        present = bots - (0 < late < games - len(results))
        field = [Contender(played[bot], played[bot], None) for bot in range(present)]
        for table in ladder_tables(field, 4, 50, chance.getrandbits(50)):
            played.update(table)
            results.append(play(table))
    return results
