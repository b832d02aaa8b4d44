"""Locks on files in a folder, which the kernel frees however their holder ends."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.errors import HostError, InputError
from arena.locking import is_busy, is_locked, locked


@contextmanager
def hold(folder: Path, what: str, busy: str) -> Iterator[None]:
    """Raises InputError(busy) if another process holds it."""
    path = folder / f"{what}.lock"
    path.touch()  # SQLite would lock a file that we cannot write only in part, and say nothing.
    with ExitStack() as holding:
        try:  # `is_held` takes it for an instant.
            holding.enter_context(locked(path, seconds=0.2))
        except sqlite3.Error as error:
            if is_busy(error):
                raise InputError(busy) from None
            raise HostError(f"Cannot lock {path}: {error}. Check its permissions.") from None
        yield


def is_held(folder: Path, what: str) -> bool:
    return is_locked(folder / f"{what}.lock")


def keeper_of(what: str) -> str:
    """The lock of the server that keeps the holder of the lock `what` running."""
    return f"{what}-keeper"


def is_served(folder: Path) -> bool:
    """Whether a server keeps any work running."""
    return bool(held(folder, keeper_of("*")))


def held(folder: Path, pattern: str) -> list[str]:
    return [each.stem for each in folder.glob(f"{pattern}.lock") if is_held(folder, each.stem)]
