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

from multiprocess.sharedctypes import RawValue

from arena.errors import ArenaError, HostError
from arena.sandbox import spawning
from arena.store import locks
from arena.store.database import Database
from arena.text import printable

Work = Callable[..., NoReturn]

_LONGEST_PAUSE = 60.0
_GRACE_SECONDS = 5.0
_LOOK_SECONDS = 0.1
_START_SECONDS = 60.0
_SILENCE_SECONDS = 10.0
_HUNG_SECONDS = 120.0
_STOPS = (signal.SIGINT, signal.SIGTERM)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    note(f"warning: {text}")


class Pulse:
    """Until when some work is known to be well. Its process and the server share the number."""

    def __init__(self) -> None:
        self._until = RawValue("d", time.monotonic() + _START_SECONDS)
        self._promised: float | None = None

    def silence(self) -> float:
        """For how many seconds it has not been well."""
        return max(0.0, time.monotonic() - float(self._until.value))

    def end(self) -> None:
        self._until.value = min(self._until.value, time.monotonic())

    def beat(self, seconds: float) -> None:
        """In the work's process. A thread passes it on, and so a frozen process is soon noticed."""
        is_first, self._promised = self._promised is None, time.monotonic() + seconds
        if is_first:
            threading.Thread(target=self._pass_on, daemon=True).start()

    def _pass_on(self) -> None:
        while self._promised:
            self._until.value = min(self._promised, time.monotonic() + _SILENCE_SECONDS)
            time.sleep(1)


@contextmanager
def background(title: str, busy: str, database: Database, work: Work) -> Iterator[Pulse]:
    """Keep `work(database, warn=, beat=)` running, and restart it whenever it ends or hangs.

    Its process dies with this one, however this one dies. Raises InputError(busy) if another
    server does the same work on these results.
    """
    stopping, pulse = threading.Event(), Pulse()
    arguments = (title, work, database, pulse, stopping)
    keeper = threading.Thread(target=_keep_running, args=arguments, daemon=True)
    with database.exclusively(locks.keeper_of(title), busy):
        spawning.prepare()
        keeper.start()
        try:
            yield pulse
        finally:
            stopping.set()
            keeper.join()


def _keep_running(
    title: str, work: Work, database: Database, pulse: Pulse, stopping: threading.Event
) -> None:
    # Inherited, so that no signal catches the process before it has said how to take it.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    pause = 0.5
    while not stopping.is_set():
        started = time.monotonic()
        try:
            database.check_in_place()  # Or the work would begin new results beside the server's.
            cause = _run_once(work, database.folder, pulse, stopping)
        except HostError as error:
            warn(f"The {title} stays stopped: {error}")
            return
        except OSError as error:
            cause = str(error)
        pulse.end()
        lasted = time.monotonic() - started > _LONGEST_PAUSE
        pause = 1 if lasted else min(2 * pause, _LONGEST_PAUSE)
        # A service manager signals all our processes at once, and that is no failure.
        if not stopping.wait(1):
            warn(f"The {title} stopped ({cause}), and will be started again.")
            stopping.wait(pause - 1)


def _run_once(work: Work, folder: Path, pulse: Pulse, stopping: threading.Event) -> str:
    """Returns why it ended."""
    # A daemon could have no workers.
    process, silent = spawning.spawn(_work, work, folder, pulse, daemon=False), 0.0
    while process.is_alive() and silent < _HUNG_SECONDS and not stopping.wait(_LOOK_SECONDS):
        # Counted in looks, so that time in which the whole server was suspended is left out.
        silent = silent + _LOOK_SECONDS if pulse.silence() else 0
    process.terminate()
    process.join(_GRACE_SECONDS)
    process.kill()
    process.join()
    return f"status {process.exitcode}" if silent < _HUNG_SECONDS else "it hung"


def _work(work: Work, folder: Path, pulse: Pulse) -> None:
    # Ctrl-C reaches the whole foreground group, and is the server's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt_once)
    os.nice(10)  # Readers come first. A bot is not charged for waiting.
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        work(Database(folder), warn=warn, beat=pulse.beat)
    except KeyboardInterrupt:
        pass
    except (ArenaError, OSError) as error:
        warn(str(error))
        sys.exit(1)


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
