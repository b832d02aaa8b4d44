"""How much time and memory a running bot has used."""

import time
from typing import NamedTuple

from arena.sandbox import procfs, quotas

LOOK_EVERY = 0.005
"""The seconds between observations of a bot whose reply is due."""
# Looking costs more than a quick move, in which nobody sleeps long or fills much memory.
_QUICK = 0.002
_LONGEST_GAP = 0.1


def _watched(gap: float) -> float:
    """The seconds that count, of those between two looks.

    After a long gap, nothing is known: all may have been suspended, the bot along with us.
    """
    return gap if gap <= _LONGEST_GAP else LOOK_EVERY


class Memory(NamedTuple):
    """Sizes in KiB."""

    peak: int = 0
    allocated: int = 0
    threads: int = 0
    hoard: str = ""
    """The share of a quota that it has passed, if any, such as `more than 64 pipes`."""


class Meter:
    """A plain stopwatch, for any system: it charges wall time and sees no memory.

    A reply may have lain in the pipe while the referee was busy, say with a person at the table.
    So only the time for which it was seen to be missing is charged, and one more look at most.
    It reads `perf_counter`, since `monotonic` ticks only every 16 ms on Windows.
    """

    def __init__(self) -> None:
        self._seen_at = self._slept = 0.0
        self.cpu = 0.0
        """CPU seconds of all threads, as of the last `stop`."""

    def start(self) -> None:
        """The bot has just been sent a request."""
        self._seen_at = time.perf_counter()

    def spent(self) -> float:
        """The seconds to charge since the last `stop`."""
        return self._slept

    def stop(self) -> float:
        """The bot has answered. Returns the seconds to charge for the move."""
        unseen = min(time.perf_counter() - self._seen_at, LOOK_EVERY)
        spent, self._slept = self._slept + unseen, 0.0
        return spent

    def is_slow(self) -> bool:
        """Whether enough time has passed since `start`, or the last look, to be worth one."""
        return time.perf_counter() - self._seen_at > _QUICK

    def may_have_grown(self) -> bool:
        """Whether it had computed for long, when last timed, since `memory` was read."""
        return False

    def observe(self) -> float:
        """The seconds that the bot newly appears to have slept. See `charge_sleep`."""
        before, self._seen_at = self._seen_at, time.perf_counter()
        return _watched(self._seen_at - before)

    def charge_sleep(self, seconds: float) -> None:
        """Charge an observation, once it is certain that the bot was not waiting for us."""
        self._slept += seconds

    def mostly_asleep(self) -> bool | None:
        """Whether this move's time went to waiting rather than computing, if that is known."""
        return None

    def suspended(self) -> bool:
        """Whether a signal has stopped it, as far as is known."""
        return False

    def memory(self) -> Memory:
        return Memory()


class _Thread(NamedTuple):
    runnable: bool
    sleeps: int
    queued: float


class FairMeter(Meter):
    """Charges the CPU time of all threads, at any moment, and sleep while a reply is due.

    Sleep is what is left of wall time after CPU time and the wait for a core. It is sampled
    during the move, as the time of a reply is unknown if the referee itself was kept waiting.
    Whatever is uncertain counts in the bot's favour.
    """

    def __init__(self, pid: int) -> None:
        super().__init__()
        self._pid = pid
        # What clock_getcpuclockid(3) returns, which Python does not offer.
        self._clock = (~pid << 3) | 2
        self._threads: dict[int, _Thread] = {}
        self._seen_cpu = self._unproven = self._latest_cpu = self._weighed_at = 0.0
        self._holdings, self._counted_at = quotas.Holdings(), 0.0

    def start(self) -> None:
        self._seen_at, self._seen_cpu, self._unproven = time.perf_counter(), self.cpu, 0.0

    def spent(self) -> float:
        return self._read_cpu() - self.cpu + self._slept

    def stop(self) -> float:
        cpu = self._read_cpu()
        spent = cpu - self.cpu + self._slept
        self.cpu, self._slept = cpu, 0.0
        return spent

    def may_have_grown(self) -> bool:
        return self._latest_cpu - self._weighed_at > _QUICK

    def observe(self) -> float:
        # The time is read first and the CPU last, so a delay in between cannot look like sleep.
        now = time.perf_counter()
        before, self._threads = self._threads, self._read_threads()
        cpu = self._read_cpu()
        off_core = _watched(now - self._seen_at) - (cpu - self._seen_cpu)
        self._seen_at, self._seen_cpu = now, cpu
        earlier, self._unproven = self._unproven, 0.0

        if not procfs.counts_waits():
            # Then only a bot that wanted no core at either end of the stretch was surely asleep.
            awake = any(each.runnable for each in (*before.values(), *self._threads.values()))
            return 0.0 if awake or not before else max(0.0, off_core)
        waits = []
        for tid, thread in self._threads.items():
            old = before.get(tid, _Thread(False, -1, 0.0))
            if old.runnable and thread.runnable and old.sleeps == thread.sleeps:
                return 0.0  # It wanted a core all along.
            waits.append(thread.queued - old.queued)
        if any(old.runnable and tid not in self._threads for tid, old in before.items()):
            return 0.0  # A thread has ended, and the record of its wait went with it.
        if not any(thread.runnable for thread in self._threads.values()):
            # Threads that wait side by side must not buy a multiple of that time as free sleep.
            return max(0.0, earlier + off_core - max(waits, default=off_core))
        # A wait in progress is not in the figures yet, so this stretch is judged next time.
        waited = sum(waits)
        self._unproven = max(0.0, off_core - max(0.0, waited - earlier))
        return max(0.0, earlier - waited)

    def mostly_asleep(self) -> bool:
        return self._slept > self.spent() / 2

    def suspended(self) -> bool:
        return bool(procfs.status(self._pid).get("Stopped"))

    def memory(self) -> Memory:
        self._weighed_at, task = self._latest_cpu, self._pid
        figures = procfs.status(task)
        if "VmRSS" not in figures and figures.get("Threads", 0) > 1:
            # The main thread has exited, and only the others know the memory.
            task = max({*procfs.threads(self._pid), 0} - {self._pid})
            figures = procfs.status(self._pid, task)
        if quotas.worth_counting(figures, self._latest_cpu - self._counted_at):
            self._holdings, self._counted_at = quotas.held_by([task]), self._latest_cpu
        held = sum(figures.get(name, 0) for name in ("VmRSS", "VmSwap", "VmPTE"))
        peak = max(held + self._holdings.buffers_kib, figures.get("VmHWM", 0))
        hoard = self._holdings.beyond(quotas.A_BOTS_SHARE)
        return Memory(peak, figures.get("VmData", 0), figures.get("Threads", 0), hoard)

    def _read_cpu(self) -> float:
        try:  # noqa: SIM105 - this is on the path of every move
            self._latest_cpu = time.clock_gettime(self._clock)
        except OSError:
            pass  # bubblewrap has reaped it.
        return self._latest_cpu

    def _read_threads(self) -> dict[int, _Thread]:
        threads = {}
        for tid in procfs.threads(self._pid):
            if figures := procfs.status(self._pid, tid):
                threads[tid] = _Thread(
                    bool(figures["Runnable"]),
                    figures["voluntary_ctxt_switches"],
                    procfs.queued_seconds(self._pid, tid),
                )
        return threads
