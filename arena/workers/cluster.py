"""Workers on many machines, through Dask.

Each batch is pinned to a worker that has shown that it confines. When a worker goes, its batches
are reported as failed, and `dispatch` hands the games out again.
"""

import logging
import queue
import time
import uuid
from collections import Counter
from collections.abc import Collection, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import distributed

from arena import __version__
from arena.admission.entrants import Entrant
from arena.errors import ArenaError, HostError, InputError, NotBuiltThere
from arena.listener import Tell
from arena.submissions.files import pack, read_folder
from arena.workers import remote
from arena.workers.dispatch import Job, JobResult

_BATCH_SECONDS = 0.5  # Long enough that Dask's few milliseconds a task do not matter.
_LARGEST_BATCH = 50
_BATCHES_A_THREAD = 2
_ROLL_CALL_EVERY = 1.0
_CONNECT_SECONDS = 10
_PATIENCE = 30


@dataclass
class _Worker:
    slots: int
    batch_size: int = 1


class _Batch(NamedTuple):
    address: str
    jobs: list[Job]
    future: Any
    sent_at: float


class Cluster:
    """All the workers of one scheduler, those that join later included."""

    def __init__(self, address: str, entrants: Mapping[str, Entrant], warn: Tell) -> None:
        """`entrants` is by content hash, and may grow."""
        self._address, self._entrants, self._warn = address, entrants, warn
        self._bots_known = len(entrants)
        self._workers: dict[str, _Worker] = {}
        self._refused: set[str] = set()
        self._paused: set[str] = set()
        self.culprits: set[str] = set()
        self._batches: dict[str, _Batch] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._called_at = self._staffed_at = time.monotonic()
        self._client: Any = None

    def __enter__(self) -> Self:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # We name failures ourselves.
        connect: Any = distributed.Client
        try:
            self._client = connect(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._address}: {error}. Check the address, such "
                "as tcp://host:8786, and for tls:// the certificates."
            ) from None
        try:
            self._call_the_roll()
            if not (self._workers or self._refused or self._paused):
                self._warn(f"The cluster has no worker. Waiting up to {_PATIENCE} s for one.")
            while not self._workers:
                if self._refused:
                    raise HostError("No worker of the cluster can play. Run `arena doctor` there.")
                self.collect(_ROLL_CALL_EVERY)
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @property
    def at_once(self) -> int:
        return max(1, sum(each.slots for each in self._workers.values()) // _BATCHES_A_THREAD)

    def room(self) -> int:
        if self._bots_known != len(self._entrants):  # A newcomer may be far slower than the rest.
            self._bots_known = len(self._entrants)
            for worker in self._workers.values():
                worker.batch_size = 1
        return sum(self._workers[address].batch_size for address in self._free_slots())

    def send(self, jobs: list[Job]) -> None:
        slots = self._free_slots()
        sizes = [self._workers[address].batch_size for address in slots]
        for index, address in enumerate(slots):
            # An even share, so that a small round uses every worker; more if the rest lack room.
            share = max(-(-len(jobs) // (len(slots) - index)), len(jobs) - sum(sizes[index + 1 :]))
            if size := min(share, sizes[index]):
                self._submit(address, jobs[:size])
                jobs = jobs[size:]

    def collect(self, seconds: float) -> list[JobResult]:
        reports: list[JobResult] = []
        try:
            future = self._ended.get(timeout=seconds)
        except queue.Empty:
            pass
        else:
            if batch := self._batches.pop(future.key, None):
                reports += self._read(batch)
        if time.monotonic() - self._called_at >= _ROLL_CALL_EVERY:
            reports += self._call_the_roll()
        return reports

    def _free_slots(self) -> list[str]:
        """A worker's address for each batch that it can take, the least busy first."""
        busy = Counter(batch.address for batch in self._batches.values())
        slots = [
            (slot / worker.slots, address)
            for address, worker in self._workers.items()
            for slot in range(busy[address], worker.slots)
        ]
        return [address for _, address in sorted(slots)]

    def _submit(self, address: str, jobs: list[Job], wanted: Collection[str] = ()) -> None:
        specs = [spec for _, spec in jobs]
        recipes = {
            p.hash: self._entrants[p.hash].source.recipe for spec in specs for p in spec.players
        }
        folders = remote.folders_of(specs)
        sources = {
            each: pack(
                read_folder(folders[each]) if each in folders else self._entrants[each].files()
            )
            for each in wanted
        }
        key = f"games-{uuid.uuid4().hex}"
        try:
            # Bound here, or Dask would search the arguments for tasks of its own.
            task = partial(remote.play_batch, specs, recipes, sources)
            future = self._client.submit(task, key=key, workers=[address])
        except Exception as error:
            raise self._cut_off() from error
        self._batches[key] = _Batch(address, jobs, future, time.monotonic())
        future.add_done_callback(self._ended.put)

    def _read(self, batch: _Batch) -> list[JobResult]:
        numbers = [number for number, _ in batch.jobs]
        try:
            results = batch.future.result(timeout=_PATIENCE)
        except ArenaError as error:
            self._refuse(batch.address, str(error))
            return [(number, None) for number in numbers]
        except (Exception, CancelledError) as error:
            return [(number, HostError(f"Its worker failed: {error!r}.")) for number in numbers]
        if isinstance(results, remote.NotBuilt):
            self._not_built(batch.address, results)
            return [(number, None) for number in numbers]
        if isinstance(results, remote.Wanted):
            self._submit(batch.address, batch.jobs, results.hashes)
            return []
        if worker := self._workers.get(batch.address):
            # A batch spends about half its time waiting behind the one before it.
            each = (time.monotonic() - batch.sent_at) / _BATCHES_A_THREAD / len(numbers)
            fitting = max(1, int(_BATCH_SECONDS / each))
            worker.batch_size = min(fitting, 2 * worker.batch_size, _LARGEST_BATCH)
        return list(zip(numbers, results, strict=True))

    def _not_built(self, address: str, failure: remote.NotBuilt) -> None:
        """The coordinator has built the bot, so this is the worker's failure."""
        name = self._entrants[failure.hash].name
        self._refuse(address, f"it cannot build {name}. {failure.why}")
        if not (self._workers or self._paused):
            message = f"No worker of the cluster can build {name}. Run `arena doctor` there."
            raise NotBuiltThere(message, failure.hash)

    def _call_the_roll(self) -> list[JobResult]:
        """Admit the workers that are new, and take back the games of those gone or paused."""
        try:
            present, paused = self._client.run_on_scheduler(remote.roll_call)
            new = [each for each in present if each not in {*self._workers, *self._refused}]
            answers = new and self._client.run(
                remote.objection, __version__, workers=new, on_error="return"
            )
        except Exception as error:
            raise self._cut_off() from error
        for address, objection in (answers or {}).items():
            if objection is None:
                self._workers[address] = _Worker(present[address] * _BATCHES_A_THREAD)
            else:
                self._refuse(address, str(objection))
        for address in paused - self._paused:
            self._warn(f"The worker at {address} has paused, short of memory. It takes no games.")
        self._paused = paused
        for address in self._workers.keys() - present.keys():
            del self._workers[address]
            if address not in paused:
                self._warn(f"The worker at {address} has gone. Its games are played again.")
        reports: list[JobResult] = []
        for key, batch in list(self._batches.items()):
            if batch.address not in present:
                self._batches.pop(key).future.cancel()
                failure = None if batch.address in paused else HostError("Its worker was lost.")
                reports += [(number, failure) for number, _ in batch.jobs]
        self._called_at = time.monotonic()
        if self._workers:
            self._staffed_at = self._called_at
        elif self._called_at - self._staffed_at > _PATIENCE:
            remedy = "Give the paused ones more memory." if paused else "Start some."
            raise HostError(f"The cluster has had no worker with room for {_PATIENCE} s. {remedy}")
        return reports

    def _refuse(self, address: str, why: str) -> None:
        self._workers.pop(address, None)
        if address not in self._refused:
            self._refused.add(address)
            self._warn(f"The worker at {address} takes no games: {why}")

    def _cut_off(self) -> HostError:
        return HostError(f"The connection to the scheduler at {self._address} was lost.")
