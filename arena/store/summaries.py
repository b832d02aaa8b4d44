"""Sums over many games for the pages. SQLite does them, so Python's other threads can run."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import Session

from arena.records import FaultKind
from arena.store.connection import number_from, sql

_IN_SEASON = "history WHERE version_id = ? AND run_id IN (SELECT id FROM run WHERE season = ?)"


def elo_curve(session: Session, season: int, version_id: int, step: int) -> list[tuple[int, float]]:
    """Mean classic Elo over each `step` game ids in which it played, with the last such id."""
    query = f"SELECT max(game_id), avg(overall) FROM {_IN_SEASON} GROUP BY game_id / ? ORDER BY 1"
    return sql(session).execute(query, (version_id, season, step)).fetchall()


def game_span(session: Session, season: int, version_id: int) -> tuple[int, int] | None:
    """The ids of a version's first and last rated games."""
    query = f"SELECT min(game_id), max(game_id) FROM {_IN_SEASON}"
    first, last = sql(session).execute(query, (version_id, season)).fetchone()
    return (first, last) if first else None


def rounds_paired(session: Session, run_id: int) -> int:
    return number_from(session, "SELECT max(number) FROM round WHERE run_id = ?", run_id)


def fault_counts(session: Session, version_id: int) -> dict[FaultKind, int]:
    """A version's faults by kind, in rated and unrated games."""
    query = "SELECT fault, count(*) FROM seat WHERE version_id = ? AND fault IS NOT NULL GROUP BY 1"
    return dict(sql(session).execute(query, (version_id,)))


def showings(
    session: Session, run_id: int, number: int, tables: Sequence[int]
) -> dict[tuple[int, int], dict[str, Any]]:
    """By table and version id: its games, mean place, mean points and faults in one round."""
    rows = sql(session).execute(
        "SELECT table_no, version_id, count(*), avg(place), avg(points), count(fault) "
        "FROM game CROSS JOIN seat ON game_id = id "
        "WHERE run_id = ? AND round = ? AND table_no BETWEEN ? AND ? GROUP BY 1, 2",
        (run_id, number, min(tables, default=0), max(tables, default=0)),
    )
    keys = ("games", "place", "points", "faults")
    return {(table, key): dict(zip(keys, row, strict=True)) for table, key, *row in rows}


def games_at(session: Session, run_id: int, number: int, table: int, most: int) -> list[int]:
    """The ids of a table's first games."""
    query = (
        "SELECT id FROM game WHERE run_id = ? AND round = ? AND table_no = ? "
        "ORDER BY game_no LIMIT ?"
    )
    return [row[0] for row in sql(session).execute(query, (run_id, number, table, most))]
