"""The settings of one stage of a tournament, as an event file gives them and a run stores them."""

from math import ceil
from typing import Annotated, Self

from pydantic import Field

from arena.game import SEATS
from arena.rulesets import USUAL_TABLE
from arena.tomlfile import Section

MOST_ROUNDS = 10_000
MOST_GAMES = 1_000_000
MARGIN = 0.02
LEAST_MARGIN, MOST_MARGIN = 0.001, 0.5
LEAST_POINTS_MARGIN, MOST_POINTS_MARGIN = 0.000001, 1_000_000_000
SETTLING_GAMES = 100_000


class Stage(Section):
    schedule: str = "swiss"
    table_size: Annotated[int, Field(ge=SEATS[0], le=SEATS[-1])] = USUAL_TABLE
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] | None = None
    games: Annotated[int, Field(ge=1, le=MOST_GAMES)] = 1
    """At each table."""
    exhaustive: bool = False
    challenger: str | None = None
    top: Annotated[int, Field(ge=2)] | None = None
    """Only this many, the best of the stage before, play this one."""
    settle: Annotated[int, Field(ge=1, le=MOST_GAMES)] | None = None
    """Play until so many places are settled."""
    margin: float | None = None
    """In score, or in points where those rank. So its range depends on the game."""
    max_games: Annotated[int, Field(ge=1, le=MOST_GAMES)] | None = None
    reference: list[str] = Field(default_factory=list)
    """Bots that play in this stage without being ranked."""
    same_deals: bool = False
    """Each deal is played once in every rotation of its table's seats."""

    @property
    def deals(self) -> int:
        """At each table."""
        return ceil(self.games / self.table_size) if self.same_deals else self.games

    def rotations(self, seats: int) -> int:
        """How often a table of so many plays each deal."""
        return seats if self.same_deals else 1

    def games_at(self, seats: int) -> int:
        return self.deals * self.rotations(seats)

    @property
    def has_size(self) -> bool:
        return "table_size" in self.model_fields_set

    def seated(self, size: int) -> Self:
        """With tables of `size`, unless it gives one itself."""
        return self if self.has_size else self.model_copy(update={"table_size": size})
