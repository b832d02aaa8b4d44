"""Find games by who played them, where, and how they ended."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import Session

from arena.store.connection import sql

_LARGEST_ID = 2**63 - 1


class Filter(NamedTuple):
    """Which games to find. The default is all."""

    run_id: int | None = None
    versions: Sequence[int] | None = None
    faults_only: bool = False
    table: tuple[int, int] | None = None
    """A round and a table of that run."""
    losses_only: bool = False
    """Only games in which a seat of `versions` did not come first, or forfeited."""


def older(session: Session, wanted: Filter, limit: int, before: int | None = None) -> list[int]:
    """The highest ids below `before`, in descending order."""
    below = _LARGEST_ID if before is None else min(max(before, 0), _LARGEST_ID)
    return _ids(session, wanted, 0, below - 1, limit, descending=True)


def newer(session: Session, wanted: Filter, limit: int, since: int) -> list[int]:
    """The lowest ids from `since` on, in ascending order."""
    return _ids(session, wanted, min(since, _LARGEST_ID), _LARGEST_ID, limit, descending=False)


def _ids(
    session: Session, wanted: Filter, low: int, high: int, limit: int, descending: bool
) -> list[int]:
    connection, limit = sql(session), min(limit, _LARGEST_ID)
    place = _place(wanted)
    if place:
        # So that nobody's later games are walked through on the way to an old tournament.
        ends = f"SELECT (SELECT min(id) FROM game WHERE {place}), max(id) FROM game WHERE {place}"
        first, last = connection.execute(ends).fetchone()
        low, high = max(low, first or 0), min(high, last or 0)
    rest = f"AND {place or 1} ORDER BY 1 {'DESC' if descending else 'ASC'} LIMIT ?"
    versions = wanted.versions
    if versions is None and wanted.faults_only:
        versions = [row[0] for row in connection.execute("SELECT id FROM version")]
    if versions is None:
        query = f"SELECT id FROM game WHERE id BETWEEN ? AND ? {rest}"
        return [row[0] for row in connection.execute(query, (low, high, limit))]
    # A query a version, as each can then walk its index and stop early.
    index = "fault_by_version" if wanted.faults_only else "seat_by_version"
    query = (
        f"SELECT DISTINCT game_id FROM seat INDEXED BY {index} CROSS JOIN game ON id = game_id "
        "WHERE version_id = ? AND game_id BETWEEN ? AND ? "
        f"{'AND fault IS NOT NULL ' * wanted.faults_only}"
        f"{'AND (place > 1 OR fault IS NOT NULL) ' * wanted.losses_only}{rest}"
    )
    ids = {row[0] for v in versions for row in connection.execute(query, (v, low, high, limit))}
    return sorted(ids, reverse=descending)[:limit]


def _place(wanted: Filter) -> str:
    """The condition on `game`, if there is one."""
    values = () if wanted.run_id is None else (wanted.run_id, *(wanted.table or ()))
    columns = zip(("run_id", "round", "table_no"), values, strict=False)
    return " AND ".join(f"{column} = {int(value)}" for column, value in columns)
