"""Cycles in which every pair meets: so many, or as many as it takes to settle the first places."""

from collections.abc import Iterator
from itertools import combinations
from math import ceil, comb

from arena.errors import InputError
from arena.schedule.declaration import Field, Schedule
from arena.schedule.designs.covering import covering
from arena.schedule.draws import Draws
from arena.schedule.stage import MARGIN, SETTLING_GAMES, Stage
from arena.schedule.tables import Pairing, Table

_MOST_TABLES = 500_000  # In one round, whose schedule is held in memory.
_GAMES_A_LOOK = 30  # For each bot, at least.
_GROWTH = 0.1  # So a stage plays at most this much more than it needed to.


class RoundRobin(Schedule):
    name = "round-robin"
    keys = ("exhaustive", "settle", "margin", "max_games")
    seatings = 200  # With few tables, some groupings of a cycle cannot be seated evenly.

    def checked(self, stage: Stage, field: Field) -> Stage:
        filled = super().checked(stage, field)
        check_cycle(stage, field)
        if stage.settle:
            cycle = self.tables_a_round(stage, field) * stage.games
            return with_target(stage, field, cycle, "One cycle")
        if stage.margin or stage.max_games:
            raise InputError("--margin and --max-games go with --settle K. Add it, or drop them.")
        return filled

    def tables_a_round(self, stage: Stage, field: Field) -> int:
        bots, size = len(field.names), stage.table_size
        return comb(bots, size) if stage.exhaustive else len(covering(bots, size))

    def roughly_tables_each(self, stage: Stage, field: Field) -> float:
        if stage.exhaustive or stage.settle:
            return self.tables_each(stage, field)
        # Finding the cycle itself can take seconds.
        return (stage.rounds or 1) * ceil((len(field.names) - 1) / (stage.table_size - 1))

    def most_rounds(self, stage: Stage, field: Field) -> int:
        if not stage.max_games:
            return super().most_rounds(stage, field)
        return stage.max_games // (self.tables_a_round(stage, field) * stage.games)

    def waves(self, stage: Stage, field: Field) -> Iterator[range]:
        if not stage.settle:
            yield from super().waves(stage, field)
            return
        first, most = 0, self.most_rounds(stage, field)
        least = ceil(_GAMES_A_LOOK * most / (self.tables_each(stage, field) * stage.deals))
        while first < most:
            yield range(first, first := min(first + max(least, int(first * _GROWTH)), most))

    def pair(self, stage: Stage, field: Field, seed: int) -> Pairing:
        bots = len(field.names)
        size = min(stage.table_size, bots)
        if not stage.exhaustive:
            return Pairing(round_robin(bots, size, seed), [])
        tables: list[Table] = list(combinations(range(bots), size))
        if stage.settle:  # Or a bot would keep its seat, and the seat's edge would pass for skill.
            draws = Draws(seed)
            tables = [tuple(draws.shuffled(table)) for table in tables]
        return Pairing(tables, [])


def check_cycle(stage: Stage, field: Field) -> None:
    bots, size = len(field.names), stage.table_size
    tables = comb(bots, size) if stage.exhaustive else comb(bots, 2) // comb(size, 2)
    if tables > _MOST_TABLES:
        raise InputError(
            f"A cycle would have more than {_MOST_TABLES:,} tables. Use a smaller field or a "
            f"Swiss{', or leave out --exhaustive' if stage.exhaustive else ''}."
        )


def with_target(stage: Stage, field: Field, fewest: int, what: str) -> Stage:
    """A stage that has --settle, with its defaults. It cannot play fewer games than `what` has."""
    most, bots = stage.max_games or max(SETTLING_GAMES, fewest), len(field.names)
    if stage.rounds:
        raise InputError("--settle decides the number of rounds. Bound it with --max-games.")
    if (stage.settle or 0) > bots:
        raise InputError(f"--settle {stage.settle} asks for more places than the {bots} bots.")
    if field.by_points and not stage.margin:
        raise InputError(
            "This game is ranked by points, so --settle needs --margin: the gap in mean points "
            "that is too small to matter. `arena match BOT BOT --games 100` shows usual points."
        )
    if most < fewest:
        raise InputError(f"{what} is {fewest:,} games. Raise --max-games to that or more.")
    return stage.model_copy(update={"margin": stage.margin or MARGIN, "max_games": most})


def round_robin(bots: int, table_size: int, seed: int) -> list[Table]:
    """One cycle in which every pair meets, and bots' table counts differ by at most one.

    The seed deals the bots into one fixed design, so another seed gives new groupings.
    """
    draws = Draws(seed)
    dealt = draws.shuffled(range(bots))
    return [
        tuple(dealt[place] for place in draws.shuffled(table))
        for table in draws.shuffled(covering(bots, table_size))
    ]
