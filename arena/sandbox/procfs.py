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
    """Some figures of the status file, sizes in KiB, and `Runnable` as 0 or 1."""
    text = read(f"/proc/{pid}/task/{thread or pid}/status")
    if not text:
        return {}
    figures = {name.decode(): int(value) for name, value in _NUMBERS.findall(text)}
    figures["Runnable"] = b"\nState:\tR" in text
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
    total = 0
    for descriptor in _numbered(f"/proc/{pid}/fd"):
        with suppress(OSError):
            held = os.stat(f"/proc/{pid}/fd/{descriptor}")
            total += 0 if held.st_nlink else held.st_size
    return total


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed since boot because memory ran out."""
    found = re.search(rb"\noom_kill (\d+)", read("/proc/vmstat"))
    return int(found[1]) if found else 0


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []
