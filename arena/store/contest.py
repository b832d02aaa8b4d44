"""The stored contest, the season that it names, and the flags of the last server."""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlmodel import Session, col, select

from arena.contest.differences import Change, changes
from arena.contest.settings import ContestSettings, Values, within
from arena.errors import InputError
from arena.store import game_changes, held_game, rulings, runs, seasons
from arena.store.connection import number_from
from arena.store.game_changes import GameChange
from arena.store.held_game import plugin_of
from arena.store.schema import FIRST_SEASON, Bot, ContestRow, LastServer, Run, Season, now
from arena.text import counted, for_shell, listed


class Applied(NamedTuple):
    is_first: bool
    changes: list[Change]
    season: str
    ended: str | None
    """The season that has ended, if one has."""
    reopened: bool

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"changes": [each._asdict() for each in self.changes]}

    def told(self, results: Path, dry_run: bool) -> list[str]:
        def verb(done: str, infinitive: str) -> str:
            return f"would {infinitive}" if dry_run else done

        if self.is_first:
            end = ":" if self.changes else "."
            lines = [f"A new contest {verb('is', 'be')} stored in {results}{end}"]
        elif self.changes:
            lines = [f"The contest in {results} {verb('has changed', 'change')}:"]
        else:
            lines = [f"Nothing {verb('has changed', 'change')}."]
        lines += [f"  {change}" for change in self.changes]
        if self.ended:
            command = for_shell("arena", "leaderboard", "--season", self.ended)
            lines.append(f"Season {self.ended} {verb('has ended', 'end')}. `{command}` shows it.")
        if self.reopened:
            lines.append(
                f"Season {self.season} {verb('goes', 'go')} on, with the ratings that it had."
            )
        elif self.ended:
            lines.append(f"Season {self.season} {verb('starts', 'start')} with fresh ratings.")
        return lines

    def cautions(self) -> list[str]:
        """For the changes that a slip can make, and that everybody sees at once."""
        after = {change.key: change.after for change in self.changes}
        found = []
        if after.get("pseudonyms") is False:
            found.append("Without pseudonyms, every page shows the real names.")
        deadline = after.get("deadline")
        if deadline and datetime.fromisoformat(deadline) < datetime.now(UTC):
            found.append(f"The deadline {deadline} has passed, which closes sign-up and uploads.")
        return found


def stored(session: Session) -> ContestSettings | None:
    row = session.get(ContestRow, 1)
    if row is None:
        return None
    return ContestSettings.model_validate(row.settings | {"game": plugin_of(session).address})


def edits(session: Session) -> int:
    """It differs each time that a contest is stored."""
    return number_from(session, "SELECT max(edits) FROM contest")


def changes_made(session: Session) -> int:
    """It differs each time that a contest, or new code of the game, is stored."""
    return edits(session) + held_game.newest_id(session)


def in_force(session: Session, flags: Values) -> ContestSettings:
    """The stored contest, or else the defaults, with `flags` in place of its own values."""
    return (stored(session) or ContestSettings()).overridden(flags)


def last_server(session: Session) -> Values:
    """The settings that it was given as flags."""
    row = session.get(LastServer, 1)
    return row.flags if row else {}


def set_last_server(session: Session, flags: Values) -> None:
    session.merge(LastServer(flags=dict(flags)))


def so_far(session: Session) -> ContestSettings:
    """The stored contest, or else the one that these results and the last server have followed."""
    if found := stored(session):
        return found
    values = {"season": seasons.FIRST_NAME, **last_server(session), **usual_terms(session)}
    if (run := runs.most_played(session, FIRST_SEASON)) and run.stages:
        values.setdefault("table_size", run.stages[-1]["table_size"])
    return ContestSettings().overridden(values).filled(plugin_of(session))


def usual_terms(session: Session) -> Values:
    """The rules and limits of most rated games, if there are any."""
    games = Counter[str]()
    for run in session.exec(select(Run).where(col(Run.rated), Run.played > 0)):
        games[json.dumps(_terms(run), sort_keys=True)] += run.played
    terms: Values = json.loads(max(games, key=games.__getitem__, default="{}"))
    return terms


