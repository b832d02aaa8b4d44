"""Bring a database of an older format up to date, in one transaction.

Each Python file in migrations/ is an Alembic revision named for the format that it makes. SQLite's
`user_version` says where a database stands, since older releases look there too.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from alembic.script import ScriptDirectory
from sqlmodel import Session

from arena.errors import InputError
from arena.locking import insist, is_busy
from arena.store import rating_tables, tournaments
from arena.store.connection import engine_for, number_from, sql, turn_to_write
from arena.store.schema import SCHEMA_VERSION

_FOLDER = Path(__file__).with_name("migrations")
_PATIENCE = 3
_SUMS_SINCE = 3
"""The last format that changed the sums. To rebuild them can take minutes."""
_CONTESTS_SINCE = 3
_HAD_TEAMS = """SELECT EXISTS (SELECT 1 FROM run WHERE kind = 'tournament')
    AND EXISTS (SELECT 1 FROM person GROUP BY team_id HAVING count(*) > 1)"""
_WAS_SERVED = "SELECT EXISTS (SELECT * FROM upload) OR EXISTS (SELECT * FROM last_server)"


def upgrade(
    path: Path, back_up: Callable[[sqlite3.Connection], object], tell: Callable[[str], object]
) -> None:
    """`back_up` runs first. Raises InputError if another program has the database open."""
    scripts = ScriptDirectory(_FOLDER, version_locations=[str(_FOLDER)])
    with turn_to_write(path), Session(engine_for(path, pooled=False)) as session:
        connection = sql(session)
        (version,) = insist(connection, "PRAGMA user_version").fetchone()
        if version >= SCHEMA_VERSION:  # Another arena was quicker.
            return
        _shut_others_out(connection, path)
        back_up(connection)
        connection.execute("PRAGMA foreign_keys = OFF")  # Or no table could be made anew.
        connection.execute("BEGIN IMMEDIATE")
        for script in reversed(list(scripts.walk_revisions())):
            if int(script.revision) > version:
                script.module.upgrade(connection)
        # Migrations leave what can be derived to this, so that none depends on today's code.
        if version < _SUMS_SINCE:
            rating_tables.rebuild(session)
        reopened = tournaments.reopen(session)
        had_flags = version < _CONTESTS_SINCE and number_from(session, _WAS_SERVED)
        had_teams = version < _CONTESTS_SINCE and number_from(session, _HAD_TEAMS)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        session.commit()
    if had_flags:
        tell(
            "The earlier release did not store its server's --deadline or --pseudonyms. If it had "
            "them, give them again, or set them in a contest's file: `arena contest new FILE`."
        )
    if had_teams:
        tell(
            "The earlier release kept no record of former teams. If they changed after a "
            "tournament, give `arena team import` the roster of the time, and grade that "
            "tournament with --current-teams."
        )
    for name in reopened:
        tell(
            f"Tournament {name} is open again: a bot missed games under a ruling that was undone. "
            f"It has no rank until `arena resume {name}` makes them up."
        )


def _shut_others_out(connection: sqlite3.Connection, path: Path) -> None:
    """In WAL mode every open connection holds a lock that stops this, even while it is idle."""
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    try:
        insist(connection, "BEGIN IMMEDIATE", _PATIENCE)
    except sqlite3.OperationalError as error:
        if not is_busy(error):
            raise
        raise InputError(
            f"{path} has to be upgraded, but an older release of the arena, or another program, "
            "has it open. Stop that one first. A tournament can be resumed afterwards."
        ) from None
    connection.execute("COMMIT")
