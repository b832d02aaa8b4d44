"""A team leaves with its bots, and no page shows what it called itself or them.

Its games stay, under placeholders. What these replace is kept in the ruling, for an undo.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sqlmodel import Session

from arena.errors import InputError
from arena.store import bots, teams, uploads
from arena.store.rulings.kind import Bar, Names, Ruling
from arena.store.schema import Bot, Team, Version
from arena.submissions.names import unused


@dataclass(frozen=True, kw_only=True)
class Removal(Ruling):
    kind = "removal"

    name: str = ""
    title: str | None = None
    own_bots: Sequence[tuple[int, str, str | None]] = ()
    """Each one's id, name and former name."""
    own_versions: Sequence[tuple[int, str, str]] = ()
    """Each one's id, author and description."""

    @classmethod
    def of(cls, session: Session, team: Team) -> Self:
        versions = bots.of_team(session, team)
        return cls(
            team_id=team.id,
            name=team.name,
            title=team.title,
            own_bots=[(bot.id, bot.name, bot.former_name) for bot in teams.bots_of(session, team)],
            own_versions=[(each.player.id, each.author, each.description) for each in versions],
        )

    @staticmethod
    def is_placeholder(name: str) -> bool:
        return bool(re.fullmatch(r"removed(-\d+)+", name.lower()))

    @property
    def bot_ids(self) -> Sequence[int]:
        return [bot_id for bot_id, _, _ in self.own_bots]

    @property
    def changes_ratings(self) -> bool:
        return bool(self.own_bots)

    def was_called(self, name: str) -> bool:
        return teams.is_called(Team(name=self.name, title=self.title), name)

    def describe(self, session: Session, names: Names) -> str:
        return f"Team {names.team} is removed from the contest."

    def checked(self, session: Session, names: Names, in_force: Sequence[Self]) -> Self:
        for other in (each for each in in_force if each.team_id == self.team_id):
            raise InputError(f"That team has been removed already, by ruling {other.number}.")
        return self.of(session, self._team(session))  # It may have uploaded meanwhile.

    def apply(self, session: Session) -> None:
        team, placeholder = self._team(session), f"removed-{self.number}"
        for waiting in uploads.waiting(session):
            if waiting.team_id == team.id:
                uploads.drop(session, waiting.id)
        team.name = unused(placeholder, lambda name: teams.named(session, name))
        team.title = team.token_hash = None
        for _, name, _ in self.own_bots:
            bots.rename(session, name, unused(placeholder, lambda n: bots.versions_of(session, n)))
        for version_id, _, _ in self.own_versions:
            version = session.get_one(Version, version_id)
            version.author = version.description = ""

    def undo(self, session: Session, names: Names) -> None:
        team = self._team(session)
        try:
            teams.rename(session, team, self.name, None)
        except InputError:
            raise _taken("team", self.name, "rename --team") from None
        team.title = self.title
        for bot_id, name, former_name in self.own_bots:
            bot = session.get_one(Bot, bot_id)
            try:
                bots.rename(session, bot.name, name)
            except InputError:
                raise _taken("bot", name, "rename") from None
            bot.former_name = former_name
        for version_id, author, description in self.own_versions:
            version = session.get_one(Version, version_id)
            version.author, version.description = author, description

    def bar(self, run_id: int | None) -> Bar:
        return Bar("disqualified", self.number, counts=False)

    def notes(self, session: Session) -> list[str]:
        return [f"This takes its name, {self.title or self.name}, off every list."]

    def notes_on_undo(self, session: Session) -> list[str]:
        return [f"The team has no token. `arena team add {self.name}` issues a new one."]

    def _team(self, session: Session) -> Team:
        return session.get_one(Team, self.team_id)


def _taken(kind: str, name: str, command: str) -> InputError:
    return InputError(
        f"Another {kind} has since taken the name '{name}'. First rename it, with "
        f"`arena {command} {name} NEW`."
    )
