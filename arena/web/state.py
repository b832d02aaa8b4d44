"""What the requests of one server share."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from sqlmodel import Session

from arena.run_settings import RunSettings
from arena.store.database import Database
from arena.store.revision import revision
from arena.uploads.policy import Policy
from arena.web.cache import Cache
from arena.web.contest import Contest
from arena.web.render import Edition

T = TypeVar("T")


class ServerState:
    def __init__(
        self, database: Database, title: str, policy: Policy, settings: RunSettings
    ) -> None:
        self.database, self.policy, self.settings = database, policy, settings
        self.edition = Edition(title, settings.rules.game)
        self.uploading: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By team. One body at a time bounds the memory that a team can take."""
        # Enough threads that some can wait for a report. More would only take turns at the GIL.
        self._answers = Cache(most=500, threads=8)
        self._reports = Cache(most=2000, threads=3)
        self._reading = threading.Lock()
        self._last_revision, self._read_at = 0, time.monotonic()

    def close(self) -> None:
        self._answers.close()
        self._reports.close()

    def warm_up(self) -> None:
        """Make the costliest reports before anybody waits for them."""
        with suppress(Exception), self.contest() as contest:  # A request will report any failure.
            contest.leaderboard()
            for newest in contest.tournaments()[:1]:
                contest.standings(contest.tournament(newest.name))

    @contextmanager
    def contest(self, now: int | None = None) -> Iterator[Contest]:
        """`now` is the revision, if the caller has just read it."""
        recall = partial(self._recall, self._revision() if now is None else now)
        with self.database.reading() as session:
            yield Contest(self.database, session, recall)

    def shared(self, key: Hashable, make: Callable[[Contest], T]) -> T:
        """A public answer. It may lack the newest games, but is never of an earlier revision."""
        now = self._revision()

        def answer() -> T:
            with self.contest(now) as contest:
                return make(contest)

        return self._answers.get((now, key), answer)

    def _revision(self) -> int:
        """Read no earlier than this call. Those who wait their turn share the next reading."""
        asked_at = time.monotonic()
        with self._reading:
            if self._read_at <= asked_at:
                started = time.monotonic()
                with self.database.reading() as session:
                    self._last_revision, self._read_at = revision(session), started
            return self._last_revision

    def _recall(self, now: int, key: Hashable, make: Callable[[Session], T]) -> T:
        def report() -> T:
            with self.database.reading() as session:
                return make(session)

        return self._reports.get((now, key), report)
