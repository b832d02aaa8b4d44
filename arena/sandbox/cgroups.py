"""Read the limits that a container or a service manager has put on this process."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path("/")


def cores() -> float | None:
    """The cores' worth of CPU time that we may use."""
    quotas = []
    for folder in _folders("cpu"):
        both = _numbers(folder, "cpu.max") or _numbers(
            folder, "cpu.cfs_quota_us", "cpu.cfs_period_us"
        )
        if len(both) == 2:
            quotas.append(both[0] / both[1])
    return min(quotas, default=None)


def memory_bytes() -> int | None:
    names = ("memory.max", "memory.limit_in_bytes")
    return min((n for each in _folders("memory") for n in _numbers(each, *names)), default=None)


def tasks_left() -> int | None:
    """How many more processes and threads may start."""
    pairs = (_numbers(folder, "pids.max", "pids.current") for folder in _folders("pids"))
    return min((pair[0] - pair[1] for pair in pairs if len(pair) == 2), default=None)


def _folders(controller: str) -> Iterator[Path]:
    """Our group and those above it, in version 1 or 2."""
    for line in _text(ROOT / "proc/self/cgroup").splitlines():
        _, names, group = line.split(":", 2)
        if not names or controller in names.split(","):
            # A container sees its own group at the top, whatever path it is told.
            path = PurePosixPath(group.lstrip("/"))
            yield from (ROOT / "sys/fs/cgroup" / names / each for each in (path, *path.parents))


def _numbers(folder: Path, *names: str) -> list[int]:
    """No limit, which is written `max` or `-1`, gives no number."""
    return [int(word) for name in names for word in _text(folder / name).split() if word.isdigit()]


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