def apply(session: Session, wanted: ContestSettings, code: GameChange | None = None) -> Applied:
    """Store it. Raises InputError if it would change the terms of a season with rated games."""
    before, is_first = so_far(session), not edits(session)
    season = wanted.season or before.season
    old = session.get(Season, seasons.current(session)) or _first_season(session, before)
    was_played = seasons.rated_games(session, old.id)
    known = seasons.named(session, str(season))
    if known is not None:
        new = session.get_one(Season, known)
    else:
        new = Season(id=min(seasons.names(session)) - 1) if was_played else old
    if code:
        game_changes.adopt(session, code, new.id)
    plugin = plugin_of(session)
    wanted = wanted.filled(plugin).model_copy(update={"season": season})
    wanted.seats(wanted.ruleset(plugin))
    _set_terms(session, new, wanted)
    if new is not old:
        _end(session, old) if was_played else _drop(session, old)
    new.ended_at, new.ending = None, {}
    session.add(new)
    for run in _runs_of(session, new):
        if not run.played and not _counts(session, run):  # It has begun under the earlier terms.
            seasons.leave_out(session, run.id)
    changed = changes(before, wanted)
    if code:
        changed.append(Change("game_code", None, code.code.hash()))
    if is_first or changed:
        _store(session, wanted)
    ended = old.name if old.ended_at else None
    is_back = known is not None and new is not old
    return Applied(is_first, changed, new.name, ended, is_back)


def rename_season(session: Session, old: str, new: str) -> None:
    """It keeps its games and ratings."""
    if (found := stored(session)) is None:
        raise InputError("Seasons belong to a stored contest. Start with `arena contest new FILE`.")
    season = session.get_one(Season, seasons.find(session, old))
    if seasons.named(session, new) not in (None, season.id):
        raise InputError(f"There is already a season '{new}'. Choose another name.")
    season.name = new
    _store(session, found if season.ended_at else found.model_copy(update={"season": new}))


def _store(session: Session, settings: ContestSettings) -> None:
    fields = settings.model_dump(exclude={"game"})
    session.merge(ContestRow(settings=fields, edits=edits(session) + 1))


def _first_season(session: Session, before: ContestSettings) -> Season:
    """It is known at which tables it was played only if a server was told."""
    season = Season(id=FIRST_SEASON, name=seasons.FIRST_NAME, rules=before.rules)
    season.limits, season.table_size = dict(before.limits), last_server(session).get("table_size")
    session.add(season)
    return season


def _set_terms(session: Session, season: Season, wanted: ContestSettings) -> None:
    if games := seasons.rated_games(session, season.id):
        seats = {"table_size": season.table_size or wanted.table_size}
        then = wanted.overridden(_terms(season) | seats)
        if differing := changes(then, wanted):
            raise InputError(
                f"Season {season.name} has {counted(games, 'rated game')}, so its rules, limits "
                f"and table size cannot change: {listed(map(str, differing))}. To start fresh "
                'ratings, name a new season, as in season = "NAME". Nothing was changed.'
            )
    season.name, season.table_size = str(wanted.season), wanted.table_size
    season.rules, season.limits = wanted.rules, dict(wanted.limits)


def _end(session: Session, season: Season) -> None:
    every_bot = session.exec(select(Bot)).all()
    season.ended_at = now()
    season.ending = {
        "latest": [[bot.id, bot.latest] for bot in every_bot],
        "retired": [bot.id for bot in every_bot if bot.retired],
        "rulings": len(rulings.every_row(session)),
    }


def _drop(session: Session, season: Season) -> None:
    for run in _runs_of(session, season):
        seasons.leave_out(session, run.id)
    session.delete(season)


def _runs_of(session: Session, season: Season) -> list[Run]:
    return list(session.exec(select(Run).where(Run.season == season.id)))


def _counts(session: Session, run: Run) -> bool:
    settings = runs.settings_of(plugin_of(session), run)
    return seasons.counting(session, settings.rules, settings.limits) is not None


def _terms(of: Run | Season) -> dict[str, Any]:
    return within("rules", of.rules) | within("limits", of.limits)
