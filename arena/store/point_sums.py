"""Keep and read the sums of a stage that is ranked by points.

They can pass SQLite's 64 bits, so they are stored as text, and Python adds them.
"""

import json
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from sqlmodel import Session

from arena.ratings.points import Kind, Part, PointSums, Spread, Sum
from arena.store.connection import sql
from arena.store.scored import Scored

_K = TypeVar("_K")
_V = TypeVar("_V")

_SPREADS = "point_spread WHERE scope = ? AND stage = ?"
_PARTS = "point_part WHERE scope = ? AND stage = ? AND kind = ?"


class _Loading(dict[_K, _V]):
    """It holds only what has been asked for."""

    def __init__(self, load: Callable[[_K], _V]) -> None:
        self._load = load

    def __missing__(self, key: _K) -> _V:
        return self.setdefault(key, self._load(key))


def add(connection: sqlite3.Connection, run_id: int, stage: int, games: list[Scored]) -> None:
    def spread(player: int) -> Spread:
        query = f"SELECT sums FROM {_SPREADS} AND version_id = ?"
        row = connection.execute(query, (run_id, stage, player)).fetchone()
        return Spread(*json.loads(row[0])) if row else Spread()

    def part(wanted: Part) -> Sum:
        query = f"SELECT games, total FROM {_PARTS} AND version_id = ? AND key = ?"
        row = connection.execute(query, (run_id, stage, *wanted)).fetchone()
        return Sum(*map(int, row or ()))

    sums = PointSums(_Loading(spread), _Loading(part)).add(game.result for game in games)
    for game in games:
        sums.add_seats(game.result, game.seats)
    connection.executemany(
        "REPLACE INTO point_spread VALUES (?, ?, ?, ?)",
        [(run_id, stage, player, json.dumps(each)) for player, each in sums.spreads.items()],
    )
    connection.executemany(
        "REPLACE INTO point_part VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(run_id, stage, *key, each.games, str(each.total)) for key, each in sums.parts.items()],
    )


def spreads(session: Session, run_id: int, stage: int) -> dict[int, Spread]:
    """By version id."""
    rows = sql(session).execute(f"SELECT version_id, sums FROM {_SPREADS}", (run_id, stage))
    return {player: Spread(*json.loads(sums)) for player, sums in rows}


def totals(session: Session, run_id: int, stage: int) -> dict[int, Sum]:
    """By version id, for those with a game that counts."""
    return {player: each for (player, _), each in _parts(session, run_id, stage, "all").items()}


def by_number(session: Session, run_id: int, stage: int, kind: Kind) -> dict[tuple[int, int], Sum]:
    """By version id, and then a rival's version id or a seat."""
    found = _parts(session, run_id, stage, kind)
    return {(player, int(key)): each for (player, key), each in found.items()}


def _parts(session: Session, run_id: int, stage: int, kind: Kind) -> dict[tuple[int, str], Sum]:
    query = f"SELECT version_id, key, games, total FROM {_PARTS}"
    rows = sql(session).execute(query, (run_id, stage, kind))
    return {(player, key): Sum(games, int(total)) for player, key, games, total in rows}
