"""Workers on this machine.

Not multiprocess's own Pool, which waits for ever on the task of a worker that was killed.
"""

import os
import sys
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Self

from multiprocess.connection import wait

from arena.errors import ArenaError, HostError
from arena.records import GameSpec, Limits, Outcome
from arena.referee.guarded import with_runner
from arena.referee.runner import GameRunner
from arena.sandbox import capacity
from arena.sandbox.capacity import cores
from arena.sandbox.command import Command
from arena.sandbox.guard import Guard
from arena.sandbox.sandbox import Host
from arena.workers.dispatch import Job, JobResult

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
            worker.guard.stop()

    @property
    def at_once(self) -> int:
        return len(self._workers)

    def room(self) -> int:
        return sum(worker.room for worker in self._workers)

    def send(self, jobs: list[Job]) -> None:
        for number, spec in jobs:
            free = (worker for worker in self._workers if worker.room)
            worker = min(free, key=lambda worker: len(worker.jobs))
            worker.send(number, spec, [self._commands[player.hash] for player in spec.players])

    def collect(self, seconds: float) -> list[JobResult]:
        busy = {worker.guard.line: worker for worker in self._workers if worker.jobs}
        ready = wait(busy, seconds)
        return [report for line, worker in busy.items() for report in worker.news(line in ready)]


class _Worker:
    def __init__(self, host: Host, core: int | None) -> None:
        self._host = host
        self.guard = Guard(None if core is None else partial(settle_on, core))
        self.jobs: deque[int] = deque()
        self._holds, self._began = 1, 0.0
        # Windows and macOS buffer 8 KiB. We could be stuck sending a game, and it an outcome.
        self._most_held = 1 if host.portable else _MOST_HELD

    @property
    def room(self) -> int:
        return max(0, self._holds - len(self.jobs))

    def send(self, number: int, spec: GameSpec, commands: list[Command]) -> None:
        game = spec.rules.game.name
        self.guard.send(game, with_runner, self._host, GameRunner.play, spec, commands)
        if not self.jobs:
            self._began = time.monotonic()
        self.jobs.append(number)

    def news(self, has_answered: bool) -> list[JobResult]:
        result: Outcome | HostError
        try:
            if not has_answered:
                self.guard.look()
                return []
            result = self.guard.receive()
        except ArenaError as error:
            result = error if isinstance(error, HostError) else HostError(str(error))
        if self.guard.line is None:
            begun, *waiting = self.jobs
            self.jobs.clear()
            self._holds = 1
            return [(begun, result), *((number, None) for number in waiting)]
        took, self._began = time.monotonic() - self._began, time.monotonic()
        self._holds = min(1 + int(_HELD_SECONDS / (took + 1e-6)), self._holds + 1, self._most_held)
        return [(self.jobs.popleft(), result)]


def settle_on(core: int) -> None:
    """Keep this process, and the bots that it starts, to one core. Linux only."""
    with suppress(OSError):
        os.sched_setaffinity(0, {core})
        # Now a reply does not interrupt the next bot, which halves the switches between them.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
