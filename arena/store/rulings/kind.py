"""What a kind of ruling declares. Each kind is one file, and is listed in `KINDS`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, NamedTuple, Self

from sqlmodel import Session


class Bar(NamedTuple):
    """One reason why a bot may not play, and what else it loses."""

    reason: str
    """A word that follows `is`, such as `withdrawn`."""
    ruling: int | None = None
    ranked: bool = False
    counts: bool = True
    """Whether its games still count, for it and for its rivals."""


class Names(NamedTuple):
    """Those of what a ruling is about, as the reader may see them."""

    bot: str | None
    team: str | None
    tournament: str | None


@dataclass(frozen=True, kw_only=True)
class Ruling(ABC):
    """A decision of the organiser. The fields that a kind adds are stored as JSON.

    Most kinds change nothing when they are made or undone: `Eligibility` asks those in force.
    """

    kind: ClassVar[str]

    number: int = 0
    """0 until it is made."""
    bot_id: int | None = None
    team_id: int | None = None
    run_id: int | None = None

    @property
    def bot_ids(self) -> Sequence[int]:
        """Of all the bots that it is about."""
        return [self.bot_id] if self.bot_id else []

    @property
    def changes_ratings(self) -> bool:
        """Whether they must be made again from the games, which can take minutes."""
        return False

    @property
    def changes_seats(self) -> bool:
        """Whether it does, in its tournament, which must then not be running."""
        return False

    @abstractmethod
    def describe(self, session: Session, names: Names) -> str:
        """A sentence for the public."""

    def checked(self, session: Session, names: Names, in_force: Sequence[Self]) -> Self:
        """The ruling to store, given the others of its kind. Raises InputError to refuse it.

        Like `undo`, it runs inside the transaction, so nothing can change in between.
        """
        return self

    def apply(self, session: Session) -> None:
        """Change what is stored. By now it has its number."""
        return

    def undo(self, session: Session, names: Names) -> None:
        """Put back what is stored. Raises InputError if that is no longer possible."""
        return

    def bar(self, run_id: int | None) -> Bar | None:
        """What it takes from its bot in that tournament, or with None everywhere else."""
        return None

    def team_deadline(self) -> datetime | None:
        return None

    def bears_on(self, run_id: int, entered: Collection[int]) -> bool:
        """Whether it concerns a tournament with these bot ids."""
        return run_id == self.run_id or (
            self.run_id is None and any(each in entered for each in self.bot_ids)
        )

    def notes(self, session: Session) -> list[str]:
        """What the organiser might expect it to change, but it does not."""
        return []

    def notes_on_undo(self, session: Session) -> list[str]:
        """What the organiser might expect to go with it, but stays."""
        return []
