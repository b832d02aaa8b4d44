"""Games that a ruling replaced, each with the unrated game that holds its other result."""

import json
from collections.abc import Collection, Sequence

from sqlmodel import Session, select

from arena.store.connection import insertion, number_from, sql
from arena.store.schema import Entry, Round

_CONTENT = "played_at, sandbox, fingerprint, course, code_id"


def add(session: Session, ruling: int, games: Sequence[tuple[int, int]]) -> None:
    statement = insertion("replacement", "ruling_id, game_id, spare_id")
    sql(session).executemany(statement, [(ruling, *pair) for pair in games])


def of_ruling(session: Session, ruling: int) -> list[tuple[int, int]]:
    query = "SELECT game_id, spare_id FROM replacement WHERE ruling_id = ? ORDER BY 1"
    return sql(session).execute(query, (ruling,)).fetchall()


def rulings_on(session: Session, game_ids: Collection[int]) -> list[int]:
    """The numbers of the rulings in force that replaced any of these games, the oldest first."""
    query = (
        "SELECT DISTINCT id FROM ruling JOIN replacement ON ruling_id = id WHERE undone_at IS NULL "
        "AND game_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    )
    return [number for (number,) in sql(session).execute(query, (json.dumps([*game_ids]),))]


def place_of(session: Session, game_id: int) -> int:
    """The game whose place in a schedule, and so whose seed, this one has."""
    query = "SELECT max(game_id) FROM replacement WHERE spare_id = ?"
    return number_from(session, query, game_id) or game_id


def swap(
    session: Session,
    games: Sequence[tuple[int, int]],
    run_id: int | None,
    versions: Sequence[int] | None,
) -> None:
    """Exchange each pair's content. In the run, the second version takes the first's seats."""
    connection = sql(session)
    connection.execute("PRAGMA defer_foreign_keys = ON")
    for one, other in games:
        query = f"SELECT {_CONTENT} FROM game WHERE id = ?"
        rows = [
            (*connection.execute(query, (source,)).fetchone(), target)
            for source, target in ((one, other), (other, one))
        ]
        connection.executemany(f"UPDATE game SET ({_CONTENT}) = (?, ?, ?, ?, ?) WHERE id = ?", rows)
        for table in "seat", "log":
            moves = (-1, one), (one, other), (other, -1)
            connection.executemany(f"UPDATE {table} SET game_id = ? WHERE game_id = ?", moves)
    if versions:
        _reseat(session, run_id, *versions)


def _reseat(session: Session, run_id: int | None, old: int, new: int) -> None:
    def renamed(players: list[int]) -> list[int]:
        return [new if player == old else player for player in players]

    for entry in session.exec(select(Entry).where(Entry.run_id == run_id, Entry.version_id == old)):
        entry.version_id = new
    for paired in session.exec(select(Round).where(Round.run_id == run_id)).all():
        paired.byes, paired.tables = renamed(paired.byes), list(map(renamed, paired.tables))
        paired.contenders = paired.contenders and renamed(paired.contenders)
