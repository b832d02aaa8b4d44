"""Runs: matches, tournaments and spells of a ladder, with their fields and schedules."""

import fcntl
import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlmodel import Session, col, select

from arena.errors import InputError, suggest
from arena.records import Slot
from arena.store import teams
from arena.store.bots import Stored
from arena.store.database import Database, sql
from arena.store.tables import Entry, Round, Run
from arena.submissions.names import check_name


def tournaments(session: Session) -> list[Run]:
    """In the order started."""
    return list(session.exec(select(Run).where(Run.kind == "tournament").order_by(col(Run.id))))


def find(session: Session, name: str | None) -> Run:
    """The tournament of that name, or with None the newest."""
    if name is not None and (run := _named(session, name)):
        return run
    known = tournaments(session)
    if not known:
        missing = "no tournament yet" if name is None else f"no tournament '{name}', nor any other"
        raise InputError(f"There is {missing}. Start one with `arena tournament`.")
    if name is None:
        return known[-1]
    advice = suggest(name, [str(run.name) for run in known])
    raise InputError(f"There is no tournament '{name}'.{advice} `arena tournaments` lists them.")


def check_name_free(session: Session, name: str) -> None:
    if run := _named(session, check_name(name, "tournament")):
        instead = "" if run.finished_at else f", or finish it with `arena resume {run.name}`"
        raise InputError(f"There is already a tournament '{name}'. Choose another --name{instead}.")


def start(session: Session, run: Run, field: Sequence[Stored] = ()) -> Run:
    """Store a new run. `field` is a tournament's, in the order of the lot."""
    if run.name:
        check_name_free(session, run.name)
    elif run.kind == "tournament":
        names = (f"tournament-{n}" for n in itertools.count(len(tournaments(session)) + 1))
        run.name = next(name for name in names if not _named(session, name))
    session.add(run)
    session.flush()
    for lot, stored in enumerate(field, start=1):
        team_id = teams.find(session, stored.team).id if stored.team else None
        session.add(Entry(run_id=run.id, lot=lot, version_id=stored.player.id, team_id=team_id))
    return run


def entries(session: Session, run_id: int) -> list[Entry]:
    """In the order of the lot."""
    return list(session.exec(select(Entry).where(Entry.run_id == run_id).order_by(col(Entry.lot))))


def rounds(session: Session, run_id: int) -> list[Round]:
    """The rounds paired so far."""
    query = select(Round).where(Round.run_id == run_id).order_by(col(Round.number))
    return list(session.exec(query))


def last_slot(session: Session, run_id: int) -> Slot:
    """Every game of the schedule up to this slot is stored, and none after it."""
    row = (
        sql(session)
        .execute(
            "SELECT round, table_no, game_no FROM game WHERE run_id = ? ORDER BY id DESC LIMIT 1",
            (run_id,),
        )
        .fetchone()
    )
    return Slot(*row or (0, 0, 0))


@contextmanager
def exclusively(database: Database, what: str, busy: str) -> Iterator[None]:
    """Hold the lock called `what`, which the kernel frees however this process ends."""
    with open(database.prepare_cache() / f"{what}.lock", "w") as lock:
        for tries_left in range(20, -1, -1):  # `is_held` takes it for an instant.
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not tries_left:
                    raise InputError(busy) from None
                time.sleep(0.01)
        yield


def is_held(database: Database, what: str) -> bool:
    try:
        with open(database.cache / f"{what}.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def status(database: Database, run: Run) -> str:
    if run.finished_at:
        return "finished"
    return "running" if is_held(database, f"run-{run.id}") else "interrupted"


def _named(session: Session, name: str) -> Run | None:
    return session.exec(select(Run).where(Run.name == name)).first()
