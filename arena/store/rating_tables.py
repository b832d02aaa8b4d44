"""Keep the tables of ratings and standings in step with the games.

Recording a game, rebuilding these tables and verifying them all count games in the same way.
"""

from sqlmodel import Session

from arena.store import history, sums
from arena.store.connection import sql
from arena.store.schema import OVERALL
from arena.store.scored import batches, rated_runs, scored

TABLES = ("tally", "pair", "lineup", "moments", "stage_total", "meeting", "seen", "history")


def enter(session: Session, run_id: int, first_id: int) -> None:
    """Count the games just added to a run."""
    connection = sql(session)
    query = "SELECT rated, kind = 'tournament' FROM run WHERE id = ?"
    rated, is_tournament = connection.execute(query, (run_id,)).fetchone()
    if rated:
        _count(session, run_id, is_tournament, first_id)
        connection.execute(
            "UPDATE run SET stale = 1 WHERE id > ? AND rated AND played > 0 AND NOT stale",
            (run_id,),
        )


def rebuild(session: Session) -> None:
    """Work out all of them afresh from the games."""
    for table in TABLES:
        sql(session).execute(f"DELETE FROM {table}")
    count_all(session)
    sql(session).execute("UPDATE run SET stale = 0 WHERE stale")


def count_all(session: Session) -> None:
    """Fill the empty TABLES."""
    for run_id, is_tournament in rated_runs(session, 0):
        _count(session, run_id, is_tournament, 0)


def _count(session: Session, run_id: int, is_tournament: bool, first_id: int) -> None:
    connection = sql(session)
    for games in batches(scored(session, run_id, first_id)):
        sums.add_to_ratings(connection, OVERALL, games)
        if is_tournament:
            sums.add_to_ratings(connection, run_id, games)
            sums.add_to_standings(connection, run_id, games)
        history.add(connection, run_id, is_tournament, games)
