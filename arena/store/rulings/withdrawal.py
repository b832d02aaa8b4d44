"""A bot leaves one tournament, or all games to come. Its games still count for its rivals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlmodel import Session

from arena.errors import InputError
from arena.store import runs
from arena.store.rulings.kind import Bar, Names, Ruling
from arena.store.schema import Bot


@dataclass(frozen=True, kw_only=True)
class Withdrawal(Ruling):
    kind = "withdrawal"

    keeps: Sequence[int] = ()
    """The ids of the tournaments that had finished. It keeps its rank in them, and so plays if
    they are opened again: a rival could otherwise pass it without meeting it."""

    def describe(self, session: Session, names: Names) -> str:
        where = f" from {names.tournament}" if self.run_id else ""
        return f"{names.bot} has withdrawn{where}."

    def checked(self, session: Session, names: Names, in_force: Sequence[Self]) -> Self:
        for other in in_force:
            if (other.bot_id, other.run_id) == (self.bot_id, self.run_id):
                raise InputError(
                    f"{self.describe(session, names)} That is ruling {other.number} already."
                )
        entered = runs.entered_by(session, str(names.bot))
        if self.run_id is None:
            return replace(self, keeps=[run.id for run in entered if run.finished_at])
        if self.run_id not in [run.id for run in entered]:
            raise InputError(f"{names.bot} is not in {names.tournament}. Check both names.")
        return self

    def bar(self, run_id: int | None) -> Bar | None:
        is_spared = self.run_id not in (None, run_id) or run_id in self.keeps
        return None if is_spared else Bar("withdrawn", self.number)

    def bears_on(self, run_id: int, entered: Collection[int]) -> bool:
        return super().bears_on(run_id, entered) and run_id not in self.keeps

    def notes(self, session: Session) -> list[str]:
        entered = (
            [] if self.run_id else runs.entered_by(session, session.get_one(Bot, self.bot_id).name)
        )
        return [
            f"It stays in {run.name}, which has finished. To change that, add --tournament."
            if run.id in self.keeps
            else f"It leaves {run.name}, which is not finished, and has no rank there."
            for run in entered
        ]
