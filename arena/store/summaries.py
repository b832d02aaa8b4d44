"""Sums over many games for the pages. SQLite does them, so Python's other threads can run."""

import json
from collections.abc import Sequence
from typing import Any

from sqlmodel import Session

from arena.records import FaultKind
from arena.store import seasons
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


def forfeits(session: Session, version_ids: Sequence[int]) -> int:
    """In how many games any of these versions forfeited, but for those that were set aside."""
    query = (
        "SELECT count(DISTINCT game_id) FROM seat INDEXED BY fault_by_version "
        f"WHERE version_id IN ({','.join('?' * len(version_ids))}) AND fault IS NOT NULL "
        "AND game_id NOT IN (SELECT spare_id FROM replacement)"
    )
    return number_from(session, query, *version_ids)


def showings(
    session: Session, run_id: int, number: int, tables: Sequence[int]
) -> dict[tuple[int, int], dict[str, Any]]:
    """By table and version id: its games, mean place, mean points and faults in one round.

    Where points rank, a forfeit has the lowest.
    """
    rows = sql(session).execute(
        "SELECT table_no, version_id, count(*), avg(place), "
        "avg(iif(fault IS NULL, points, coalesce(lowest_points, points))), count(fault) "
        "FROM run CROSS JOIN game ON run_id = run.id CROSS JOIN seat ON game_id = game.id "
        "WHERE run.id = ? AND round = ? AND table_no BETWEEN ? AND ? GROUP BY 1, 2",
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


def entrants(session: Session) -> dict[str, list[str]]:
    """The names of each tournament's bots."""
    query = (
        "SELECT run.name, json_group_array(bot.name) FROM entry JOIN run ON run.id = run_id "
        "JOIN version ON version.id = version_id JOIN bot ON bot.id = bot_id GROUP BY run_id"
    )
    return {name: json.loads(bots) for name, bots in sql(session).execute(query)}


def tournaments_of(session: Session, season: int) -> set[str]:
    """By name. One with rules of its own counts in no season, and goes by when it began."""
    query = """
        SELECT name FROM run WHERE kind = 'tournament' AND ? = coalesce(
            season,
            (SELECT id FROM season WHERE ended_at >= started_at ORDER BY ended_at LIMIT 1),
            ?
        )
    """
    return {name for (name,) in sql(session).execute(query, (season, seasons.current(session)))}
