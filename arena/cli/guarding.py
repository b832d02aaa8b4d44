"""Keep a game's code that runs in the command's own process from spoiling the command."""

import faulthandler
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from arena import game_calls
from arena.errors import GameHung
from arena.plugins import DEFAULT

_LOOK_SECONDS = 0.25


class _Stdout:
    """Stdout for the command itself, and stderr for a game and for any thread that it starts."""

    def __init__(self) -> None:
        self._own: Any = sys.stdout

    def __getattr__(self, name: str) -> Any:
        is_main = threading.current_thread() is threading.main_thread()
        is_own = is_main and not game_calls.this_thread.mark[0]
        return getattr(self._own if is_own else sys.stderr, name)

    def leave_descriptor(self) -> None:
        """Native code writes to descriptor 1, even at exit, so that is stderr from now on."""
        old = self._own
        if old is not sys.__stdout__ or not (old and sys.stderr):
            return
        old.flush()
        self._own = io.TextIOWrapper(
            open(os.dup(1), "wb"),  # noqa: SIM115
            old.encoding,
            old.errors,
            newline=None if old.isatty() else "\n",
            line_buffering=old.line_buffering or old.write_through,
        )
        os.dup2(2, 1)
        faulthandler.enable()  # It names the game's file and line if native code crashes.


@contextmanager
def guarding(report: Callable[[str], None]) -> Iterator[None]:
    """What a game prints goes to stderr. One that hangs is reported, and ends the process."""
    stdout, done = _Stdout(), threading.Event()
    watch, games = game_calls.Watch(game_calls.this_thread.mark), list[str]()

    def keep_watch() -> None:
        while not done.wait(_LOOK_SECONDS):
            if hang := watch.hang():
                report(str(GameHung(f"The game {games[-1]} {hang}.")))
                os._exit(1)

    def prepare(address: str) -> None:
        if address == DEFAULT:  # The arena's own code.
            return
        games.append(address)
        if len(games) == 1:
            stdout.leave_descriptor()
            threading.Thread(target=keep_watch, daemon=True).start()

    game_calls.before_loading.append(prepare)
    try:
        with redirect_stdout(stdout):
            yield
    finally:
        done.set()
        game_calls.before_loading.remove(prepare)
        stdout.flush()
