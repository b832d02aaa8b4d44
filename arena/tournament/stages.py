"""A tournament's stages: what each plays, and how many games that comes to."""

from collections.abc import Sequence
from math import ceil, comb, log2
from typing import Annotated, Literal

from pydantic import Field

from arena import schedule as schedules
from arena.errors import InputError, suggest
from arena.text import counted
from arena.tomlfile import Section

Schedule = Literal["swiss", "round-robin", "gauntlet"]
MOST_ROUNDS = 10_000
MOST_GAMES = 1_000_000
_MOST_TABLES = 500_000  # In one round, whose schedule is held in memory.


class Stage(Section):
    schedule: Schedule = "swiss"
    table_size: Annotated[int, Field(ge=2, le=5)] = 4
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] | None = None
    games: Annotated[int, Field(ge=1, le=MOST_GAMES)] = 1
    """At each table."""
    exhaustive: bool = False
    challenger: str | None = None
    top: Annotated[int, Field(ge=2)] | None = None
    """Only this many, the best of the stage before, play this one."""

    def tables_a_round(self, bots: int) -> int:
        if self.schedule == "swiss":
            return len(schedules.swiss_sizes(bots, self.table_size))
        if self.schedule == "gauntlet":
            return ceil((bots - 1) / (self.table_size - 1))
        if self.exhaustive:
            return comb(bots, self.table_size)
        return schedules.round_robin_size(bots, self.table_size)

    def total_games(self, bots: int) -> int:
        return (self.rounds or 1) * self.tables_a_round(bots) * self.games

    def largest_table(self, bots: int) -> int:
        if self.schedule == "swiss":
            return max(schedules.swiss_sizes(bots, self.table_size))
        return self.table_size

    def describe(self, bots: int) -> str:
        rounds, tables = counted(self.rounds or 1, "round"), self.tables_a_round(bots)
        return (
            f"{self.schedule}, {bots} bots, {rounds} of {counted(tables, 'table')}, "
            f"{counted(self.games, 'game')} a table"
        )


def settle(stages: Sequence[Stage], names: Sequence[str]) -> list[tuple[Stage, int]]:
    """Each stage with its defaults filled in, and the size of its field. Raises InputError."""
    settled, bots = [], len(names)
    for number, stage in enumerate(stages, start=1):
        try:
            if stage.top and number == 1:
                raise InputError("'top' picks the best of the stage before. Move it to stage 2.")
            bots = min(bots, stage.top or bots)
            settled.append((_settled(stage, bots, names), bots))
        except InputError as error:
            raise InputError(f"Stage {number}: {error}" if len(stages) > 1 else error) from None
    return settled


def _settled(stage: Stage, bots: int, names: Sequence[str]) -> Stage:
    given, size = stage.model_fields_set, stage.table_size
    schedule = stage.schedule
    if "schedule" not in given and (stage.challenger or stage.exhaustive):
        schedule = "gauntlet" if stage.challenger else "round-robin"
    if bots < size:
        smaller = f", or use --table-size {bots}" if bots >= 2 else ""
        raise InputError(
            f"Tables of {size} need at least {size} bots, and the field has {bots}. Add bots "
            f"(`arena bots` lists some){smaller}."
        )
    if stage.exhaustive and schedule != "round-robin":
        raise InputError("--exhaustive is for a round robin. Use --schedule round-robin.")
    if (schedule == "gauntlet") != bool(stage.challenger):
        raise InputError("--schedule gauntlet and --challenger BOT go together. Give both.")
    if stage.challenger and stage.challenger not in names:
        advice = suggest(stage.challenger, names) or " Add it to the field."
        raise InputError(f"The challenger '{stage.challenger}' is not in the field.{advice}")
    if stage.challenger and bots < len(names):
        raise InputError("A gauntlet cannot follow a cut, which its challenger may not survive.")
    rounds = stage.rounds or (ceil(log2(bots)) + 2 if schedule == "swiss" else 1)
    stage = stage.model_copy(update={"schedule": schedule, "rounds": rounds})
    fewest = comb(bots, 2) // comb(size, 2) if schedule == "round-robin" else 0
    if fewest > _MOST_TABLES or stage.tables_a_round(bots) > _MOST_TABLES:
        raise InputError(
            f"A round would have more than {_MOST_TABLES:,} tables. Use a smaller field, a Swiss, "
            "or a round robin without --exhaustive."
        )
    return stage
