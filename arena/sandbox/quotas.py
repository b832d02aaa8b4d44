"""What the kernel counts for each user, and so for all bots together, and each one's share.

A limit set on one process is compared with the user's total, so it would let one bot use up
another's. The meter counts what each holds instead.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from arena.sandbox import procfs

QUEUEING_SIGNALS = (32, 33, 62)
"""The real-time signals that a bot may send itself: the C library's, and the JVM's."""

_QUEUEING = sum(1 << number - 1 for number in QUEUEING_SIGNALS)
# Counting takes as long as a quick move, so it waits for this much CPU time.
_COUNT_EVERY = 0.01
_FEW_DESCRIPTORS = 64


class Holdings(NamedTuple):
    signals: int = 0
    """Timers and pending signals."""
    pipes: int = 0
    sockets: int = 0
    watches: int = 0

    @property
    def buffers_kib(self) -> int:
        """What its sockets can hold, which the kernel does not count as its memory."""
        return self.sockets and self.sockets * _socket_buffer_kib()

    def beyond(self, share: "Holdings") -> str:
        """The first part of `share` that is passed, in words, or nothing."""
        names = ("timers and pending signals", "pipes", "sockets", "epoll watches")
        parts = zip(self, share, names, strict=True)
        return next((f"more than {most:,} {name}" for held, most, name in parts if held > most), "")


A_BOTS_SHARE = Holdings(signals=256, pipes=64, sockets=64, watches=1024)
A_BUILDS_SHARE = Holdings(signals=1024, pipes=256, sockets=256, watches=1024)


def worth_counting(figures: dict[str, int], cpu_since: float) -> bool:
    """Whether a bot may hold much more than when last counted, going by its status."""
    return (
        cpu_since > _COUNT_EVERY
        or figures.get("SigQ", 0) > A_BOTS_SHARE.signals
        or (cpu_since > 0 and figures.get("FDSize", 0) > _FEW_DESCRIPTORS)
    )


def held_by(pids: Iterable[int]) -> Holdings:
    signals, watches, targets = 0, 0, set[str]()
    for pid in pids:
        signals += _signals(pid)
        for descriptor, target in procfs.descriptors(pid).items():
            targets.add(target)
            if target == "anon_inode:[eventpoll]" and watches <= A_BUILDS_SHARE.watches:
                watches += procfs.count(f"/proc/{pid}/fdinfo/{descriptor}", b"tfd:")
    pipes, sockets = (sum(t.startswith(kind) for t in targets) for kind in ("pipe:", "socket:"))
    return Holdings(signals, pipes, sockets, watches)


def _signals(pid: int) -> int:
    users_total = procfs.status(pid).get("SigQ", 0)
    if users_total <= A_BOTS_SHARE.signals:
        return 0
    held, shared = procfs.count(f"/proc/{pid}/timers", b"ID:"), 0
    for thread in procfs.threads(pid):
        own, shared, blocked = procfs.signal_sets(pid, thread)
        if own & blocked & _QUEUEING:
            # The length of this queue is hidden, but no runtime holds these signals back.
            return users_total
        held += own.bit_count()
    return held + shared.bit_count()


@cache
def _socket_buffer_kib() -> int:
    size = re.match(rb"\d+", procfs.read("/proc/sys/net/core/wmem_default"))
    return int(size[0]) >> 10 if size else 208
