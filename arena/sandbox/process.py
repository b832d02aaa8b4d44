"""A worker's end of the line to its launcher, and the processes started through it."""

import array
import errno
import marshal
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from typing import Any, NamedTuple

from arena.errors import HostError
from arena.launcher.wire import END, ENDED, REPLY, REQUEST, START
from arena.sandbox import bubblewrap, procfs
from arena.sandbox.command import Command
from arena.sandbox.meter import FairMeter, Meter
from arena.sandbox.python import Python

_BOOT = (
    "import sys; startup = set(sys.modules); "
    "from arena.launcher.serve import main; main(startup, {confined})"
)
_SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.EIO)


class Launcher:
    """One launcher process. It kills its children and exits when this end is closed, or dies."""

    def __init__(self, python: Python, confined: bool) -> None:
        self.out_of_memory_kills = procfs.out_of_memory_kills() if confined else 0
        self._line, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [python.executable, "-c", _BOOT.format(confined=confined)],
                stdin=theirs.fileno(),
                # Pipes, so that a warm bot's sys.stdout is set up as a cold one's would be.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd="/",
                env=python.env,
                # Out of reach of Ctrl-C, so that it lives to clean up.
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, descriptors: list[int]) -> int:
        attached = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))
        pid: int = self._call(REQUEST.pack(START, 0), [attached])[0]
        if pid < 0:
            raise HostError(f"The host cannot start a process: {os.strerror(-pid)}.")
        return pid

    def has_ended(self, pid: int) -> bool:
        return bool(self._call(REQUEST.pack(ENDED, pid), [])[0])

    def end(self, pid: int) -> tuple[int, float, int]:
        try:
            status, cpu, peak = self._call(REQUEST.pack(END, pid), [])
        except HostError:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            raise
        return os.waitstatus_to_exitcode(status), cpu, peak

    def close(self) -> bytes:
        """End the launcher and its children. Returns anything that it printed."""
        self._line.close()
        assert self._process.stdout
        return b"" if self._process.stdout.closed else self._process.communicate()[0]

    def _call(self, request: bytes, attached: list[Any]) -> tuple[Any, ...]:
        try:
            self._line.sendmsg([request], attached)
            reply = self._line.recv(REPLY.size, socket.MSG_WAITALL)
        except OSError:
            reply = b""
        except BaseException:
            self.close()  # An interrupted call would leave its reply for the next one.
            raise
        if not reply:
            last_words = self.close().decode(errors="replace").strip().splitlines()[-1:]
            raise HostError(" ".join(["The launcher of bots has died.", *last_words]))
        return REPLY.unpack(reply)


class Exit(NamedTuple):
    """How a process ended."""

    status: int
    """The exit status, or a negated signal number."""
    cpu: float
    peak_kib: int
    """Includes the launcher's few megabytes, even for a program that replaced it."""
    not_started: str | None
    """Why the entrant's command could not be executed, if so."""

    def describe(self) -> str:
        if self.not_started:
            return f"could not be started: {self.not_started}"
        if self.status >= 0:
            return f"exited with status {self.status}"
        try:
            name = signal.Signals(-self.status).name
        except ValueError:
            name = "unnamed"
        return f"was killed by signal {-self.status} ({name})"


class Process:
    """A started bot or build. Its pipes are raw descriptors, and `stdin` does not block."""

    def __init__(
        self, launcher: Launcher, command: Command, orders: dict[str, Any], backend: str
    ) -> None:
        self.command = command
        self._launcher = launcher
        self._backend = backend
        self._exit: Exit | None = None
        self._channel, far_end = socket.socketpair()
        self._open: list[int] = []
        theirs = [far_end.detach()]
        try:
            for ours_is in (1, 0, 0):
                ends = os.pipe()
                self._open.append(ends[ours_is])
                theirs.insert(-1, ends[1 - ours_is])
            self.pid = launcher.start(theirs)
        except BaseException:
            self._close()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        self.stdin, self.stdout, self.stderr = self._open
        os.set_blocking(self.stdin, False)
        self._channel.sendall(marshal.dumps(orders))
        self._channel.shutdown(socket.SHUT_WR)
        self._bot_pid = self._find_bot() if backend == "bubblewrap" else self.pid
        self.meter = Meter() if backend == "none" else FairMeter(self._bot_pid)

    def close_stdin(self) -> None:
        if self.stdin in self._open:
            self._open.remove(self.stdin)
            os.close(self.stdin)

    def send_signal(self, number: int) -> None:
        """Signal the whole group. Its id is safe to use, as only `end` reaps the leader."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def wait(self, seconds: float) -> bool:
        """Whether the process has ended by itself, or does so within `seconds`."""
        give_up = time.monotonic() + seconds
        while not (ended := self._launcher.has_ended(self.pid)) and time.monotonic() < give_up:
            time.sleep(0.001)
        return ended

    def end(self) -> Exit:
        """Kill whatever still runs, and close the pipes. Raises HostError if we failed it."""
        if self._exit is None:
            self._exit = Exit(-signal.SIGKILL, 0.0, 0, None)
            try:
                status, cpu, peak = self._launcher.end(self.pid)
                if self._backend == "bubblewrap" and 128 < status <= 128 + signal.NSIG:
                    status = 128 - status  # It reports a signal as a shell would.
                self._exit = Exit(status, cpu, peak, self._failure_to_start())
            finally:
                self._close()
        return self._exit

    def host_failure(self, last_words: str) -> str | None:
        """If the host is to blame for the death of this process, the reason."""
        killed = self.end().status == -signal.SIGKILL and self._backend != "none"
        if killed and procfs.out_of_memory_kills() > self._launcher.out_of_memory_kills:
            return "The machine ran out of memory and killed a bot. Use fewer --workers."
        # A bot that we saw running cannot pass its own words off as bubblewrap's.
        never_ran = self._backend == "bubblewrap" and self._bot_pid == self.pid
        if never_ran and last_words.startswith("bwrap: ") and "execvp" not in last_words:
            return f"bubblewrap could not set up the sandbox: {last_words.splitlines()[0]!r}."
        return None

    def _failure_to_start(self) -> str | None:
        try:
            report = self._channel.recv(4096).decode(errors="replace")
        except ConnectionError:
            return None  # We killed it before it had read its orders.
        if not report:
            return None
        stage, code, words = report.split(" ", 2)
        if stage == "exec" and self.command.entrants_own and int(code) not in _SHORTAGES:
            return os.strerror(int(code))
        raise HostError(f"The host could not {stage} a process: {words}.")

    def _find_bot(self) -> int:
        """Wait until bubblewrap has built the sandbox. That time is not the bot's."""
        give_up = time.monotonic() + 60
        while not (pid := bubblewrap.inner_pid(self.pid)):
            if self._launcher.has_ended(self.pid) or time.monotonic() > give_up:
                return self.pid
            time.sleep(0.0005)
        return pid

    def _close(self) -> None:
        self._channel.close()
        while self._open:
            os.close(self._open.pop())
