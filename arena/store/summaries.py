"""Sums over many games for the pages. SQLite does them, so Python's other threads can run."""

from typing import NamedTuple

from sqlmodel import Session

from arena.store.connection import sql


class Showing(NamedTuple):
    """How one version did in the games of one table."""

    games: int
    place: float
    points: float
    faults: int


def elo_curve(session: Session, version_id: int, step: int) -> list[tuple[int, float]]:
    """Mean classic Elo over each `step` game ids in which it played, with the last such id."""
    query = (
        "SELECT max(game_id), avg(overall) FROM history WHERE version_id = ? "
        "GROUP BY game_id / ? ORDER BY 1"
    )
    return sql(session).execute(query, (version_id, step)).fetchall()


def game_span(session: Session, version_id: int) -> tuple[int, int] | None:
    """The ids of a version's first and last games."""
    one_end = "(SELECT {}(game_id) FROM seat WHERE version_id = :version)"
    query = f"SELECT {one_end.format('min')}, {one_end.format('max')}"
    first, last = sql(session).execute(query, {"version": version_id}).fetchone()
    return (first, last) if first else None


def rounds_paired(session: Session, run_id: int) -> int:
    query = "SELECT coalesce(max(number), 0) FROM round WHERE run_id = ?"
    count: int = sql(session).execute(query, (run_id,)).fetchone()[0]
    return count


def showings(
    session: Session, run_id: int, number: int, tables: int
) -> dict[tuple[int, int], Showing]:
    """By table and version id, for the first `tables` tables of a round. Figures are means."""
    rows = sql(session).execute(
        "SELECT table_no, version_id, count(*), avg(place), avg(points), count(fault) "
        "FROM game CROSS JOIN seat ON game_id = id "
        "WHERE run_id = ? AND round = ? AND table_no <= ? GROUP BY 1, 2",
        (run_id, number, tables),
    )
    return {(table, version): Showing(*figures) for table, version, *figures in rows}


def games_at(session: Session, run_id: int, number: int, table: int, most: int) -> list[int]:
    """The ids of a table's first games."""
    query = (
        "SELECT id FROM game WHERE run_id = ? AND round = ? AND table_no = ? "
        "ORDER BY game_no LIMIT ?"
    )
    return [row[0] for row in sql(session).execute(query, (run_id, number, table, most))]
