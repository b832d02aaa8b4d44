"""A process started with `subprocess`, unconfined: the way of Windows and macOS."""

import errno
import os
import sys

from arena.errors import HostError
from arena.sandbox.command import BASE_ENV, Command
from arena.sandbox.meter import Meter
from arena.sandbox.process import Exit, Process

if sys.platform == "win32":
    from arena.sandbox.windows.job import Job as Group
else:
    from arena.sandbox.group import Group

# Any other failure, such as a shortage or a virus scanner's veto, is the host's.
_NO_PROGRAM = (errno.ENOENT, errno.ENOTDIR, errno.ENOEXEC, errno.EACCES, errno.E2BIG)
_ENDED_BY_WINDOWS = {
    0xC000013A: "its console was interrupted or closed",
    0xC0000142: "Windows could not set it up. Use fewer --workers",
    0xC000012D: "the machine ran out of memory. Use fewer --workers",
}


class PortableProcess(Process):
    def __init__(self, command: Command) -> None:
        super().__init__(command)
        self.pid, self.meter = 0, Meter()
        self._group: Group | None = None
        self._not_started: str | None = None
        theirs: list[int] = []
        try:
            self._open_pipes(theirs)
            self._start(theirs)
        except BaseException:
            self._close()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def pause(self) -> None:
        if self._group:
            self._group.pause()

    def resume(self) -> None:
        if self._group:
            self._group.resume()

    def post_mortem(self, last_words: str) -> Exit:
        ending = self.end()
        if why := _ENDED_BY_WINDOWS.get(ending.status):
            raise HostError(f"A process ended, as {why}.")
        return ending

    def _start(self, streams: list[int]) -> None:
        command = self.command
        try:
            self._group = Group(command.argv, command.folder, {**BASE_ENV, **command.env}, streams)
        except OSError as error:
            is_its_own = command.entrants_own and os.path.isdir(command.folder)
            if not (is_its_own and error.errno in _NO_PROGRAM):
                raise
            self._not_started = os.strerror(error.errno)
        else:
            self.pid = self._group.pid

    def _has_exited(self) -> bool:
        return not self._group or self._group.has_exited()

    def _kill(self) -> Exit:
        group, self._group = self._group, None
        return Exit(*group.kill()) if group else Exit(126, not_started=self._not_started)
