"""Take and wait for locks on files, on any system. An empty SQLite database is such a lock."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

# Rebuilding the ratings of a million games holds the lock for a few minutes.
_PATIENCE = 1200
_SCANNER_SECONDS = 5 if sys.platform == "win32" else 0


def address_of(path: Path) -> str:
    """For SQLite. `as_uri` would make a host of a network folder's name, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}"


def insist(
    connection: sqlite3.Connection, statement: str, seconds: float = _PATIENCE
) -> sqlite3.Cursor:
    """Wait for the lock here rather than inside SQLite, where Ctrl-C is not heard."""
    give_up = time.monotonic() + seconds
    while True:
        try:
            return connection.execute(statement)
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


@contextmanager
def locked(path: Path, seconds: float = _PATIENCE) -> Iterator[None]:
    """The system frees it however its holder ends. Raises sqlite3.Error if it cannot be had."""
    lock = sqlite3.connect(path, timeout=0.1, isolation_level=None, check_same_thread=False)
    with closing(lock):
        insist(lock, "PRAGMA journal_mode = OFF", seconds)
        insist(lock, "BEGIN EXCLUSIVE", seconds)
        yield


def is_locked(path: Path) -> bool:
    """It needs no right to write."""
    try:
        with closing(sqlite3.connect(f"{address_of(path)}?mode=ro", uri=True, timeout=0)) as lock:
            lock.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return is_busy(error)
    return False


def once_free(change: Callable[[], object]) -> None:
    """Windows cannot move or remove a file that is open, and its virus scanner opens new ones."""
    give_up = time.monotonic() + _SCANNER_SECONDS
    while True:
        try:
            change()
            return
        except OSError:
            if time.monotonic() >= give_up:
                raise
            time.sleep(0.05)
