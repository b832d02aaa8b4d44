"""A bot, in all its versions, leaves the pairings, the standings and the ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlmodel import Session

from arena.store.rulings.kind import Bar, Names, Ruling


@dataclass(frozen=True, kw_only=True)
class Disqualification(Ruling):
    kind = "disqualification"
    changes_ratings = True

    private_reason: str = ""

    def describe(self, session: Session, names: Names) -> str:
        return f"{names.bot} is disqualified."

    def checked(self, session: Session, names: Names, in_force: Sequence[Self]) -> Self:
        """To disqualify a bot again only changes the reason."""
        earlier = (each.number for each in in_force if each.bot_id == self.bot_id)
        return replace(self, number=next(earlier, 0))

    def bar(self, run_id: int | None) -> Bar:
        return Bar("disqualified", self.number, counts=False)
