"""A bot leaves one tournament, or all games to come. Its games still count for its rivals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlmodel import Session

from arena.errors import InputError
from arena.store import bots, runs
from arena.store.rulings.kind import Bar, Names, Ruling
from arena.store.schema import RulingRow


@dataclass(frozen=True, kw_only=True)
class Withdrawal(Ruling):
    kind = "withdrawal"

    keeps: Sequence[int] = ()
    """The ids of the tournaments that had finished, in which it keeps its rank."""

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

    def undo(self, session: Session, names: Names) -> None:
        """A tournament that had finished may since have played on without it."""
        made_at = session.get_one(RulingRow, self.number).made_at
        own = {key for key, each in bots.by_id(session).items() if each.bot_id == self.bot_id}
        for run in (runs.get(session, key) for key in self.keeps):
            if not run.finished_at or run.finished_at >= made_at:
                runs.set_absent(session, run.id, own, True)

    def bar(self, run_id: int | None) -> Bar | None:
        if self.run_id not in (None, run_id):
            return None
        return Bar("withdrawn", self.number, ranked=run_id in self.keeps)

    def bears_on(self, run_id: int, entered: Collection[int]) -> bool:
        return super().bears_on(run_id, entered) and run_id not in self.keeps

    def notes(self, session: Session) -> list[str]:
        return [
            f"It keeps its rank in {runs.get(session, key).name}, which has finished. To change "
            "that, add --tournament."
            for key in self.keeps
        ]
