"""Connections to one SQLite file."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Engine, create_engine
from sqlalchemy.pool import NullPool, QueuePool
from sqlmodel import Session

from arena.locking import address_of, insist, locked, once_free

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def sql(session: Session) -> sqlite3.Connection:
    """The session's own connection, for the paths that every game takes. The ORM is too slow."""
    session.flush()
    connection: sqlite3.Connection | None = session.connection().connection.driver_connection
    assert connection
    return connection


def number_from(session: Session, query: str, *values: int) -> int:
    """The one whole number that `query` gives. NULL counts as 0."""
    return int(sql(session).execute(query, values).fetchone()[0] or 0)


def run_script(connection: sqlite3.Connection, path: Path) -> None:
    """Inside the transaction, which `executescript` would end."""
    for statement in path.read_text("utf-8").split(";\n"):
        connection.execute(statement)


def insertion(table: str, columns: str) -> str:
    """The statement that adds a row with these columns."""
    return f"INSERT INTO {table} ({columns}) VALUES (?{', ?' * columns.count(',')})"


def whole_numbers(
    session: Session, columns: Sequence[str], source: str, *values: int
) -> "NDArray[np.int64]":
    """The `columns` of the rows that `FROM source` gives, in no set order."""
    import numpy as np  # Only here, as most commands can do without its start-up time.

    # Half a million rows arrive several times faster as text than as Python's tuples.
    row = f"printf('{' '.join(['%d'] * len(columns))}', {', '.join(columns)})"
    query = f"SELECT group_concat({row}, ' ') FROM {source}"
    (text,) = sql(session).execute(query, values).fetchone()
    numbers = np.fromstring(text, np.int64, sep=" ") if text else np.zeros(0, np.int64)
    return numbers.reshape(-1, len(columns))


def engine_for(
    path: Path | None, prepare: Callable[[sqlite3.Connection], object] = bool, pooled: bool = True
) -> Engine:
    def creator() -> sqlite3.Connection:
        prepare(connection := connect(path))
        return connection

    if not pooled:
        return create_engine("sqlite://", creator=creator, poolclass=NullPool)
    return create_engine("sqlite://", creator=creator, poolclass=QueuePool, max_overflow=-1)


def connect(path: Path | None) -> sqlite3.Connection:
    address = address_of(path) if path else "file:"  # A temporary one, on disk once it is large.
    if path and not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal"):
        address += "?immutable=1"  # Even a reader would need to make files beside it.
    connection = sqlite3.connect(
        address, uri=True, timeout=1, isolation_level=None, check_same_thread=False
    )
    try:
        insist(connection, "PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -32000")
    except BaseException:
        connection.close()
        raise
    return connection


def turn_to_write(path: Path) -> AbstractContextManager[None]:
    """Hold this until the commit has returned, so that no write meets another's checkpoint.

    A commit runs its checkpoint after it has let the next writer in. SQLite before 3.51.3 can then
    lose a transaction: https://sqlite.org/wal.html#walresetbug. The only other checkpoint, on
    closing, runs while no other connection is open.
    """
    return locked(Path(f"{path}-turn"))


def stamp(path: Path) -> tuple[int, int]:
    """It differs once somebody has written to the database."""
    written = 0
    with suppress(FileNotFoundError):
        written = os.stat(f"{path}-wal").st_size
    return path.stat().st_mtime_ns, written


def copy(source: sqlite3.Connection, target: Path) -> None:
    """A whole and consistent copy, even of a database in use. It appears all at once."""
    unfinished = target.with_name(f"{target.name}.part")
    unfinished.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(unfinished)) as writer:
            source.backup(writer)
            writer.execute("PRAGMA journal_mode = DELETE")  # So that it is one file.
        once_free(lambda: unfinished.replace(target))
    finally:
        unfinished.unlink(missing_ok=True)
