"""A team gets a deadline of its own. Of several in force, the last one made counts."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from arena.store.rulings.kind import Names, Ruling


@dataclass(frozen=True, kw_only=True)
class TeamDeadline(Ruling):
    kind = "deadline"

    deadline: str

    def describe(self, session: Session, names: Names) -> str:
        return f"The deadline of team {names.team} is {self.deadline}."

    def team_deadline(self) -> datetime:
        return datetime.fromisoformat(self.deadline)
