"""Open the results folder's database, and turn its failures into messages."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from arena.errors import ArenaError, HostError, InputError
from arena.game_code import DATABASE_MARK, Code
from arena.locking import insist
from arena.plugins import Plugin
from arena.store import held_game, locks, pseudonyms
from arena.store.connection import connect, copy, engine_for, sql, stamp, turn_to_write
from arena.store.schema import SCHEMA_VERSION, Run, create_tables
from arena.submissions.files import tag_as_cache
from arena.text import printable

_APPLICATION_ID = int.from_bytes(DATABASE_MARK)
_OLDEST_SQLITE = (3, 34)
_ELSEWHERE = "Choose another folder with `arena --results DIR`."


class Database:
    """Nothing is created until something is written. Threads may share one."""

    def __init__(
        self, folder: Path, tell: Callable[[str], object] = str, game: Code | None = None
    ) -> None:
        """`tell` hears of an upgrade and of a changed game. By default, `game` is the folder's."""
        self.folder = Path(os.path.abspath(folder))
        self.path = self.folder / "arena.db"
        self.cache = self.folder / "cache"
        self._tell, self._asked = tell, game
        self._info = {held_game.FINDER: held_game.Finder(game, self.cache, tell)}
        self._use(self.path)
        self.pseudonyms = False
        """Whether readers get pseudonyms in place of the names of teams and bots."""
        self._opened: os.stat_result | None = None
        self._opening = threading.RLock()
        self._upgraded_copy: TemporaryDirectory[str] | None = None
        self._copied_at: tuple[int, int] | None = None

    def _use(self, path: Path) -> None:
        # In a read-only folder, a connection that is kept would never see what others write.
        self._can_lock = os.access(path.parent, os.W_OK) or not os.path.exists(path.parent)
        self._file = engine_for(path, pooled=self._can_lock)
        self._disguised = engine_for(path, pseudonyms.disguise, self._can_lock)

    def close(self) -> None:
        self._file.dispose()
        self._disguised.dispose()
        if self._upgraded_copy:
            self._upgraded_copy.cleanup()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One unchanging view of the data. It neither waits for writers nor holds them up."""
        with self._explaining():
            found = self._found()
            stored = self._disguised if self.pseudonyms else self._file
            engine = stored if found else engine_for(None, pooled=False)
            before = self._copied_at or (stamp(self.path) if found and not self._can_lock else None)
            with Session(engine, info=self._info) as session:
                if not found:
                    create_tables(session)
                sql(session).execute("BEGIN")
                with self._watching(sql(session), before):
                    yield session

    @contextmanager
    def _watching(
        self, connection: sqlite3.Connection, before: tuple[int, int] | None
    ) -> Iterator[None]:
        """Refuse what was read from a copy, or without locks, if the file has since changed."""
        if before and not self._upgraded_copy:
            (mode,) = connection.execute("PRAGMA journal_mode").fetchone()
            before = None if mode == "wal" else before
        try:
            yield
        finally:
            if before and before != stamp(self.path):
                raise HostError(
                    f"Somebody changed {self.path} while it was being read, and its folder is "
                    "read-only for you. Start again, or ask for the right to write there."
                )

    @contextmanager
    def writing(self, keep: bool = True) -> Iterator[Session]:
        """A transaction, committed whole if the block ends well. Writers take turns.

        Without `keep` it is rolled back, having shown what it would do.
        """
        with self._explaining():
            self.check_writable()
            if not self._found():
                self._create()
            with (
                turn_to_write(self.path),
                Session(self._file, expire_on_commit=False, info=self._info) as session,
            ):
                insist(sql(session), "BEGIN IMMEDIATE")
                if self._asked:
                    held_game.remember(session, self._asked)
                yield session
                if keep:
                    session.commit()

    @contextmanager
    def trying(self) -> Iterator[Session]:
        """Like `writing` without `keep`, but it does not even make the database."""
        with self._explaining():
            found = self._found()
        with self.writing(keep=False) if found else self.reading() as session:
            yield session

    def watcher(self) -> sqlite3.Connection | None:
        """A connection whose `data_version` follows every write, if there can be one."""
        with self._explaining():
            is_live = self._found() and self._can_lock and not self._upgraded_copy
            return connect(self.path) if is_live else None

    def back_up(self, target: Path) -> None:
        with self._explaining():
            if not self._found():
                raise InputError(f"There are no results in {self.folder}. {_ELSEWHERE}")
        with self.reading() as session:
            try:
                copy(sql(session), target)
            except (sqlite3.Error, OSError) as error:
                raise InputError(
                    f"{target} cannot be written: {error}. Check its folder, and the room there."
                ) from None

    def is_blank(self) -> bool:
        """Whether there is a file, but no database in it."""
        with self._explaining():
            return not self._found() and os.path.lexists(self.path)

    def plugin(self, run: Run | None = None) -> Plugin:
        """As `held_game.plugin_of`."""
        with self.reading() as session:
            return held_game.plugin_of(session, run)

    def check_writable(self) -> None:
        """Raise InputError now, before any work is done, if results could not be saved."""
        with self._explaining():
            self._found()
        self.check_in_place()
        if path := self._read_only() or (self._upgraded_copy and self.path):
            raise InputError(f"Results cannot be saved: {path} is read-only. {_ELSEWHERE}")

    def is_in_place(self) -> bool:
        """An open file outlives its name, and what is written to it then would be lost."""
        try:
            return not self._opened or os.path.samestat(self._opened, self.path.stat())
        except OSError:
            return False

    def check_in_place(self) -> None:
        if not self.is_in_place():
            raise HostError(
                f"{self.path} was moved, deleted or replaced while in use. Stop the arena, put the "
                "results back or restore a backup, and start it again."
            )

    def prepare_cache(self) -> Path:
        """The folder for builds. It can be deleted whenever no arena is running."""
        self.check_writable()
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            tag_as_cache(self.cache)
        except OSError as error:
            raise self._unwritable(error) from None
        return self.cache

    def exclusively(self, what: str, busy: str) -> AbstractContextManager[None]:
        """Hold the lock called `what`, or raise InputError(busy)."""
        return locks.hold(self.prepare_cache(), what, busy)

    def _read_only(self) -> Path | None:
        nearest = next(path for path in (self.folder, *self.folder.parents) if os.path.exists(path))
        present = (path for path in (nearest, self.path) if os.path.exists(path))
        return next((path for path in present if not os.access(path, os.W_OK)), None)

    def _found(self) -> bool:
        """Whether the database exists. Raises InputError if the file is not ours to use."""
        if self._opened:
            return True
        for path in (self.folder, *self.folder.parents):
            if os.path.exists(path) and not os.path.isdir(path):
                raise InputError(f"{path} is a file, so it cannot hold results. {_ELSEWHERE}")
        if not os.path.lexists(self.path):
            return False
        with self._opening:
            if self._opened:
                return True
            # The pool keeps this connection, by which a later release sees that we are here.
            with Session(self._file) as session:
                if not (version := self._format(sql(session))):
                    return False
                # A restored backup has lost this mode, and its readers would hold up writers.
                with suppress(sqlite3.OperationalError):
                    sql(session).execute("PRAGMA journal_mode = WAL")
            if version < SCHEMA_VERSION:
                self._upgrade(version)
            self._opened = self.path.stat()
        return True

    def _upgrade(self, version: int) -> None:
        from arena.store.upgrade import upgrade  # Alembic takes long to import.

        def back_up(connection: sqlite3.Connection) -> None:
            backup = self.folder / f"arena-format-{version}.db"
            self._tell(f"Upgrading {self.path} to format {SCHEMA_VERSION}. Backup: {backup}")
            copy(connection, backup)

        self._file.dispose()
        if not self._read_only():
            upgrade(self.path, back_up, self._tell)
            return
        self._tell(f"{self.path} is read-only and of format {version}. Upgrading a copy.")
        self._upgraded_copy, self._copied_at = TemporaryDirectory(prefix="arena-"), stamp(self.path)
        path = Path(self._upgraded_copy.name, self.path.name)
        with Session(self._file) as session:
            copy(sql(session), path)
        upgrade(path, bool, self._tell)
        self._use(path)

    def _format(self, connection: sqlite3.Connection) -> int:
        """0 for an empty file."""
        application, version, tables = insist(
            connection,
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version",
        ).fetchone()
        if not (application or version or tables):
            return 0
        if application != _APPLICATION_ID or version < 1:
            raise self._foreign()
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{self.path} is from a newer release of Sioux Arena (format {version}; this one "
                f"reads up to {SCHEMA_VERSION}). Upgrade sioux-arena to open it."
            )
        return int(version)

    def _create(self) -> None:
        self.check_writable()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None
        with self._opening, turn_to_write(self.path), Session(self._file) as session:
            connection = sql(session)
            insist(connection, "PRAGMA journal_mode = WAL")
            insist(connection, "BEGIN IMMEDIATE")
            if not self._format(connection):  # Another arena may have been quicker.
                create_tables(session)
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            session.commit()
        self._opened = self.path.stat()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise self._explain(cause) from error
        except UnicodeEncodeError as error:
            raise InputError(
                f"'{printable(error.object[:80])}' is not UTF-8 text. Type it again, or rename it."
            ) from None

    def _explain(self, error: BaseException | None) -> ArenaError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            return InputError(
                f"{self.path} cannot be used: {error}. Check its permissions and its folder's. "
                + _ELSEWHERE
            )
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            return HostError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and the arena needs "
                f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Use a newer Python."
            )
        remedy = {
            sqlite3.SQLITE_CORRUPT: "The file is damaged or cut short. Restore a backup into an "
            "empty folder, or copy the file again, along with any arena.db-wal beside it.",
            sqlite3.SQLITE_FULL: "Free some disk space. What was stored before is safe.",
            sqlite3.SQLITE_IOERR: "Is the disk full? What was stored before is safe.",
            sqlite3.SQLITE_BUSY: "Close the other program that is writing to it.",
        }.get(code, "If another program has changed it, restore a backup.")
        return HostError(f"The database {self.path} failed: {error}. {remedy}")

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a Sioux Arena database. Move it away. {_ELSEWHERE}")

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(
            f"Results cannot be saved in {self.folder}: {error.strerror}. {_ELSEWHERE}"
        )
