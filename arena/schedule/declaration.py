"""What a schedule declares. Each is one file, and is listed in `SCHEDULES`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from math import ceil, comb
from typing import ClassVar, NamedTuple, NoReturn

from arena.errors import InputError
from arena.records import Slot
from arena.schedule.stage import Stage
from arena.schedule.tables import Pairing


class History(NamedTuple):
    """The stage so far, by bot."""

    scores: Sequence[float]
    """Means, of points where those rank."""
    met: Sequence[Sequence[int]]
    """At how many tables each pair has sat together."""
    byes: Sequence[int]


class AtStake(NamedTuple):
    contenders: frozenset[int]
    """The bots that have a part in a place that is still open."""
    room: int | None
    """How many more tables the stage may have."""


def _no_results() -> NoReturn:
    raise AssertionError("a plan cannot depend on results")


class Field(NamedTuple):
    """The bots of a stage, its references included. `teams` to `at_stake` are only for `pair`."""

    names: Sequence[str]
    seats: range
    """The sizes of table that the game allows."""
    teams: Sequence[int | None] = ()
    round: int = 0
    """How many rounds of the stage come before this one."""
    history: Callable[[], History] = _no_results
    """It is whole only for a schedule that waits for results."""
    at_stake: Callable[[], AtStake] = _no_results
    """Only for a schedule that has contenders."""
    by_points: bool = False
    """Whether points rank. It is set only while a plan is checked and described."""


class Schedule(ABC):
    """The first two methods are all that a schedule must have."""

    name: ClassVar[str]
    keys: ClassVar[tuple[str, ...]] = ()
    """The keys of a stage that not all take. Giving one chooses the first schedule that does."""
    waits_for_results: ClassVar[bool] = False
    """Whether a round can be paired only when the one before has been played."""
    has_contenders: ClassVar[bool] = False
    """Whether a round's games count only for the bots whose places are open."""
    seatings: ClassVar[int] = 1
    """Where seats differ, how many pairings of a round to try for even turns. With 0, the seats
    stay as `pair` gives them."""

    @abstractmethod
    def tables_a_round(self, stage: Stage, field: Field) -> int: ...

    @abstractmethod
    def pair(self, stage: Stage, field: Field, seed: int) -> Pairing:
        """One round. Disqualifications may have left fewer bots than a table seats."""

    def checked(self, stage: Stage, field: Field) -> Stage:
        """`stage` with its defaults filled in. Raises InputError if it cannot be played."""
        bots, size = len(field.names), stage.table_size
        if bots < size:
            smaller = f", or use --table-size {bots}" if bots in field.seats else ""
            raise InputError(
                f"Tables of {size} need at least {size} bots, and the field has {bots}. Add bots "
                f"(`arena bots` lists some){smaller}."
            )
        return stage.model_copy(
            update={"rounds": stage.rounds or self.default_rounds(stage, field)}
        )

    def default_rounds(self, stage: Stage, field: Field) -> int:
        return 1

    def most_rounds(self, stage: Stage, field: Field) -> int:
        return stage.rounds or 1

    def most_games(self, stage: Stage, field: Field) -> int:
        return self.most_rounds(stage, field) * self.tables_a_round(stage, field) * stage.games

    def waves(self, stage: Stage, field: Field) -> Iterator[range]:
        """The rounds, from 0, in groups. Each group waits for the results of all before it."""
        rounds = self.most_rounds(stage, field)
        step = 1 if self.waits_for_results else rounds
        return (range(first, first + step) for first in range(0, rounds, step))

    def tables_each(self, stage: Stage, field: Field) -> float:
        """At how many tables a usual bot sits in the whole stage."""
        tables = self.most_rounds(stage, field) * self.tables_a_round(stage, field)
        return tables * stage.table_size / len(field.names)

    def roughly_tables_each(self, stage: Stage, field: Field) -> float:
        """The same, for every reading of the standings, so it must be quick."""
        return self.tables_each(stage, field)

    def seated(self, stage: Stage, field: Field) -> int:
        """About how often a bot is seated in one round."""
        return ceil(self.roughly_tables_each(stage, field) / self.most_rounds(stage, field))

    def possible_lineups(self, stage: Stage, field: Field) -> int:
        """With how many different sets of rivals a bot's strength is defined."""
        return comb(len(field.names) - 1, stage.table_size - 1)

    def caution(self, stage: Stage, field: Field) -> str | None:
        """Why the bots will meet too few different opponents in this stage, if they will."""
        enough = min(self.possible_lineups(stage, field), 200) / 2
        if stage.deals > 2 and self.roughly_tables_each(stage, field) < enough:
            return f"Each table plays {stage.games:,} games, all against the same opponents."
        return None

    def seed_slot(self, slot: Slot) -> Slot:
        """The place in the schedule from which a game's seed is derived."""
        return slot
