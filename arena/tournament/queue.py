"""Keep a tournament from starting with old versions while newer ones wait for their verdict."""

import time
from collections.abc import Collection

from arena.errors import InputError
from arena.listener import Tell
from arena.store import locks, uploads
from arena.store.database import Database
from arena.text import counted, listed

_LOOK_SECONDS = 0.2
_RESTART_SECONDS = 10.0  # For a judge that has just been started, or started again.


def wait_for_queue(database: Database, teams: Collection[str] | None, tell: Tell) -> bool:
    """Wait for what `teams`, or all, have queued by now. Returns whether there was any.

    Raises InputError if nobody is judging it.
    """

    def queued() -> list[uploads.Waiting]:
        with database.reading() as session:
            return [
                each for each in uploads.waiting(session) if teams is None or each.team in teams
            ]

    arrived = _wait_for_arrivals(database, teams, tell)
    last = max((each.id for each in queued()), default=0)
    told, judged_at = False, time.monotonic()
    while waiting := [each for each in queued() if each.id <= last]:
        whose = f"{counted(len(waiting), 'upload')} of {listed(sorted({e.team for e in waiting}))}"
        if locks.is_held(database.cache, uploads.JUDGE):
            judged_at = time.monotonic()
        is_served = locks.is_held(database.cache, locks.keeper_of(uploads.JUDGE))
        if not is_served or time.monotonic() - judged_at > _RESTART_SECONDS:
            raise _refusal(whose, "Start `arena serve --no-uploads`, which judges the queue")
        if any(each.stalled for each in waiting):
            raise _refusal(whose, "The server could not check one: see its warnings")
        if not told:
            tell(f"Waiting for the verdict on {whose}.")
            told = True
        time.sleep(_LOOK_SECONDS)
    return arrived or last > 0


def _wait_for_arrivals(database: Database, teams: Collection[str] | None, tell: Tell) -> bool:
    """Returns whether there were any. The server gives each only so long."""
    found = uploads.arrivals(database.cache).items()
    if theirs := {lock: team for lock, team in found if teams is None or team in teams}:
        tell(f"Waiting for an upload of {listed(sorted({*theirs.values()}))} to arrive.")
    while any(locks.is_held(database.cache, lock) for lock in theirs):
        time.sleep(_LOOK_SECONDS)
    return bool(theirs)


def _refusal(whose: str, remedy: str) -> InputError:
    return InputError(
        f"The queue still holds {whose}, so older versions would play. {remedy}. `arena queue` "
        "lists them, and can drop one."
    )
