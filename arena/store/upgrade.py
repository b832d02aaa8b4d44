"""Bring a database of an older format up to date, in one transaction.

Each file in migrations/ is an Alembic revision named for the format that it makes. SQLite's
`user_version` says where a database stands, since older releases look there too.
"""

from collections.abc import Callable
from pathlib import Path

from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine
from sqlmodel import Session

from arena.store import rating_tables
from arena.store.connection import insist, sql
from arena.store.schema import SCHEMA_VERSION

_FOLDER = Path(__file__).with_name("migrations")


def upgrade(engine: Engine, back_up: Callable[[int], None]) -> None:
    """`back_up` is given the old format, and runs first, while nobody else can write."""
    scripts = ScriptDirectory(_FOLDER, version_locations=[str(_FOLDER)])
    with Session(engine) as session:
        connection = sql(session)
        insist(connection, "BEGIN IMMEDIATE")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version >= SCHEMA_VERSION:  # Another arena was quicker.
            return
        back_up(version)
        with Operations.context(MigrationContext.configure(session.connection())):
            for script in reversed(list(scripts.walk_revisions())):
                if int(script.revision) > version:
                    script.module.upgrade()
        # Migrations leave these tables empty, so that none of them depends on today's code.
        rating_tables.rebuild(session)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        session.commit()
