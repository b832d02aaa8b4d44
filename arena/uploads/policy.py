"""What a team may upload, how often, and until when."""

from datetime import UTC, datetime, timedelta
from math import ceil
from typing import NamedTuple

from sqlmodel import Session

from arena.errors import BrokenBot
from arena.store import teams, uploads
from arena.store.schema import Team
from arena.text import counted

_HOUR = timedelta(hours=1)


class Refusal(NamedTuple):
    code: str
    """`closed` or `too_often`."""
    message: str
    retry_seconds: int | None = None


class Policy(NamedTuple):
    most_bytes: int = 8 << 20
    an_hour: int = 20
    bots_a_team: int = 3
    deadline: datetime | None = None
    closed: str | None = None
    """Why this server takes no uploads at all."""

    def why_closed(self) -> str | None:
        if not self.closed and self.deadline and datetime.now(UTC) >= self.deadline:
            return f"Entries closed at {self.deadline.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
        return self.closed

    def refusal(self, session: Session, team: Team) -> Refusal | None:
        """Why `team` cannot upload at this moment."""
        if reason := self.why_closed():
            return Refusal("closed", reason)
        now = datetime.now(UTC)
        times = uploads.times_since(session, team.id, now - _HOUR)
        if len(times) < self.an_hour:
            return None
        wait = ceil((times[-self.an_hour] + _HOUR - now).total_seconds())
        return Refusal(
            "too_often",
            f"A team may make {counted(self.an_hour, 'upload')} an hour. Try again in "
            f"{counted(ceil(wait / 60), 'minute')}; `arena check` tests a bot meanwhile.",
            wait,
        )

    def check_room(self, session: Session, team: Team, name: str) -> None:
        """Raise BrokenBot if a bot called `name` would be one too many for `team`."""
        own = [bot.name for bot in teams.bots_of(session, team)]
        if len(own) >= self.bots_a_team and name.lower() not in map(str.lower, own):
            raise BrokenBot(
                f"A team may have {counted(self.bots_a_team, 'bot')}, and yours has "
                f"{', '.join(own)}. Upload this as a new version, under a name that you have."
            )
