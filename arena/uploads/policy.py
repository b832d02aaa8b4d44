"""What a team may upload and ask for, how often, and until when."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import NamedTuple

from sqlmodel import Session

from arena.errors import BrokenBot
from arena.store import challenges, teams, uploads
from arena.store.bots import BotVersion
from arena.store.eligibility import Eligibility
from arena.store.schema import Team
from arena.text import counted

MOST_RETIRED = 10
LONGEST_NOTE = 200
GAMES_A_CHALLENGE = 20
_HOUR = timedelta(hours=1)


class Refusal(NamedTuple):
    code: str
    """`closed`, `invalid` or `too_often`."""
    message: str
    retry_seconds: int | None = None


class Policy(NamedTuple):
    most_bytes: int = 8 << 20
    an_hour: int = 20
    bots_a_team: int = 3
    deadline: datetime | None = None
    closed: str | None = None
    """Why this server takes no uploads at all."""
    challenges_an_hour: int = 0
    """The unrated games that a team may ask for. Only a ladder plays them."""

    def why_closed(self, session: Session, team: Team | None = None) -> str | None:
        deadline = Eligibility(session, self.deadline).missed_deadline(team, datetime.now(UTC))
        if deadline and not self.closed:
            return f"Entries closed at {deadline.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
        return self.closed

    def refusal(self, session: Session, team: Team) -> Refusal | None:
        """Why `team` cannot upload at this moment."""
        if reason := self.why_closed(session, team):
            return Refusal("closed", reason)
        times = uploads.times_since(session, team.id, datetime.now(UTC) - _HOUR)
        if not (wait := _wait(times, self.an_hour - 1)):
            return None
        return Refusal(
            "too_often",
            f"A team may make {counted(self.an_hour, 'upload')} an hour. Try again in "
            f"{counted(ceil(wait / 60), 'minute')}; `arena check` tests a bot meanwhile.",
            wait,
        )

    def challenges_left(self, session: Session, team: Team) -> int:
        return max(0, self.challenges_an_hour - len(_challenged_at(session, team)))

    def challenge_refusal(self, session: Session, team: Team, games: int) -> Refusal | None:
        """Why `team` cannot ask for so many games at this moment."""
        most = self.challenges_an_hour
        if not most:
            return Refusal("closed", "This server plays no challenges. Try `arena match`.")
        limit = f"A team may ask for {counted(most, 'game')} an hour"
        if games > most:
            return Refusal("invalid", f"{limit}. Ask for fewer.")
        if wait := _wait(_challenged_at(session, team), most - games):
            left, minutes = self.challenges_left(session, team), counted(ceil(wait / 60), "minute")
            return Refusal(
                "too_often", f"{limit}, and yours has {left} left. Try again in {minutes}.", wait
            )
        if challenges.count_waiting(session, team.id) + games > most:
            return Refusal("too_often", f"{limit}, and yours still wait to be played. Try later.")
        return None

    def check_room(self, session: Session, team: Team, bot_id: int | None) -> None:
        """Raise BrokenBot if this bot, or a new one, would be one too many that play for `team`."""
        eligibility = Eligibility(session)
        playing = {bot.id: bot.name for bot in eligibility.playing_for(team)}
        would_join = bot_id not in playing and eligibility.by_name(bot_id).plays
        if would_join and len(playing) >= self.bots_a_team:
            raise BrokenBot(
                f"A team may have {counted(self.bots_a_team, 'bot')}, and yours has "
                f"{', '.join(playing.values())}. Retire one first, or upload under its name."
            )

    def set_retired(self, session: Session, team: Team, bot: BotVersion, retired: bool) -> None:
        """Raises BrokenBot if `team` would have too many bots that play, or too many retired."""
        others = [each for each in teams.bots_of(session, team) if each.id != bot.bot_id]
        if not retired:
            self.check_room(session, team, bot.bot_id)
        elif sum(each.retired for each in others) >= MOST_RETIRED:
            raise BrokenBot(
                f"A team may have {MOST_RETIRED} retired bots, so {bot.player.name} has to stay. "
                "Replace it with a new version instead."
            )
        teams.set_retired(session, bot.bot_id, retired)


def _challenged_at(session: Session, team: Team) -> list[datetime]:
    return challenges.times_since(session, team.id, datetime.now(UTC) - _HOUR)


def _wait(times: Sequence[datetime], most: int) -> int:
    """The seconds until at most `most` of these ascending times lie within the last hour."""
    if len(times) <= most:
        return 0
    return max(1, ceil((times[-most - 1] + _HOUR - datetime.now(UTC)).total_seconds()))
