"""Workers on this machine.

Not multiprocess's own Pool, which waits for ever on the task of a worker that was killed.
"""

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import multiprocess
from multiprocess.connection import wait

from arena.errors import Breakdown, HostError
from arena.records import Limits, Outcome
from arena.sandbox import capacity
from arena.sandbox.capacity import cores
from arena.sandbox.command import KILLED, Command
from arena.sandbox.sandbox import Host
from arena.workers import spawning
from arena.workers.dispatch import Job, JobResult
from arena.workers.worker import work

# A worker holds enough quick games to stay busy while we write to the database. It holds one slow
# game only, or the last of a round would wait behind it while another worker is idle.
_HELD_SECONDS = 0.1
_MOST_HELD = 16
_MOST_ON_WINDOWS = 60  # It can wait for no more at once.


class Pool:
    """Up to `workers` processes, each started when there is a game for it."""

    def __init__(
        self, host: Host, commands: Mapping[str, Command], workers: int | None, pin: bool = True
    ) -> None:
        """`commands` is by content hash, and may grow. `pin` keeps each table on one core."""
        self._commands = commands
        self.culprits: set[str] = set()
        available = cores()
        memory_mb = max((each.memory_mb for each in commands.values()), default=Limits().memory_mb)
        workers = workers or capacity.default_workers(memory_mb)
        if sys.platform == "win32":
            workers = min(workers, _MOST_ON_WINDOWS)
        if host.backend != "none":
            capacity.check_room(workers)
        # Only the sandbox's clocks leave out the wait for a core. Arenas start at different cores.
        pin = pin and host.backend != "none"
        self._workers = [
            _Worker(host, available[(os.getpid() + n) % len(available)] if pin else None)
            for n in range(workers)
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    @property
    def at_once(self) -> int:
        return len(self._workers)

    def room(self) -> int:
        return sum(worker.room for worker in self._workers)

    def send(self, jobs: list[Job]) -> None:
        for number, spec in jobs:
            free = (worker for worker in self._workers if worker.room)
            worker = min(free, key=lambda worker: len(worker.jobs))
            commands = [self._commands[player.hash] for player in spec.players]
            worker.send(number, pickle.dumps((spec, commands)))

    def collect(self, seconds: float) -> list[JobResult]:
        busy = {worker.line: worker for worker in self._workers if worker.jobs}
        return [report for line in wait(busy, seconds) for report in busy[line].receive()]


class _Worker:
    def __init__(self, host: Host, core: int | None) -> None:
        self._host, self._core = host, core
        self._process: Any = None
        self.line: Any = None
        self.jobs: deque[int] = deque()
        self._holds, self._began = 1, 0.0
        # Windows and macOS buffer 8 KiB. We could be stuck sending a game, and it an outcome.
        self._most_held = 1 if host.portable else _MOST_HELD

    @property
    def room(self) -> int:
        return max(0, self._holds - len(self.jobs))

    def send(self, number: int, message: bytes) -> None:
        if self.line is None:
            self._start()
        if not self.jobs:
            self._began = time.monotonic()
        self.jobs.append(number)
        with suppress(OSError):  # If it has died, `receive` finds out.
            self.line.send_bytes(message)

    def receive(self) -> list[JobResult]:
        try:
            result: Outcome | HostError = pickle.loads(self.line.recv_bytes())
        except (EOFError, OSError):
            begun, *waiting = self.jobs
            status = self.stop(patience=5)
            # No bot can kill it from outside, but what a bot sends may have made it fail.
            death: HostError = Breakdown(f"Its worker failed (status {status}).")
            if status in (KILLED, -signal.SIGTERM):
                death = HostError(f"Its worker died (status {status}). Is memory short?")
            return [(begun, death), *((number, None) for number in waiting)]
        took, self._began = time.monotonic() - self._began, time.monotonic()
        self._holds = min(1 + int(_HELD_SECONDS / (took + 1e-6)), self._holds + 1, self._most_held)
        return [(self.jobs.popleft(), result)]

    def stop(self, patience: float = 0) -> int | None:
        """Returns its exit status. Its bots end with it."""
        process, line = self._process, self.line
        self._process = self.line = None
        self.jobs.clear()
        if process is None:
            return None
        process.join(patience)
        process.kill()
        process.join()
        line.close()
        return int(process.exitcode)

    def _start(self) -> None:
        try:
            with spawning.deaf_to_ctrl_c():
                ours, theirs = multiprocess.Pipe()
                with theirs:
                    process = spawning.spawn(work, theirs, self._host, self._core, daemon=True)
                self._process, self.line = process, ours
        except OSError as error:
            raise HostError(f"Cannot start a worker: {error}. Use fewer --workers.") from error
