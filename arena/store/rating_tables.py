"""Keep the tables of ratings and standings in step with the games.

Recording a game, rebuilding these tables and verifying them all count games in the same way.
"""

from sqlmodel import Session

from arena.store import history, sums
from arena.store.connection import sql
from arena.store.schema import FOR_ELO
from arena.store.scored import RatedRun, batches, rated_runs, scored

TABLES = (
    "tally",
    "pair",
    "one_sided",
    "lineup",
    "moments",
    "stage_total",
    "seat_total",
    "rival_total",
    "meeting",
    "point_spread",
    "point_part",
    "seen",
    "history",
)


def enter(session: Session, run_id: int, first_id: int) -> None:
    """Count the games just added to a run."""
    for run in rated_runs(session, run_id, run_id):
        _count(session, run, first_id)
        sql(session).execute(
            "UPDATE run SET stale = 1 "
            "WHERE id > ? AND season = ? AND rated AND played > 0 AND NOT stale",
            (run.id, run.season),
        )


def rebuild(session: Session) -> None:
    """Work out all of them afresh from the games."""
    for table in TABLES:
        sql(session).execute(f"DELETE FROM {table}")
    count_all(session)
    sql(session).execute("UPDATE run SET stale = 0 WHERE stale")


def count_all(session: Session) -> None:
    """Fill the empty TABLES."""
    for run in rated_runs(session, 0):
        _count(session, run, 0)


def _count(session: Session, run: RatedRun, first_id: int) -> None:
    connection = sql(session)
    for games in batches(scored(session, run.id, first_id)):
        if run.season is not None:
            sums.add_to_ratings(connection, run.season, games)
            sums.add_to_seats(connection, run.season, FOR_ELO, games)
        if run.is_tournament:
            sums.add_to_ratings(connection, run.id, games)
            sums.add_to_standings(connection, run.id, games)
        history.add(session, run, games)
