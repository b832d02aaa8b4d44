"""Open the results folder's database, and turn its failures into messages."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool
from sqlmodel import Session, SQLModel

from arena.errors import ArenaError, HostError, InputError
from arena.store.tables import SCHEMA_VERSION

_APPLICATION_ID = int.from_bytes(b"SiuX")
# Rebuilding the ratings of a million games holds the lock for a minute or two.
_PATIENCE = 600
_ELSEWHERE = "Choose another folder with `arena --results DIR`."


class Database:
    """Nothing is created until something is written. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.abspath(folder))
        self.path = self.folder / "arena.db"
        self.cache = self.folder / "cache"
        self._file = _engine(self.path)
        self._exists = False
        self._opening = threading.Lock()

    def close(self) -> None:
        self._file.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One unchanging view of the data. It neither waits for writers nor holds them up."""
        with self._explaining():
            engine = self._file if self._found() else _engine(None)
            try:
                with Session(engine) as session:
                    if engine is not self._file:
                        SQLModel.metadata.create_all(session.connection())
                    sql(session).execute("BEGIN")
                    yield session
            finally:
                if engine is not self._file:
                    engine.dispose()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction, committed whole if the block ends well. Writers take turns."""
        with self._explaining():
            if not self._found():
                self._create()
            with Session(self._file, expire_on_commit=False) as session:
                _insist(sql(session), "BEGIN IMMEDIATE")
                yield session
                session.commit()

    def check_writable(self) -> None:
        """Raise InputError now, before any work is done, if results could not be saved."""
        with self._explaining():
            self._found()
        nearest = next(path for path in (self.folder, *self.folder.parents) if os.path.exists(path))
        for path in (nearest, self.path):
            if os.path.exists(path) and not os.access(path, os.W_OK):
                raise InputError(f"Results cannot be saved: {path} is read-only. {_ELSEWHERE}")

    def prepare_cache(self) -> Path:
        """The folder for builds. It can be deleted whenever no arena is running."""
        self.check_writable()
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            tag = self.cache / "CACHEDIR.TAG"
            if not tag.exists():  # Backup tools know this file, and so does our intake of bots.
                tag.write_text("Signature: 8a477f597d28d172789f06886806bc55\n")
        except OSError as error:
            raise self._unwritable(error) from None
        return self.cache

    def _found(self) -> bool:
        """Whether the database exists. Raises InputError if the file is not ours to use."""
        if self._exists:
            return True
        for path in (self.folder, *self.folder.parents):
            if os.path.exists(path) and not os.path.isdir(path):
                raise InputError(f"{path} is a file, so it cannot hold results. {_ELSEWHERE}")
        if not os.path.lexists(self.path):
            return False
        with closing(_connect(self.path)) as connection:
            self._exists = self._is_ours(connection)
            if self._exists:
                # A restored backup has lost this mode, and its readers would hold up writers.
                with suppress(sqlite3.OperationalError):
                    connection.execute("PRAGMA journal_mode = WAL")
        return self._exists

    def _is_ours(self, connection: sqlite3.Connection) -> bool:
        application, version, tables = _insist(
            connection,
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version",
        ).fetchone()
        if not (application or version or tables):
            return False
        if application != _APPLICATION_ID or version < 1:
            raise self._foreign()
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{self.path} is from a newer release of Sioux Arena (format {version}; this one "
                f"reads up to {SCHEMA_VERSION}). Upgrade sioux-arena to open it."
            )
        return True

    def _create(self) -> None:
        self.check_writable()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None
        with self._opening, Session(self._file) as session:
            connection = sql(session)
            _insist(connection, "PRAGMA journal_mode = WAL")
            _insist(connection, "BEGIN IMMEDIATE")
            if not self._is_ours(connection):  # Another arena may have been quicker.
                SQLModel.metadata.create_all(session.connection())
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            session.commit()
        self._exists = True

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise self._explain(cause) from error

    def _explain(self, error: BaseException | None) -> ArenaError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            return InputError(
                f"{self.path} cannot be used: {error}. Check its permissions and its folder's. "
                + _ELSEWHERE
            )
        remedy = {
            sqlite3.SQLITE_FULL: "Free some disk space. What was stored before is safe.",
            sqlite3.SQLITE_IOERR: "Is the disk full? What was stored before is safe.",
            sqlite3.SQLITE_BUSY: "Close the other program that is writing to it.",
        }.get(code, "It may be damaged: try `arena verify`, or restore a backup.")
        return HostError(f"The database {self.path} failed: {error}. {remedy}")

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a Sioux Arena database. Move it away. {_ELSEWHERE}")

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(
            f"Results cannot be saved in {self.folder}: {error.strerror}. {_ELSEWHERE}"
        )


def sql(session: Session) -> sqlite3.Connection:
    """The session's own connection, for the paths that every game takes. The ORM is too slow."""
    session.flush()
    connection: sqlite3.Connection | None = session.connection().connection.driver_connection
    assert connection
    return connection


def _engine(path: Path | None) -> Engine:
    return create_engine(
        "sqlite://", creator=lambda: _connect(path), poolclass=QueuePool, max_overflow=-1
    )


def _connect(path: Path | None) -> sqlite3.Connection:
    address = path.as_uri() if path else "file::memory:"
    if path and not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal"):
        address += "?immutable=1"  # Even a reader would need to make files beside it.
    connection = sqlite3.connect(
        address, uri=True, timeout=1, isolation_level=None, check_same_thread=False
    )
    try:
        _insist(connection, "PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -32000")
    except BaseException:
        connection.close()
        raise
    return connection


def _insist(connection: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    """Wait for the lock here rather than inside SQLite, where Ctrl-C is not heard."""
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            return connection.execute(statement)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
