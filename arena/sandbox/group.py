"""A process and all that it starts, in a process group of Unix. A guard ends them if we die."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

# Its stdin ends when we do, however we die. As it leads the group, nothing is ever unguarded.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")


class Group:
    def __init__(
        self, argv: Sequence[str], folder: str, env: Mapping[str, str], streams: Sequence[int]
    ) -> None:
        """`streams` are its stdin, stdout and stderr. Raises OSError if it cannot start."""
        nowhere = subprocess.DEVNULL
        self._guard = subprocess.Popen(
            _GUARD, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, env={}, process_group=0
        )
        try:
            self._process = subprocess.Popen(
                argv,
                stdin=streams[0],
                stdout=streams[1],
                stderr=streams[2],
                cwd=folder,
                env=env,
                process_group=self._guard.pid,
            )
        except BaseException:
            self._guard.communicate()
            raise
        self.pid, self._cpu = self._process.pid, 0.0

    def has_exited(self) -> bool:
        return self._reap(os.WNOHANG)

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)
        os.kill(self._guard.pid, signal.SIGCONT)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def kill(self) -> tuple[int, float]:
        """End them all. Returns the process's status and CPU seconds."""
        self._signal(signal.SIGKILL)
        if not self.has_exited():
            os.kill(self.pid, signal.SIGKILL)  # It may have left the group.
        self._reap(0)
        self._guard.communicate()
        return self._process.returncode, self._cpu

    def _signal(self, number: int) -> None:
        """The group's id is safe to use, as only `kill` reaps the guard."""
        with suppress(ProcessLookupError, PermissionError):  # All of them have ended.
            os.killpg(self._guard.pid, number)

    def _reap(self, options: int) -> bool:
        """Popen's own wait would not tell the CPU time."""
        if self._process.returncode is None:
            ended, status, usage = os.wait4(self.pid, options)
            if ended:
                self._process.returncode = os.waitstatus_to_exitcode(status)
                self._cpu = usage.ru_utime + usage.ru_stime
        return self._process.returncode is not None
