"""What a team may upload and ask for, how often, and until when."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from math import ceil
from typing import NamedTuple

from sqlmodel import Session

from arena.contest.settings import ContestSettings
from arena.errors import BrokenBot, InputError
from arena.store import allowances, bots, challenges, teams, trials, uploads
from arena.store.bots import BotVersion
from arena.store.eligibility import Eligibility
from arena.store.schema import Team
from arena.submissions.names import check_name
from arena.text import counted

MOST_RETIRED = 10
LONGEST_NOTE = 200
GAMES_A_CHALLENGE = 20
OPEN_TRIES = 3


class Refusal(NamedTuple):
    code: str
    """As the API's failures have it, such as `closed`."""
    message: str
    retry_seconds: int | None = None


class Policy(NamedTuple):
    """A contest's settings, as one server applies them."""

    contest: ContestSettings
    closed: str | None = None
    """Why this server takes no uploads at all."""
    has_ladder: bool = False

    @property
    def most_bytes(self) -> int:
        return self.contest.upload_mb << 20

    @property
    def too_large(self) -> str:
        most = self.contest.upload_mb
        return f"An upload may have {most} MB. Leave out what the bot does not need."

    @property
    def seconds_to_send(self) -> int:
        return max(300, 10 * self.contest.upload_mb)

    @property
    def challenges_an_hour(self) -> int:
        """Only a ladder plays them."""
        return self.contest.challenges_per_hour if self.has_ladder else 0

    @property
    def tries_an_hour(self) -> int:
        return 0 if self.closed else self.contest.tries_per_hour

    def why_closed(
        self, session: Session, team: Team | None = None, at: datetime | None = None
    ) -> str | None:
        """Now, or `at` an earlier moment."""
        eligibility = Eligibility(session, self.contest.closes_at)
        deadline = eligibility.missed_deadline(team, at or datetime.now(UTC))
        if deadline and not self.closed:
            return f"Entries closed at {deadline.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
        return self.closed

    def refusal(
        self, session: Session, team: Team, begun: datetime | None = None
    ) -> Refusal | None:
        """Why `team` cannot upload now. An upload `begun` before the deadline is in time."""
        if reason := self.why_closed(session, team, begun):
            return Refusal("closed", reason)
        times = allowances.uploads(session, team.id)
        most = self.contest.uploads_per_hour
        if not (wait := hourly_wait(times, most - 1, time.time())):
            return None
        return Refusal(
            "too_often",
            f"A team may make {counted(most, 'upload')} an hour. Try again in "
            f"{counted(ceil(wait / 60), 'minute')}; `arena check` tests a bot meanwhile.",
            wait,
        )

    def challenges_left(self, session: Session, team: Team) -> int:
        return max(0, self.challenges_an_hour - len(allowances.challenges(session, team.id)))

    def challenge_refusal(self, session: Session, team: Team, games: int) -> Refusal | None:
        """Why `team` cannot ask for so many games at this moment."""
        most = self.challenges_an_hour
        if not most:
            return Refusal("closed", "This server plays no challenges. Try `arena match`.")
        limit = f"A team may ask for {counted(most, 'game')} an hour"
        if games > most:
            return Refusal("invalid", f"{limit}. Ask for fewer.")
        if wait := hourly_wait(allowances.challenges(session, team.id), most - games, time.time()):
            left, minutes = self.challenges_left(session, team), counted(ceil(wait / 60), "minute")
            return Refusal(
                "too_often", f"{limit}, and yours has {left} left. Try again in {minutes}.", wait
            )
        if challenges.count_waiting(session, team.id) + games > most:
            return Refusal("too_often", f"{limit}, and yours still wait to be played. Try later.")
        return None

    def tries_left(self, session: Session, team: Team) -> int:
        return max(0, self.tries_an_hour - len(allowances.tries(session, team.id)))

    def try_refusal(self, session: Session, team: Team) -> Refusal | None:
        """Why `team` cannot try a draft at this moment."""
        if reason := self.why_closed(session, team):
            return Refusal("closed", reason)
        if not (most := self.tries_an_hour):
            return Refusal(
                "closed", "This contest has no tries. An upload is checked all the same."
            )
        if wait := hourly_wait(allowances.tries(session, team.id), most - 1, time.time()):
            minutes = counted(ceil(wait / 60), "minute")
            said = f"A team may try {counted(most, 'game')} an hour. Try again in {minutes}."
            return Refusal("too_often", said, wait)
        if trials.count_open(session, team.id) >= OPEN_TRIES:
            return Refusal("too_often", f"Your team has {OPEN_TRIES} tries waiting. Let one end.")
        return None

    def check_room(self, session: Session, team: Team, bot_id: int | None) -> None:
        """Raise BrokenBot if this bot, or a new one, would be one too many that play for `team`."""
        eligibility = Eligibility(session)
        playing = {bot.id: bot.name for bot in eligibility.playing_for(team)}
        would_join = bot_id not in playing and eligibility.by_name(bot_id).plays
        if would_join and len(playing) >= (most := self.contest.bots_per_team):
            raise BrokenBot(
                f"A team may have {counted(most, 'bot')}, and yours has "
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


def name_refusal(session: Session, team: Team, name: str, is_new: bool) -> Refusal | None:
    """Why `team` cannot upload under this name. To say so at once costs it no upload."""
    try:
        check_name(name)
    except InputError as error:
        return Refusal("invalid", str(error))
    if owner := bots.other_owner(session, team, name):
        advice = f"Give your bot another, such as '{bots.name_for(session, team)}'."
        return Refusal("taken", f"The name '{name}' belongs to {owner}. {advice}")
    if is_new and (
        bots.own_name(session, team, name) or uploads.is_awaited(session, team.id, name)
    ):
        advice = "Hand this in as a new version of it, or give it another name."
        return Refusal("taken", f"Your team has already uploaded a bot '{name}'. {advice}")
    return None


def hourly_wait(times: Sequence[float], most: int, now: float) -> int:
    """The seconds until at most `most` of these ascending times lie within the last hour."""
    if len(times) <= most:
        return 0
    return max(1, ceil(times[-most - 1] + allowances.HOUR.total_seconds() - now))
