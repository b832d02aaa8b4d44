"""A process of our own in which a game's code runs, so that the game cannot take us down."""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

import multiprocess
from multiprocess.sharedctypes import RawArray

from arena import game_calls
from arena.errors import ArenaError, Breakdown, GameCrashed, GameHung, HostError
from arena.sandbox import spawning
from arena.sandbox.command import KILLED

T = TypeVar("T")

_LOOK_SECONDS = 0.1


class _Callback(NamedTuple):
    name: str
    arguments: tuple[object, ...]


class Guard:
    """It runs the functions that it is sent, in turn. It starts when it is needed."""

    def __init__(
        self, prepare: Callable[[], None] | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        """A new process gets the variables `env`, and calls `prepare` first."""
        self._prepare, self._env = prepare, env
        self._process: Any = None
        self.line: Any = None
        """What to wait on. None while there is no process."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def call(
        self,
        game: str,
        function: Callable[..., T],
        *arguments: object,
        **callbacks: Callable[..., object],
    ) -> T:
        """`function(*arguments, **callbacks)`. The callbacks run here, and all else there."""
        self.send(game, function, *arguments, callbacks=tuple(callbacks))
        while True:
            while not self.line.poll(_LOOK_SECONDS):
                self.look()
            if not isinstance(answer := self.receive(), _Callback):
                result: T = answer
                return result
            self._write(callbacks[answer.name](*answer.arguments))

    def send(
        self,
        game: str,
        function: Callable[..., object],
        *arguments: object,
        callbacks: tuple[str, ...] = (),
    ) -> None:
        """`game` is what to call the game if it fails."""
        if self.line is None:
            self._start()
        self._game = game
        self._write((function, arguments, callbacks))

    def look(self) -> None:
        """Call it often while waiting. If the game has hung, it ends the process and raises."""
        if hang := self._watch.hang():
            self.stop()
            raise GameHung(f"The game {self._game} {hang}.")

    def receive(self) -> Any:
        """What the earliest function returned. If that failed, this raises ArenaError."""
        try:
            answer = pickle.loads(self.line.recv_bytes())
        except (EOFError, OSError):
            raise self._death() from None
        if isinstance(answer, Breakdown) and self._watch.took_most_time:
            answer = GameHung(f"The game {self._game} took so long that it was given up.")
        self._watch.restart()
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def stop(self, patience: float = 0) -> int:
        """Returns its exit status. Its bots end with it."""
        process, line = self._process, self.line
        self._process = self.line = None
        if process is None:
            return 0
        process.join(patience)
        process.kill()
        process.join()
        line.close()
        return int(process.exitcode)

    def _death(self) -> HostError:
        status = self.stop(patience=5)
        if (place := self._watch.place) and status != -signal.SIGTERM:
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            advice = " Is memory short?" if status == KILLED else ""
            return GameCrashed(f"The game {self._game} crashed {place} ({how}).{advice}")
        if status in (KILLED, -signal.SIGTERM):
            return HostError(f"Its worker died (status {status}). Is memory short?")
        # No bot can kill it from outside, but what a bot sends may have made it fail.
        return Breakdown(f"Its worker failed (status {status}).")

    def _write(self, message: object) -> None:
        with suppress(OSError):  # If it has died, `receive` finds out.
            self.line.send_bytes(pickle.dumps(message))

    def _start(self) -> None:
        try:
            mark = RawArray("B", 2)
            self._watch = game_calls.Watch(memoryview(mark).cast("B"))
            with spawning.deaf_to_ctrl_c():
                ours, theirs = multiprocess.Pipe()
                with theirs:
                    arguments = theirs, mark, self._prepare
                    process = spawning.spawn(_serve, *arguments, daemon=True, env=self._env)
                self._process, self.line = process, ours
        except OSError as error:
            raise HostError(f"Cannot start a worker: {error}. Use fewer --workers.") from error


def _serve(line: Any, mark: Any, prepare: Callable[[], None] | None) -> None:
    # Ctrl-C reaches the whole foreground group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    game_calls.this_thread.mark = memoryview(mark).cast("B")
    if sys.stderr:
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        faulthandler.enable(all_threads=False)  # It shows the line at which native code crashed.
    if prepare:
        prepare()

    def call_back(name: str, *arguments: object) -> object:
        line.send_bytes(pickle.dumps(_Callback(name, arguments)))
        return pickle.loads(line.recv_bytes())

    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments, names = pickle.loads(line.recv_bytes())
            try:
                answer = function(*arguments, **{name: partial(call_back, name) for name in names})
            except (ArenaError, KeyboardInterrupt) as error:
                answer = error
            line.send_bytes(pickle.dumps(answer))
    os._exit(0)
