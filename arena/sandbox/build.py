"""Run a build to its end, within limits on time, memory, processes and disk."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from arena.sandbox import capacity, pipes, procfs, quotas
from arena.sandbox.command import Command
from arena.sandbox.process import Process
from arena.sandbox.sandbox import Sandbox

_LOOK_EVERY = 0.02
# A longer gap between looks means that we were suspended. Counting its files takes less.
_LONGEST_STALL = 5.0
_LONGEST_PATH = 2048
_MOST_OUTPUT = 16 << 10
# Nobody can see the size of these, so their number is limited instead.
_MOST_DELETED_MAPS = 8


class BuildLimits(NamedTuple):
    seconds: float = 120
    memory_mb: int = 2048
    tasks: int = 256
    """Processes and threads together."""
    disk_mb: int = 256
    files: int = 10_000


class BuildResult(NamedTuple):
    failure: str | None
    output: str
    """The start of what the build printed, where a compiler names the first error."""


def run_build(sandbox: Sandbox, command: Command, limits: BuildLimits) -> BuildResult:
    process = sandbox.start(command)
    try:
        process.close_stdin()
        printed = _Output(process)
        breach = _watch(process, printed, limits, confined=sandbox.host.backend != "none")
        process.end()
    finally:
        process.discard()
    output = printed.start.decode(errors="replace").strip()
    if breach := breach or _breach([], command.folder, limits):
        return BuildResult(breach, output)
    ending = process.post_mortem(output)
    if ending.signal_name == "SIGSYS":
        return BuildResult(f"it asked for more than {limits.memory_mb} MB of memory", output)
    if ending.status:
        if sandbox.host.backend != "none":
            capacity.check_tasks_left()
        return BuildResult(f"{os.path.basename(command.argv[0])} {ending.describe()}", output)
    return BuildResult(None, output)


class _Output:
    """Keeps the start of both output streams, and throws the rest away."""

    def __init__(self, process: Process) -> None:
        self.start = b""
        self._poll = pipes.poll()
        for pipe in (process.stdout, process.stderr):
            self._poll.register(pipe, pipes.IN)

    def read(self, patience: float) -> None:
        for pipe, _ in self._poll.poll(patience * 1000):
            with suppress(BlockingIOError):
                chunk = pipes.read(pipe, 65536)
                self.start += chunk[: _MOST_OUTPUT - len(self.start)]
                if not chunk:
                    self._poll.unregister(pipe)


def _watch(process: Process, printed: _Output, limits: BuildLimits, confined: bool) -> str | None:
    """Wait for the command's exit, not its pipes: it may close them, or a daemon hold them."""
    looked, took = time.monotonic(), 0.0
    while not process.wait(0):
        printed.read(_LOOK_EVERY)
        if (now := time.monotonic()) - looked >= _LOOK_EVERY:
            looked, took = now, took + min(now - looked, _LONGEST_STALL)
            if took > limits.seconds:
                return f"it took more than {limits.seconds:g} s"
            members = procfs.session(process.pid) if confined else []
            if breach := _breach(members, process.command.folder, limits):
                return breach
    printed.read(0)
    return None


def _breach(members: list[int], folder: str, limits: BuildLimits) -> str | None:
    tasks = memory = 0
    for pid in members:
        figures = procfs.status(pid)
        tasks += figures.get("Threads", 0)
        memory += figures.get("VmRSS", 0) + figures.get("VmPTE", 0)
    if max(tasks, len(members)) > limits.tasks:
        return f"it started more than {limits.tasks} processes and threads"
    if memory > limits.memory_mb << 10:
        return f"it used more than {limits.memory_mb} MB of memory"
    if hoard := quotas.held_by(members).beyond(quotas.A_BUILDS_SHARE):
        return f"it held {hoard}"
    if len(set().union(*map(procfs.deleted_maps, members))) > _MOST_DELETED_MAPS:
        return f"it kept more than {_MOST_DELETED_MAPS} deleted files mapped"
    files, size = 0, sum(map(procfs.deleted_bytes, members))
    # A folder that we cannot list could hide any amount.
    hidden: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=hidden.append):
        files += len(folders) + len(names)
        if files > limits.files:
            return f"it made more than {limits.files} files"
        if parent.count(os.sep) - folder.count(os.sep) > 64:
            return "it made folders more than 64 deep"
        if len(os.fsencode(parent)) > len(os.fsencode(folder)) + _LONGEST_PATH:
            return f"it made a path of more than {_LONGEST_PATH} bytes"
        for name in names:
            with suppress(FileNotFoundError, PermissionError):
                size += os.lstat(os.path.join(parent, name)).st_size
    if any(not isinstance(error, FileNotFoundError) for error in hidden):
        return "it made a folder that cannot be read"
    if size >= limits.disk_mb << 20:
        return f"it wrote more than {limits.disk_mb} MB"
    return None
