"""Tell whether anything has changed that readers must see at once."""

from typing import NamedTuple

from arena.store import contest
from arena.store.connection import sql
from arena.store.database import Database

_FACTS = (
    "SELECT count(*) || ' ' || count(finished_at) FROM run",
    "SELECT count(*) FROM version",
    "SELECT group_concat(version_id) FROM pause",
    "SELECT group_concat(json_array(name, latest, team_id, retired)) FROM main.bot",
    "SELECT group_concat(json_array(name, title)) FROM main.team",
    "SELECT group_concat(json_array(name, title)) FROM main.run WHERE name IS NOT NULL",
    "SELECT count(*) || ' ' || count(undone_at) FROM ruling",
)


class Revision(NamedTuple):
    """It differs after a ruling, a run's start or end, or a change of the contest or who plays.

    One more game does not change it. It means nothing outside this process.
    """

    edits: int
    changes: int
    """A count, as facts can return to what they were, and reports made meanwhile must not."""


class Revisions:
    """For one thread. While nobody writes, to ask costs next to nothing."""

    def __init__(self, database: Database) -> None:
        self._database, self._watcher = database, database.watcher()
        self._mark: object = None
        self._facts: object = None
        self._last = Revision(0, 0)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def now(self) -> Revision:
        self._watcher = self._watcher or self._database.watcher()
        mark = self._watcher.execute("PRAGMA data_version").fetchone() if self._watcher else None
        if mark is None or mark != self._mark:
            query = "SELECT " + ", ".join(f"({fact})" for fact in _FACTS)
            with self._database.reading() as session:
                facts = hash(sql(session).execute(query).fetchone())
                changes = self._last.changes + (facts != self._facts)
                self._last = Revision(contest.changes_made(session), changes)
                self._mark, self._facts = mark, facts
        return self._last
