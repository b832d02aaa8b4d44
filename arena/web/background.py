"""Endless work beside the server, in a process of its own so that it never holds the GIL."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from arena.errors import ArenaError
from arena.store import locks
from arena.store.database import Database
from arena.text import printable
from arena.workers import spawning

Work = Callable[..., NoReturn]

_LONGEST_PAUSE = 60.0
_GRACE_SECONDS = 5.0
_STOPS = (signal.SIGINT, signal.SIGTERM)


def warn(text: str) -> None:
    print(f"warning: {printable(text)}", file=sys.stderr, flush=True)


@contextmanager
def background(title: str, busy: str, database: Database, work: Work) -> Iterator[None]:
    """Keep `work(database, warn=warn)` running, and restart it whenever it ends.

    Its process dies with this one, however this one dies. Raises InputError(busy) if another
    server does the same work on these results.
    """
    stopping = threading.Event()
    arguments = (title, work, database.folder, stopping)
    keeper = threading.Thread(target=_keep_running, args=arguments, daemon=True)
    with database.exclusively(locks.keeper_of(title), busy):
        spawning.prepare()
        keeper.start()
        try:
            yield
        finally:
            stopping.set()
            keeper.join()


def _keep_running(title: str, work: Work, folder: Path, stopping: threading.Event) -> None:
    # Inherited, so that no signal catches the process before it has said how to take it.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        try:
            cause = f"status {_run_once(work, folder, stopping)}"
        except OSError as error:
            cause = str(error)
        lasted = time.monotonic() - started > _LONGEST_PAUSE
        pause = 1 if lasted else min(2 * pause, _LONGEST_PAUSE)
        # A service manager signals all our processes at once, and that is no failure.
        if not stopping.wait(1):
            warn(f"The {title} stopped ({cause}), and will be started again.")
            stopping.wait(pause - 1)


def _run_once(work: Work, folder: Path, stopping: threading.Event) -> int:
    process = spawning.spawn(_work, work, folder, daemon=False)  # A daemon can have no workers.
    while process.is_alive() and not stopping.is_set():
        stopping.wait(0.1)
    process.terminate()
    process.join(_GRACE_SECONDS)
    process.kill()
    process.join()
    return int(process.exitcode)


def _work(work: Work, folder: Path) -> None:
    # Ctrl-C reaches the whole foreground group, and is the server's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt_once)
    os.nice(10)  # Readers come first. A bot is not charged for waiting.
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        work(Database(folder), warn=warn)
    except KeyboardInterrupt:
        pass
    except (ArenaError, OSError) as error:
        warn(str(error))
        sys.exit(1)


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
