"""Read what Linux says of a process. One that has gone reads as empty."""

import os
import re
from contextlib import suppress

_NUMBERS = re.compile(
    rb"\n(PPid|VmHWM|VmRSS|VmData|VmPTE|VmSwap|Threads|voluntary_ctxt_switches):\s+(\d+)"
)


def read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 16384)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError):
        return b""


def status(pid: int, thread: int | None = None) -> dict[str, int]:
    """Some figures of the status file, sizes in KiB, and `Runnable` and `Stopped` as 0 or 1."""
    text = read(f"/proc/{pid}/task/{thread or pid}/status")
    if not text:
        return {}
    figures = {name.decode(): int(value) for name, value in _NUMBERS.findall(text)}
    figures["Runnable"] = b"\nState:\tR" in text
    figures["Stopped"] = b"\nState:\tT" in text
    return figures


def threads(pid: int) -> list[int]:
    return _numbered(f"/proc/{pid}/task")


def queued_seconds(pid: int, thread: int) -> float:
    """How long the thread has waited for a core. A wait shows only once it is over."""
    fields = read(f"/proc/{pid}/task/{thread}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def session(leader: int) -> list[int]:
    """Every process in the session of `leader`, which no confined process can leave."""
    members = []
    for pid in _numbered("/proc"):
        with suppress(OSError):
            if os.getsid(pid) == leader:
                members.append(pid)
    return members


def deleted_bytes(pid: int) -> int:
    """The size of the files that a process has deleted and still holds open."""
    return sum(file.st_size for file in _open_files(pid) if not file.st_nlink)


def deleted_maps(pid: int) -> set[bytes]:
    """The inodes of the files that a process has deleted and still maps. Their size is hidden."""
    try:
        with open(f"/proc/{pid}/maps", "rb") as maps:
            return {line.split()[4] for line in maps if line.endswith(b" (deleted)\n")}
    except OSError:
        return set()


def has_closed(pid: int, pipe: int) -> bool:
    """Whether a running process no longer holds the other end of our `pipe`."""
    ours, theirs = os.fstat(pipe), _open_files(pid)
    return bool(theirs) and not any(os.path.samestat(ours, file) for file in theirs)


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed since boot because memory ran out."""
    found = re.search(rb"\noom_kill (\d+)", read("/proc/vmstat"))
    return int(found[1]) if found else 0


def _open_files(pid: int) -> list[os.stat_result]:
    files = []
    for descriptor in _numbered(f"/proc/{pid}/fd"):
        with suppress(OSError):
            files.append(os.stat(f"/proc/{pid}/fd/{descriptor}"))
    return files


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []
