"""A started bot or build, however it was started, and how it ended."""

import signal
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox import inventory, pipes
from arena.sandbox.command import KILLED, Command
from arena.sandbox.meter import Meter

# Windows has no signals, and tells of a crash by the exit status.
_FIRST_CRASH = 0xC0000000
_BAD_ADDRESSES = {
    0xC0000005: "it used memory that is not its own",
    0xC00000FD: "it ran out of stack",
    0xC0000374: "it damaged its heap",
}
_CRASHES = _BAD_ADDRESSES | {
    0xC000001D: "it ran an illegal instruction",
    0xC0000094: "it divided by zero",
    0xC0000135: "a DLL that it needs is missing",
    0xC0000139: "a DLL that it needs is of the wrong version",
    0xC0000409: "it aborted, or overran a buffer",
    0xE06D7363: "it did not catch a C++ exception",
}


class Exit(NamedTuple):
    """How a process ended."""

    status: int
    """The exit status, or a negated signal number."""
    cpu: float = 0.0
    peak_kib: int = 0
    """If known. It includes the launcher's few megabytes, even for a program that replaced it."""
    not_started: str | None = None
    """Why the entrant's command could not be executed, if so."""

    @property
    def signal_name(self) -> str:
        """Such as `SIGSEGV`, or nothing if no signal ended it."""
        if self.status >= 0:
            return ""
        try:
            return signal.Signals(-self.status).name
        except ValueError:
            return "unnamed"

    @property
    def used_a_bad_address(self) -> bool:
        return self.signal_name in ("SIGSEGV", "SIGBUS") or self.status in _BAD_ADDRESSES

    def describe(self) -> str:
        if self.not_started:
            return f"could not be started: {self.not_started}"
        if self.signal_name:
            return f"was killed by signal {-self.status} ({self.signal_name})"
        if self.status in _CRASHES:
            return f"crashed, as {_CRASHES[self.status]} (status 0x{self.status:X})"
        status = f"0x{self.status:X}" if self.status >= _FIRST_CRASH else self.status
        return f"exited with status {status}"


class Process(ABC):
    """Its pipes never block.

    Even a pipe that polls as readable may be empty: a bot can reopen it and take its output back.
    """

    pid: int
    stdin: pipes.Pipe
    stdout: pipes.Pipe
    stderr: pipes.Pipe
    meter: Meter

    def __init__(self, command: Command) -> None:
        self.command = command
        self._exit: Exit | None = None
        self._open: list[pipes.Pipe] = []

    @property
    def ended(self) -> bool:
        """Whether `end` has been called."""
        return self._exit is not None

    @property
    def orphaned(self) -> bool:
        """Whether what started it has gone, and taken it along."""
        return False

    def hides_closed_stdout(self) -> bool:
        """Whether it has closed its stdout, though the pipe is still open."""
        return False

    def check_host(self) -> None:
        """Raise HostError if the host may be why this bot has failed."""
        if self.command.built and not inventory.is_whole(self.command.folder):
            raise HostError(
                f"Files have gone from {self.command.folder} since it was built. Run the command "
                "again, or `arena resume`, to build it again."
            )

    def close_stdin(self) -> None:
        if self.stdin in self._open:
            self._open.remove(self.stdin)
            pipes.close(self.stdin)

    @abstractmethod
    def pause(self) -> None:
        """Suspend it, and all that it has started."""

    @abstractmethod
    def resume(self) -> None: ...

    def wait(self, seconds: float) -> bool:
        """Whether the process has ended by itself, or does so within `seconds`."""
        give_up = time.monotonic() + seconds
        while not (ended := self._has_exited()) and time.monotonic() < give_up:
            time.sleep(0.001)
        return ended

    def end(self) -> Exit:
        """Kill whatever still runs, and close the pipes. Raises HostError if we failed it."""
        if self._exit is None:
            self._exit = Exit(KILLED)
            try:
                self._exit = self._kill()
            finally:
                self._close()
        return self._exit

    def discard(self) -> None:
        """`end`, where nothing depends on how it ended, or another error is already on its way."""
        with suppress(HostError):
            self.end()

    @abstractmethod
    def post_mortem(self, last_words: str) -> Exit:
        """`end`, for one that died by itself. Raises HostError if the host is to blame for that."""

    @abstractmethod
    def _has_exited(self) -> bool: ...

    @abstractmethod
    def _kill(self) -> Exit: ...

    def _open_pipes(self, theirs: list[int]) -> None:
        """Adds the descriptors of its three streams to `theirs`, which the caller must close."""
        for inward in (True, False, False):
            ours, far_end = pipes.make(inward)
            self._open.append(ours)
            theirs.append(far_end)
        self.stdin, self.stdout, self.stderr = self._open

    def _close(self) -> None:
        while self._open:
            pipes.close(self._open.pop())
