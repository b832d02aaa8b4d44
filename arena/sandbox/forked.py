"""A worker's end of the line to its launcher, and the processes forked by it. Linux only."""

import array
import errno
import marshal
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from typing import Any

from arena.errors import HostError
from arena.launcher.wire import END, ENDED, REPLY, REQUEST, START
from arena.sandbox import bubblewrap, capacity, procfs
from arena.sandbox.command import Command
from arena.sandbox.meter import FairMeter, Meter
from arena.sandbox.process import Exit, Process
from arena.sandbox.python import Python

# The first place on the path is the working directory, which is kept for the bot's folder.
_BOOT = (
    "import sys; del sys.path[0]; startup = set(sys.modules); "
    "from arena.launcher.serve import main; main(startup, {confined})"
)
_SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.EIO)


class Launcher:
    """One launcher process. It kills its children and exits when this end is closed, or dies."""

    def __init__(self, python: Python, confined: bool) -> None:
        self._out_of_memory_kills = procfs.out_of_memory_kills() if confined else 0
        self._children: set[int] = set()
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
        self._children.add(pid)
        return pid

    def has_ended(self, pid: int) -> bool:
        return bool(self._call(REQUEST.pack(ENDED, pid), [])[0])

    def end(self, pid: int) -> tuple[int, float, int]:
        status, cpu, peak = self._call(REQUEST.pack(END, pid), [])
        self._children.remove(pid)
        return os.waitstatus_to_exitcode(status), cpu, peak

    def signal(self, pid: int, number: int) -> None:
        """Signal a child's whole group. Its id is safe to use, as only `end` reaps the leader."""
        if pid in self._children:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, number)

    def memory_ran_out(self) -> bool:
        """Whether the kernel has killed a process for want of memory since we last asked."""
        before, self._out_of_memory_kills = self._out_of_memory_kills, procfs.out_of_memory_kills()
        return self._out_of_memory_kills > before

    def close(self) -> bytes:
        """End the launcher and its children. Returns anything that it printed."""
        assert self._process.stdout
        if self._process.stdout.closed:
            return b""
        with self._line, suppress(OSError):
            self._line.shutdown(socket.SHUT_RDWR)  # A fork of this process may hold a copy.
        if self._process.wait():
            # It was killed, and the parent-death signal does not reach every descendant.
            for pid in self._children:
                self.signal(pid, signal.SIGKILL)
        self._children.clear()
        return self._process.communicate()[0]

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


class ForkedProcess(Process):
    def __init__(self, launcher: Launcher, command: Command, orders: dict[str, Any]) -> None:
        super().__init__(command)
        self._launcher = launcher
        self._backend = backend = orders["backend"]
        self._never_ran = False
        self._channel, far_end = socket.socketpair()
        try:
            self.pid = self._fork(far_end.detach())
            with suppress(OSError):  # It has died already, and `end` will say why.
                self._channel.sendall(marshal.dumps(orders))
                self._channel.shutdown(socket.SHUT_WR)
            self._bot_pid = self._find_bot() if backend == "bubblewrap" else self.pid
        except BaseException:
            self._close()
            raise
        self.meter = Meter() if backend == "none" else FairMeter(self._bot_pid)

    @property
    def orphaned(self) -> bool:
        return not self._launcher.alive

    def hides_closed_stdout(self) -> bool:
        """bubblewrap keeps the pipe open."""
        return self._backend == "bubblewrap" and procfs.has_closed(self._bot_pid, self.stdout)

    def check_host(self) -> None:
        super().check_host()
        if self._backend != "none":
            capacity.check_tasks_left()

    def pause(self) -> None:
        self._launcher.signal(self.pid, signal.SIGSTOP)

    def resume(self) -> None:
        self._launcher.signal(self.pid, signal.SIGCONT)

    def post_mortem(self, last_words: str) -> Exit:
        ending = self.end()
        killed = ending.status == -signal.SIGKILL and self._backend != "none"
        if killed and self._launcher.memory_ran_out():
            raise HostError("The machine ran out of memory and killed a bot. Use fewer --workers.")
        if not self._never_ran:
            return ending
        # The bot never ran, so these words are bubblewrap's own.
        complaint = last_words.strip().rpartition("\n")[2]
        if "bwrap: execvp " in last_words and self.command.entrants_own:
            return ending._replace(not_started=complaint.rpartition(": ")[2])
        raise HostError(f"bubblewrap could not start a process: {complaint!r}.")

    def _has_exited(self) -> bool:
        return self._launcher.has_ended(self.pid)

    def _kill(self) -> Exit:
        status, cpu, peak = self._launcher.end(self.pid)
        if self._backend == "bubblewrap" and 128 < status <= 128 + signal.NSIG:
            status = 128 - status  # It reports a signal as a shell would.
        return Exit(status, cpu, peak, self._failure_to_start(status))

    def _fork(self, channel: int) -> int:
        theirs: list[int] = []
        try:
            self._open_pipes(theirs)
            return self._launcher.start([*theirs, channel])
        finally:
            for descriptor in (*theirs, channel):
                os.close(descriptor)

    def _failure_to_start(self, status: int) -> str | None:
        try:
            report = self._channel.recv(4096).decode(errors="replace")
        except ConnectionError:
            return None  # We killed it before it had read its orders.
        if not report or report.startswith("{"):
            # bubblewrap reports an exit code only of a program that it did execute.
            wrapped = self._backend == "bubblewrap"
            self._never_ran = wrapped and status > 0 and "exit-code" not in report
            return None
        stage, code, words = report.split(" ", 2)
        own_command = self.command.entrants_own and self._backend != "bubblewrap"
        own_command |= int(code) == errno.E2BIG  # Only the names in its sources can be that long.
        if stage == "exec" and own_command and int(code) not in _SHORTAGES:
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
        super()._close()
