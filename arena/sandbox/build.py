"""Run a build to its end, within limits on time, memory, processes and disk."""

import os
import select
import signal
import time
from contextlib import suppress
from typing import NamedTuple

from arena.sandbox import procfs
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox

_LOOK_EVERY = 0.02
_MOST_OUTPUT = 16 << 10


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
        pipes = select.poll()
        unread = {process.stdout, process.stderr}
        for descriptor in unread:
            pipes.register(descriptor, select.POLLIN)
        output, breach = b"", None
        started = looked = time.monotonic()
        while unread and not breach:
            for descriptor, _ in pipes.poll(_LOOK_EVERY * 1000):
                chunk = os.read(descriptor, 65536)
                output += chunk[: _MOST_OUTPUT - len(output)]
                if not chunk:
                    pipes.unregister(descriptor)
                    unread.remove(descriptor)
            if (now := time.monotonic()) - started > limits.seconds:
                breach = f"it took more than {limits.seconds:g} s"
            elif now - looked >= _LOOK_EVERY:
                looked = now
                members = [] if sandbox.host.backend == "none" else procfs.session(process.pid)
                breach = _breach(members, command.folder, limits)
        if not breach:
            # Tools may close their output a moment before they exit.
            process.wait(2.0)
    finally:
        ending = process.end()
    failure = breach or _breach([], command.folder, limits) or ending.not_started
    if not failure and ending.status == -signal.SIGSYS:
        failure = f"it asked for more than {limits.memory_mb} MB of memory"
    elif not failure and ending.status:
        failure = f"{os.path.basename(command.argv[0])} {ending.describe()}"
    return BuildResult(failure, output.decode(errors="replace").strip())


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
    files, size = 0, sum(map(procfs.deleted_bytes, members))
    # A folder that we cannot list could hide any amount.
    hidden: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=hidden.append):
        files += len(folders) + len(names)
        if files > limits.files:
            return f"it made more than {limits.files} files"
        if parent.count(os.sep) - folder.count(os.sep) > 64:
            return "it made folders more than 64 deep"
        for name in names:
            with suppress(FileNotFoundError, PermissionError):
                size += os.lstat(os.path.join(parent, name)).st_size
    if any(not isinstance(error, FileNotFoundError) for error in hidden):
        return "it made a folder that cannot be read"
    if size >= limits.disk_mb << 20:
        return f"it wrote more than {limits.disk_mb} MB"
    return None
