"""The one answer to: may this bot play here, is it ranked, and if not, why?

It follows from the rulings in force, the teams' own choices and the deadline. It is never stored,
so the order in which rulings are made and undone cannot matter.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlmodel import Session, col, select

from arena.store import rulings, seasons, teams
from arena.store.bots import BotVersion
from arena.store.connection import sql
from arena.store.rulings.kind import Bar, Ruling
from arena.store.rulings.removal import Removal
from arena.store.schema import Bot, Season, Team, Version

_RETIRED = Bar("retired")


class Answer(NamedTuple):
    bars: list[Bar]
    """The gravest first."""

    @property
    def plays(self) -> bool:
        return not self.bars

    @property
    def ranked(self) -> bool:
        return all(bar.ranked for bar in self.bars)

    @property
    def counts(self) -> bool:
        return all(bar.counts for bar in self.bars)

    @property
    def reasons(self) -> list[str]:
        return [bar.reason for bar in self.bars]

    def why(self, name: str) -> str:
        """Such as `otter is withdrawn by ruling 2, so it does not play.`"""
        reason, ruling, *_ = self.bars[0]
        by = f"ruling {ruling}" if ruling else "its team"
        return f"{name} is {reason} by {by}, so it does not play."


class Eligibility:
    """As things stand when it is made. `deadline` is the contest's."""

    def __init__(self, session: Session, deadline: datetime | None = None) -> None:
        self._session, self._deadline = session, deadline
        self._retired = {key for (key,) in sql(session).execute("SELECT id FROM bot WHERE retired")}
        self._rulings: defaultdict[int | None, list[Ruling]] = defaultdict(list)
        self._deadlines: dict[int | None, datetime] = {}
        self._removals: dict[int | None, Removal] = {}
        self._endings: dict[int, dict[str, Any]] = {}
        for ruling in rulings.in_force(session):
            for bot_id in ruling.bot_ids:
                self._rulings[bot_id].append(ruling)
            if isinstance(ruling, Removal):
                self._removals[ruling.team_id] = ruling
            if own := ruling.team_deadline():
                self._deadlines[ruling.team_id] = own

    def in_general(self, bot_id: int) -> Answer:
        """On the ladder and its leaderboard, under --all, and as a rival or a finalist."""
        bars = self.by_name(bot_id).bars
        return Answer([*bars, _RETIRED] if bot_id in self._retired else bars)

    def by_name(self, bot_id: int | None) -> Answer:
        """When the organiser or its own team asks for this very bot. None is not stored yet."""
        return self.in_tournament(bot_id, None)

    def in_tournament(self, bot_id: int | None, run_id: int | None) -> Answer:
        """In one that it has entered, where its team no longer has a say."""
        bars = filter(None, (ruling.bar(run_id) for ruling in self._rulings.get(bot_id, ())))
        return Answer(sorted(bars, key=lambda bar: bar.counts))

    def on_leaderboard(self, bot_id: int, scope: int) -> Answer:
        """That of a tournament ranks whom its standings do. Leaving costs no rank in the past."""
        if not seasons.is_season(scope):
            own, everywhere = self.in_tournament(bot_id, scope).bars, self.in_general(bot_id).bars
            return Answer([*own, *(b._replace(ranked=True) for b in everywhere if b not in own)])
        if not (ending := self.ending_of(scope)):
            return self.in_general(bot_id)
        since = [_RETIRED._replace(ranked=True)] if bot_id in self._retired else []
        bars = [
            bar._replace(ranked=bar.counts and (bar.ruling or 0) > ending["rulings"])
            for bar in self.by_name(bot_id).bars
        ]
        return Answer([*bars, *([_RETIRED] if bot_id in ending["retired"] else since)])

    def ending_of(self, scope: int) -> dict[str, Any]:
        """`Season.ending`, which is empty unless `scope` is a season that has ended."""
        if scope not in self._endings:
            season = self._session.get(Season, scope)
            self._endings[scope] = season.ending if season else {}
        return self._endings[scope]

    def objection(self, team: Team, table: Iterable[BotVersion]) -> str | None:
        """Why a team cannot have this table in a challenge."""
        for bot in table:
            ask = self.by_name if bot.team == team.name else self.in_general
            if not (answer := ask(bot.bot_id)).plays:
                return answer.why(bot.player.name)
        return None

    def uncounted_versions(self) -> set[int]:
        """The ids of those whose seats are left out of ratings and standings."""
        out = [bot_id for bot_id in self._rulings if not self.by_name(bot_id).counts]
        return set(self._session.exec(select(Version.id).where(col(Version.bot_id).in_(out))))

    def playing_for(self, team: Team) -> list[Bot]:
        """The team's bots that may play: the one that it nominated, then the newest."""
        own = [bot for bot in teams.bots_of(self._session, team) if self.in_general(bot.id).plays]
        return sorted(own, key=lambda bot: bot.id != team.nominee_id)

    def finalist(self, team: Team) -> str | None:
        return next((bot.name for bot in self.playing_for(team)), None)

    def passed_over(self, team: Team) -> str | None:
        """The bot that the team nominated, if that may not play."""
        chosen = (bot for bot in teams.bots_of(self._session, team) if bot.id == team.nominee_id)
        return next((bot.name for bot in chosen if not self.in_general(bot.id).plays), None)

    def against_nominee(self, team: Team) -> str | None:
        """Why the bot that the team nominated is passed over, and for which."""
        if not (team.nominee_id and (name := self.passed_over(team))):
            return None
        why, other = self.in_general(team.nominee_id).why(name), self.finalist(team) or "no bot"
        return f"{why} Until it does, team {team.name} enters {other}."

    def removal_of(self, team: Team | None) -> Removal | None:
        return self._removals.get(team.id) if team else None

    def is_removed(self, team: Team) -> bool:
        return team.id in self._removals

    def against_team(self, name: str) -> str | None:
        """Why the team of this short name gets no token and hands in nothing."""
        team = teams.named(self._session, name)
        if not (team and (removal := self.removal_of(team))):
            return None
        return (
            f"Team {team.name} is removed by ruling {removal.number}. `arena undo` brings it back."
        )

    def own_deadline(self, team: Team) -> datetime | None:
        return self._deadlines.get(team.id)

    def with_time_left(self, moment: datetime) -> list[Team]:
        """The teams whose own deadline is after `moment`."""
        found = (
            teams.get(self._session, key)
            for key, own in self._deadlines.items()
            if key and own > moment
        )
        return [team for team in found if not self.is_removed(team)]

    def missed_deadline(self, team: Team | None, moment: datetime) -> datetime | None:
        """The team's deadline, or else the contest's, if `moment` is after it."""
        deadline = (self.own_deadline(team) if team else None) or self._deadline
        return deadline if deadline and moment > deadline else None
