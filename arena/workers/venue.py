"""Where a command's games are played: the sandbox, the builds and the workers."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import TypeVar

from arena.admission.admit import examine
from arena.admission.entrants import Entrant
from arena.errors import Breakdown, BrokenBot, InputError
from arena.listener import Listener
from arena.records import GameSpec, Played
from arena.referee.forfeits import BARRED
from arena.run_settings import RunSettings
from arena.sandbox import capacity
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.store.database import Database
from arena.submissions.builder import Builder
from arena.verdict import Verdict
from arena.workers import dispatch
from arena.workers.dispatch import Workers
from arena.workers.pool import Pool

E = TypeVar("E")
T = TypeVar("T")


@dataclass(frozen=True)
class Machine:
    """How the user wants this machine to be used."""

    database: Database
    listener: Listener
    workers: int | None = None
    python: str | None = None
    no_sandbox: bool = False
    cluster: str | None = None

    def host(self, python: str | None = None) -> Host:
        """One that has just been shown to confine, unless no sandbox is wanted."""
        if self.no_sandbox:
            self.listener.warn(
                "The sandbox is off: bots can read, change and send anything that you can."
            )
        host = Host.detect(self.database.cache, not self.no_sandbox, self.python or python)
        self.database.prepare_cache()
        with Sandbox(host) as sandbox:
            sandbox.prove()
        return host

    def open(self, settings: RunSettings, python: str | None = None) -> "Venue":
        """`python` is that of a stored run, and gives way to the user's."""
        return Venue(self.host(python), settings, self.listener, self.workers, self.cluster)


class Venue(ExitStack):
    """A context manager. All that it has started ends with it."""

    def __init__(
        self,
        host: Host,
        settings: RunSettings,
        listener: Listener,
        at_once: int | None = None,
        cluster: str | None = None,
    ) -> None:
        super().__init__()
        self.settings, self.listener, self.sandbox = settings, listener, Sandbox(host)
        self.commands: dict[str, Command] = {}
        """What starts each bot that has been built, by content hash."""
        self._at_once, self._cluster, self._builder = at_once, cluster, Builder(self.sandbox)
        self._built: list[Entrant] = []
        self._by_hash: dict[str, Entrant] = {}
        self._started: Workers | None = None
        self.push(self.sandbox)

    def build(
        self, entrants: Sequence[Entrant], broken: list[BrokenBot] | None = None
    ) -> list[Entrant]:
        """Returns those that were built. A failure raises BrokenBot, or is added to `broken`."""
        with self.listener.progress("Building", len(entrants)) as advance:
            for entrant in entrants:
                try:
                    command = entrant.build(self._builder, self.settings.limits.memory_mb)
                except BrokenBot as error:
                    if broken is None:
                        raise
                    broken.append(error)
                else:
                    self.commands[entrant.hash], self._by_hash[entrant.hash] = command, entrant
                    self._built.append(entrant)
                advance(1)
        return [entrant for entrant in entrants if entrant.hash in self.commands]

    def start_workers(self, one_game: bool = False) -> Workers:
        """Unless they have been started. They also play bots built later."""
        if self._started is None:
            self.sandbox.close()  # Each worker has its own.
            self._started = self.enter_context(self._workers(pin=not one_game))
            self.callback(self._name_culprits, self._started)
        return self._started

    def play(self, specs: Iterable[GameSpec], games: int) -> Iterator[list[Played]]:
        """Play so many games, and show the progress."""
        workers = self.start_workers(games == 1)
        advance = self.enter_context(self.listener.progress("Playing", games))
        for batch in dispatch.play(workers, specs):
            yield batch
            advance(len(batch))

    def examine(self, entrants: Sequence[Entrant], settings: RunSettings) -> list[Verdict]:
        return self.check_each(lambda entrant: self.verdict_on(entrant, settings), entrants)

    def verdict_on(self, entrant: Entrant, settings: RunSettings) -> Verdict:
        """One entrant that breaks its check does not stop the others."""
        try:
            return examine(self.sandbox.host, entrant, settings)
        except Breakdown as error:
            advice = "Try it again with `arena check`."
            return Verdict("would forfeit", f"Its game broke down. {error}", advice)

    def check_each(self, check: Callable[[E], T], entrants: Sequence[E]) -> list[T]:
        """As many at once as there are workers. Each check must open a sandbox of its own."""
        most = self._at_once or capacity.default_workers(self.settings.limits.memory_mb)
        threads, found = min(most, len(entrants)), []
        if threads > 1 and self.sandbox.host.backend != "none":
            capacity.check_room(threads)
        results = _in_threads(check, entrants, threads) if threads > 1 else map(check, entrants)
        with self.listener.progress("Checking", len(entrants)) as advance:
            for result in results:
                found.append(result)
                advance(1)
        return found

    def _workers(self, pin: bool) -> AbstractContextManager[Workers]:
        if self._cluster is None:
            return Pool(self.sandbox.host, self.commands, self._at_once, pin)
        try:
            from arena.workers.cluster import Cluster
        except ModuleNotFoundError:
            raise InputError('--cluster needs Dask: pip install "dask[distributed]".') from None
        return Cluster(self._cluster, self._by_hash, self.listener.warn)

    def _name_culprits(self, workers: Workers) -> None:
        for name in sorted({each.name for each in self._built if each.hash in workers.culprits}):
            self.listener.warn(
                f"{name} forfeited its games without being started: {BARRED.detail}."
            )


def _in_threads(work: Callable[[E], T], items: Sequence[E], count: int) -> Iterator[T]:
    """The results in order. A ThreadPoolExecutor would make Ctrl-C wait for every build."""
    futures = [Future[T]() for _ in items]
    waiting = iter(list(zip(futures, items, strict=True)))

    def serve() -> None:
        for future, item in waiting:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(item))
                except BaseException as error:
                    future.set_exception(error)

    for _ in range(count):
        threading.Thread(target=serve, daemon=True).start()
    try:
        for future in futures:
            while wait([future], 0.2).not_done:  # On Windows, Ctrl-C does not end a wait.
                pass
            yield future.result()
    finally:
        for future in futures:
            future.cancel()
