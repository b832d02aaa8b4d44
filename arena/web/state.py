"""What the requests of one server share."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from sqlmodel import Session

from arena.contest.differences import overrides
from arena.store import contest
from arena.store.database import Database
from arena.store.revision import Revisions
from arena.uploads.signing_up import SignUps
from arena.web.background import Pulse, note
from arena.web.cache import Cache
from arena.web.contest import Contest
from arena.web.flags import ServerFlags
from arena.web.render import Edition
from arena.web.wheel import wheel

T = TypeVar("T")


class ServerState:
    def __init__(self, database: Database, flags: ServerFlags, pulses: Mapping[str, Pulse]) -> None:
        """`pulses` are those of the work beside the server, by its title."""
        self.database, self.pulses, self._flags = database, pulses, flags
        self.sign_ups = SignUps(database)
        self.uploading: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.editing: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        """Both by team. One upload and one draft at a time bound the memory that it can take."""
        # Enough threads that some can wait for a report. More would only take turns at the GIL.
        self._answers = Cache(most=500, threads=8)
        self._reports = Cache(most=2000, threads=3, behind=self._answers)
        self._revisions = Revisions(database)
        self._revision = self._revisions.now()
        self._follow_contest()

    def close(self) -> None:
        self._answers.close()
        self._reports.close()
        self._revisions.close()

    def catch_up(self) -> None:
        """Each request starts with this, so it sees every ruling and edit made before it."""
        now = self._revisions.now()
        if now.edits != self._revision.edits:
            overridden = "".join(f" Its {each}." for each in self._follow_contest())
            note(f"The contest has changed, and the server follows it.{overridden}")
        self._revision = now

    def _follow_contest(self) -> list[str]:
        """Returns what its flags override."""
        with self.database.reading() as session:
            self.settings, self.policy = self._flags.for_uploads(session)
            settings, stored = self.policy.contest, contest.stored(session)
        edition = Edition(settings.title, self.settings.rules.game, has_front=bool(stored))
        self.edition = edition._replace(no_uploads=self.policy.closed)
        self.database.pseudonyms = settings.pseudonyms
        return overrides(stored, self._flags.overrides) if stored else []

    def warm_up(self) -> None:
        """Make the costliest reports before anybody waits for them."""
        with suppress(Exception), self.contest() as contest:  # A request will report any failure.
            wheel()  # Before anybody can install another version in its place.
            contest.leaderboard()
            for newest in contest.tournaments()[:1]:
                contest.standings(contest.tournament(newest.name))

    @contextmanager
    def contest(self) -> Iterator[Contest]:
        recall = partial(self._recall, self._revision)
        with self.database.reading() as session:
            yield Contest(self.database, session, recall, self.policy.contest)

    async def shared(self, key: Hashable, make: Callable[[Contest], T]) -> T:
        """A public answer. It may lack the newest games, but is never of an earlier revision."""

        def answer() -> T:
            with self.contest() as contest:
                return make(contest)

        return await self._answers.wait_for((self._revision, key), answer)

    def _recall(
        self, revision: Hashable, key: Hashable, make: Callable[[Session], T], lasting: bool = False
    ) -> T:
        def report() -> T:
            with self.database.reading() as session:
                return make(session)

        return self._reports.get((revision, key), report, lasting)
