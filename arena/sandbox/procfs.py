"""Read what Linux says of a process. One that has gone reads as empty."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

_NUMBERS = re.compile(
    rb"\n(PPid|Uid|FDSize|VmHWM|VmRSS|VmData|VmPTE|VmSwap|Threads|SigQ|voluntary_ctxt_switches)"
    rb":\s+(\d+)"
)
_SIGNAL_SETS = re.compile(rb"\n(?:SigPnd|ShdPnd|SigBlk):\s+(\w+)")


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


@cache
def counts_waits() -> bool:
    """Whether this kernel tells how long a thread has waited for a core."""
    return any(map(int, read("/proc/self/schedstat").split()))


def signal_sets(pid: int, thread: int) -> list[int]:
    """As bits: the signals pending for the thread, those for its process, and those it blocks."""
    text = read(f"/proc/{pid}/task/{thread}/status")
    return [int(bits, 16) for bits in _SIGNAL_SETS.findall(text)] or [0, 0, 0]


def count(path: str, word: bytes) -> int:
    """How often `word` is in the first 256 KiB of a file, which may be far longer."""
    try:
        with open(path, "rb") as file:
            return file.read(256 << 10).count(word)
    except OSError:
        return 0


def descriptors(pid: int) -> dict[int, str]:
    """What each open descriptor leads to, such as `pipe:[1234]`."""
    targets = {}
    for descriptor in _numbered(f"/proc/{pid}/fd"):
        with suppress(OSError):
            targets[descriptor] = os.readlink(f"/proc/{pid}/fd/{descriptor}")
    return targets


def tasks_of_user(uid: int) -> int:
    """The processes and threads of a user, as far as we can see them."""
    total = 0
    for pid in _numbered("/proc"):
        with suppress(OSError):
            figures = status(pid)
            total += figures["Threads"] if figures.get("Uid") == uid else 0
    return total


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


def file_system(path: Path) -> str:
    """The type of the one that holds `path`, such as `ext4`."""
    kinds = {}
    with suppress(OSError), open("/proc/self/mounts", errors="surrogateescape") as mounts:
        for _, place, kind, *_ in map(str.split, mounts):
            kinds[Path(place.replace("\\040", " "))] = kind
    return next((kinds[each] for each in (path, *path.parents) if each in kinds), "")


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
