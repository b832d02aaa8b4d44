"""The stored contest as the pages and the API read it, with the costly reports shared."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Protocol, TypeVar

from sqlmodel import Session

from arena.contest.settings import ContestSettings
from arena.errors import InputError
from arena.game import SEATS
from arena.ratings.methods import DEFAULT_METHOD
from arena.records import GameRecord, Player
from arena.reports import careers, listings, rulings
from arena.reports.leaderboard import leaderboard
from arena.reports.models import (
    Bot,
    Curve,
    Leaderboard,
    Rating,
    Ruling,
    Standing,
    Standings,
    Tournament,
)
from arena.reports.progress import Progress, progress
from arena.reports.standings import standings, summary
from arena.reports.titles import bot_titles
from arena.store import bots, games, runs, search, seasons, teams
from arena.store.bots import BotVersion
from arena.store.contest import edits
from arena.store.database import Database
from arena.store.held_game import plugin_of
from arena.store.schema import Run
from arena.text import one_line

T = TypeVar("T")
Row = dict[str, Any]


class Missing(InputError):
    """There is no such page or thing. The message may be published."""


class Recall(Protocol):
    def __call__(self, key: Hashable, make: Callable[[Session], T], lasting: bool = False) -> T:
        """What `make` gives, or gave not long ago. Nobody may change it.

        It is `lasting` if further games do not change it.
        """


class Contest:
    """Good for one request, or for one writing of the static site."""

    def __init__(
        self, database: Database, session: Session, recall: Recall, settings: ContestSettings
    ) -> None:
        """`settings` have their defaults filled in."""
        self.database, self.session, self.settings = database, session, settings
        self._recall = recall

    @cached_property
    def is_stored(self) -> bool:
        return bool(edits(self.session))

    @cached_property
    def season(self) -> int:
        """The current one."""
        return seasons.current(self.session)

    def scope(self, tournament: str | None, season: str | None) -> int:
        if tournament is not None:
            return self.tournament(tournament).id
        found = self.season if season is None else seasons.named(self.session, season)
        if found is None:
            raise Missing(f"There is no season '{one_line(str(season))[:60]}'.")
        return found

    def changed_rules(self) -> dict[str, tuple[Any, Any]]:
        return self.settings.ruleset(plugin_of(self.session)).changed()

    def leaderboard(
        self, scope: int | None = None, method: str = DEFAULT_METHOD, all_versions: bool = False
    ) -> Leaderboard:
        """By default of the current season."""
        scope = self.season if scope is None else scope
        key = ("leaderboard", scope, method, all_versions)
        return self._recall(key, lambda s: leaderboard(s, scope, method, all_versions))

    def progress(self) -> dict[int, Progress]:
        """By version id."""
        return self._recall("progress", progress)

    def bot_rows(self) -> list[Bot]:
        return self._recall("bot rows", lambda s: listings.bot_rows(s, unplayed=False))

    def marks(self) -> Row:
        """What parts.html needs to print a name or a ruling."""
        ruled = self.rulings()

        def gather(session: Session) -> Row:
            rows = listings.bot_rows(session, unplayed=False)
            left = {r.bot: "withdrawn" if r.withdrawn else "retired" for r in rows if r.retired}
            return {
                "bot_titles": bot_titles(session),
                "team_titles": teams.titles(session),
                "tournament_titles": {r.name: r.title or r.name for r in runs.tournaments(session)},
                "disqualified": {row.bot for row in rows if row.disqualified},
                "absent": {row.bot: "paused" for row in rows if row.paused} | left,
                "wordings": rulings.wordings(session),
                "replacements": rulings.replacements_by_game(ruled),
            }

        return self._recall("marks", gather, lasting=True)

    def rulings(self) -> list[Ruling]:
        """The oldest first."""
        return self._recall("rulings", rulings.ruling_rows, lasting=True)

    def players(self) -> dict[tuple[str, int], Player]:
        """Every version, by name and number."""

        def index(session: Session) -> dict[tuple[str, int], Player]:
            found = (each.player for each in bots.versions(session))
            return {(player.name, player.version): player for player in found}

        return self._recall("players", index, lasting=True)

    def players_of(self, rows: Sequence[Rating | Standing]) -> list[Player]:
        """The versions that `rows` name, but for any stored within the last moment."""
        known = self.players()
        return [known[key] for row in rows if (key := (row.bot, row.version)) in known]

    def versions(self, name: str) -> list[BotVersion]:
        def by_name(session: Session) -> dict[str, list[BotVersion]]:
            every = groupby(bots.versions(session), lambda each: each.player.name.lower())
            return {key: list(group) for key, group in every}

        if found := self._recall("versions", by_name, lasting=True).get(name.lower()):
            return found
        raise Missing(f"There is no bot '{one_line(name)[:60]}'.")

    def curves(self, season: int, players: list[Player]) -> list[Curve]:
        today = self._recall(("classic Elo", season), lambda s: careers.classic_elo(s, season))
        key = ("curves", season, *players)
        return self._recall(key, lambda s: careers.curves(s, season, players, today))

    def tournaments(self) -> list[Tournament]:
        """The newest first."""

        def summaries(session: Session) -> list[Tournament]:
            return [summary(self.database, session, run) for run in runs.tournaments(session)[::-1]]

        return self._recall("tournaments", summaries)

    def tournament(self, name: str) -> Run:
        try:
            return runs.find(self.session, name)
        except InputError:
            raise Missing(f"There is no tournament '{one_line(name)[:60]}'.") from None

    def standings(self, run: Run, stage: int | None = None) -> Standings:
        run_id, database = run.id, self.database
        key = ("standings", run_id, stage)
        try:
            return self._recall(key, lambda s: standings(database, s, runs.get(s, run_id), stage))
        except InputError:
            raise Missing(f"{run.name} has not played a stage {stage}.") from None

    def filter(
        self, names: Sequence[str], tournament: str | None = None, faults_only: bool = False
    ) -> search.Filter:
        run_id = None if tournament is None else self.tournament(tournament).id
        if len(names := list(dict.fromkeys(names))) > SEATS[-1]:
            raise Missing(f"No game has more than {SEATS[-1]} bots.")
        versions = [[each.player.id for each in self.versions(name)] for name in names]
        return search.Filter(run_id, versions, faults_only)

    def game(self, game_id: int, logs: bool = False) -> GameRecord:
        try:
            return games.get(self.session, game_id, logs)
        except InputError:
            raise Missing(f"There is no game {game_id}.") from None
