"""How many games this machine can hold at once, with every bot at its limits."""

import math
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox import cgroups, procfs
from arena.sandbox.command import MOST_DESCRIPTORS, MOST_THREADS
from arena.sandbox.quotas import A_BOTS_SHARE

_SEATS = 5
# A worker, its launcher, and bubblewrap's two processes a seat.
_OWN_TASKS = 16
_OWN_MB = 128
_TASKS_A_GAME = _SEATS * MOST_THREADS + _OWN_TASKS
_SIGNALS_A_GAME = _SEATS * A_BOTS_SHARE.signals
_LAST_TASKS = 4
_BUSY = 4
"""The load a core above which a slow game is surely the machine's doing."""


class _Quota(NamedTuple):
    what: str
    left: int
    each_game: int
    setting: str


def cores() -> list[int]:
    """The cores that this process may run on."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def default_workers(memory_mb: int) -> int:
    """One a core, or as many as the limits on this process leave room for."""
    if sys.platform != "linux":  # Elsewhere a bot pays for its wait for a core.
        return math.ceil(len(cores()) / _SEATS)
    most = [len(cores()), math.ceil(cgroups.cores() or sys.maxsize)]
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    memory = min(installed, cgroups.memory_bytes() or installed)
    most.append((memory >> 20) // (_SEATS * memory_mb + _OWN_MB))
    most += (quota.left // quota.each_game for quota in _quotas(len(cores())))
    return max(1, min(most))


def may_be_overloaded() -> bool:
    """Whether a slow game may be the machine's doing. Windows does not tell its load."""
    return sys.platform == "win32" or os.getloadavg()[0] > _BUSY * (os.cpu_count() or 1)


def check_room(games: int) -> None:
    """Raise HostError if, in that many games at once, one bot could use up what another needs."""
    import resource

    if (most := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) in range(MOST_DESCRIPTORS):
        raise HostError(
            f"A process may open only {most} files here, and a bot is promised "
            f"{MOST_DESCRIPTORS}. Raise `ulimit -n`."
        )
    for what, left, each_game, setting in _quotas(games):
        if left < games * each_game:
            need = "a game needs" if games == 1 else f"{games} games at once need"
            fewer = ", or use fewer --workers" if left >= each_game else ""
            raise HostError(
                f"Only {max(left, 0):,} more {what} are allowed here, and {need} room for "
                f"{games * each_game:,}, or one bot could starve another. Raise {setting}{fewer}."
            )


def check_tasks_left() -> None:
    """Raise HostError if a thread could hardly be started just now."""
    for quota in _task_quotas(0):
        if quota.left < _LAST_TASKS:
            raise HostError(f"No more {quota.what} are allowed here. Raise {quota.setting}.")


def _quotas(games: int) -> Iterator[_Quota]:
    import resource

    yield from _task_quotas(games)
    if (most := resource.getrlimit(resource.RLIMIT_SIGPENDING)[0]) != resource.RLIM_INFINITY:
        left = most - procfs.status(os.getpid()).get("SigQ", 0)
        yield _Quota("timers and pending signals", left, _SIGNALS_A_GAME, "`ulimit -i`")


def _task_quotas(games: int) -> Iterator[_Quota]:
    import resource

    what = "processes and threads"
    if (left := cgroups.tasks_left()) is not None:
        setting = "the container's --pids-limit, or the service's TasksMax"
        yield _Quota(what, left, _TASKS_A_GAME, setting)
    most = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    if os.getuid() and most != resource.RLIM_INFINITY:  # It does not bind root.
        # The whole machine's count is quick to read, and mostly settles it.
        in_use = int(procfs.read("/proc/loadavg").partition(b"/")[2].partition(b" ")[0] or most)
        if most - in_use < games * _TASKS_A_GAME + _LAST_TASKS:
            in_use = procfs.tasks_of_user(os.getuid())
        yield _Quota(what, most - in_use, _TASKS_A_GAME, "`ulimit -u`")
