"""Tell new games from those that have been played before, move for move."""

from collections.abc import Iterable

from sqlmodel import Session

from arena.records import Played
from arena.store import codec
from arena.store.connection import number_from, sql


def without_repeats(session: Session, season: int | None, batch: Iterable[Played]) -> list[Played]:
    """The games that repeat neither a rated game of the season nor an earlier one of `batch`."""
    first: dict[int, Played] = {}
    for game in batch:
        first.setdefault(codec.fingerprint(*game), game)
    connection, query = sql(session), "SELECT 1 FROM seen WHERE scope = ? AND fingerprint = ?"
    return [
        game
        for mark, game in first.items()
        if not connection.execute(query, (season, mark)).fetchone()
    ]


def count_repeats(session: Session, run_id: int) -> int:
    """How many games of a run repeat an earlier one of it."""
    query = "SELECT count(*) - count(DISTINCT fingerprint) FROM game WHERE run_id = ?"
    return number_from(session, query, run_id)
