"""Take a change of the game's code into the results, if their games allow it."""

import os
from contextlib import suppress
from typing import NamedTuple

from sqlmodel import Session

from arena.errors import ArenaError, InputError
from arena.game_code import Code
from arena.plugins import Plugin
from arena.records import GameRecord
from arena.referee.replay import discrepancy, first_refusal
from arena.store import games, held_game, seasons
from arena.store.connection import number_from, sql
from arena.store.database import Database
from arena.store.held_game import ELSEWHERE, FINDER, FIRST_CODE, Finder
from arena.store.schema import GameCode, HeldGame
from arena.text import counted

_EDITION_OF_SEASON = f"""
    SELECT max(edition) FROM run JOIN game_code ON game_code.id = coalesce(code_id, {FIRST_CODE})
    WHERE season = ? AND rated AND played
"""


class GameChange(NamedTuple):
    code: Code
    plugin: Plugin
    edition: int
    """That of the games which it has to replay."""
    replayed: int
    problem: str | None
    """Why one of them does not replay."""
    needs_own_games: bool
    """Whether the code before it is not stored, so that its games would never replay again."""

    def refusal(self) -> InputError:
        remedy = (
            'or name a new season in the contest\'s file, as in season = "NAME", and run `arena '
            "contest apply FILE`. `arena plugin export DIR` writes out the stored game."
        )
        if self.needs_own_games:
            remedy = f"or make the change an option. {ELSEWHERE}"
        return InputError(
            f"The game {self.plugin.game.name} ({self.code.address}) has changed, and "
            f"{self.problem}. Put its code back, {remedy}"
        )

    def told(self) -> str:
        if self.problem:
            effect = "The games that it no longer replays keep the code that played them."
        else:
            effect = f"It replays what is stored ({counted(self.replayed, 'game')})."
        return f"The game {self.plugin.game.name} has changed. {effect}"


def take_up(database: Database, dry_run: bool = False) -> None:
    """Before a command plays. Raises InputError if the game has changed, and may not."""
    if not dry_run:
        keep_pages(database)
    with database.reading() as session:
        change, finder = examine(session), session.info[FINDER]
        if change is None:
            return
        _check(session, change, seasons.current(session))
    finder.tell(change.told() + (" A dry run still uses the stored copy." if dry_run else ""))
    if not dry_run:
        with database.writing() as session:
            store(session, change, seasons.current(session))


def keep_pages(database: Database) -> None:
    """If the code is as it was, store its edited pages, and where it now is. It never fails."""
    with suppress(ArenaError):
        with database.reading() as session:
            if not (code_id := held_game.newest_id(session)):
                return
            code, row = session.info[FINDER].live(session), session.get_one(GameCode, code_id)
            stored = session.get_one(HeldGame, 1).address, row.files
            if code.hash() != row.code_hash or stored == (code.address, held_game.hashes(code)):
                return
            session.info[FINDER].check_name(session, code)
        with database.writing() as session:
            held_game.store(session, code, session.get_one(GameCode, code_id))


def examine(session: Session, season: str | None = None) -> GameChange | None:
    """Replay the stored games if the code has changed, or if a `season` of older code goes on."""
    if not (versions := held_game.versions(session)):
        return None
    finder: Finder = session.info[FINDER]
    held, newest = session.get_one(HeldGame, 1), versions[-1]
    finder.has_looked = True
    held_game.plugin_of(session)  # It explains a game that is neither stored nor there.
    if newest.files and not (finder.asked or os.path.lexists(held.address)):
        finder.tell(f"The game is no longer at {held.address}, so its stored copy is used.")
        code = held_game.stored_code(session, newest.id)
    else:
        code = finder.live(session)
    if not code.files or code.hash() != newest.code_hash:
        finder.check_name(session, code)
    edition = newest.edition
    if season and (known := seasons.named(session, season)) is not None:
        edition = number_from(session, _EDITION_OF_SEASON, known) or edition
    if (edition, code.hash()) == (newest.edition, newest.code_hash):
        return None
    same = [each for each in versions if each.edition == edition]
    plugin = finder.ready(code)
    replayed, problem = _replay(session, [each.id for each in same], plugin)
    return GameChange(code, plugin, edition, replayed, problem, not same[-1].files)


def store(session: Session, change: GameChange, season: int) -> None:
    """For the games of `season`. Raises InputError if it is refused."""
    _check(session, change, season)
    edition = change.edition
    if change.problem:
        edition = number_from(session, "SELECT max(edition) FROM game_code") + 1
        # Those that have begun would go on with the old code.
        sql(session).execute("UPDATE run SET season = NULL WHERE season = ?", (season,))
    held_game.store(session, change.code, GameCode(edition=edition, code_hash=change.code.hash()))


def _check(session: Session, change: GameChange, season: int) -> None:
    """Code that breaks stored games needs a season that a contest has named, with no rated game."""
    is_fresh = seasons.every_season(session) and not seasons.rated_games(session, season)
    if change.problem and (change.needs_own_games or not is_fresh):
        raise change.refusal()


def _replay(session: Session, code_ids: list[int], plugin: Plugin) -> tuple[int, str | None]:
    """How many of the games of these versions replay, before the first that does not."""
    count = 0
    for record in games.played_by(session, code_ids):
        if problem := _problem(record, plugin):
            return count, f"game {record.id} no longer replays: {problem}"
        count += 1
    return count, None


def _problem(record: GameRecord, plugin: Plugin) -> str | None:
    again = record._replace(rules=record.rules._replace(plugin=plugin))
    if problem := discrepancy(again):
        return problem
    # A game need not accept an action in the form in which it records it. If it did, it still must.
    refusal = first_refusal(again)
    return refusal if refusal and not first_refusal(record) else None
