"""A team gets a deadline of its own. Of several in force, the last one made counts."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from arena.store import bots
from arena.store.rulings.kind import Names, Ruling
from arena.store.schema import Bot, RulingRow, Version
from arena.text import listed


@dataclass(frozen=True, kw_only=True)
class TeamDeadline(Ruling):
    kind = "deadline"

    deadline: str

    def describe(self, session: Session, names: Names) -> str:
        return f"The deadline of team {names.team} is {self.deadline}."

    def team_deadline(self) -> datetime:
        return datetime.fromisoformat(self.deadline)

    def notes_on_undo(self, session: Session) -> list[str]:
        since = Version.submitted_at >= session.get_one(RulingRow, self.number).made_at
        if not (stored := bots.versions(session, Bot.team_id == self.team_id, since)):
            return []
        return [
            f"What came in under this deadline stays: {listed(v.player.label for v in stored)}. "
            "To keep it from playing, withdraw the bot, or submit its earlier files again."
        ]
