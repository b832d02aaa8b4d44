"""Locks on files in a folder, which the kernel frees however their holder ends."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import InputError, require_unix


@contextmanager
def hold(folder: Path, what: str, busy: str) -> Iterator[None]:
    """Raises InputError(busy) if another process holds it."""
    require_unix()
    import fcntl

    with open(folder / f"{what}.lock", "w") as lock:
        for tries_left in range(20, -1, -1):  # `is_held` takes it for an instant.
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not tries_left:
                    raise InputError(busy) from None
                time.sleep(0.01)
        yield


def is_held(folder: Path, what: str) -> bool:
    try:
        import fcntl

        with open(folder / f"{what}.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (OSError, ImportError) as error:
        return isinstance(error, BlockingIOError)
    return False


def keeper_of(what: str) -> str:
    """The lock of the server that keeps the holder of the lock `what` running."""
    return f"{what}-keeper"


def is_served(folder: Path) -> bool:
    """Whether a server keeps any work running."""
    return bool(held(folder, keeper_of("*")))


def held(folder: Path, pattern: str) -> list[str]:
    return [each.stem for each in folder.glob(f"{pattern}.lock") if is_held(folder, each.stem)]
