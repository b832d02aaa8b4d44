"""The checks of `arena verify` that only the database can make. None changes anything."""

from collections.abc import Iterator

from sqlmodel import Session

from arena.store import history, rating_tables
from arena.store.connection import sql


def file_damage(session: Session) -> list[str]:
    return [found for (found,) in sql(session).execute("PRAGMA quick_check(5)") if found != "ok"]


def fingerprints(session: Session, run_id: int) -> Iterator[tuple[int, int]]:
    """The id and the fingerprint of each game of a run."""
    query = "SELECT id, fingerprint FROM game WHERE run_id = ? ORDER BY id"
    return sql(session).execute(query, (run_id,))


def wrong_ratings(session: Session) -> list[tuple[str, int, int]]:
    """What is not as the games give it, each with its version id and its scope.

    The tables are rebuilt as temporary ones, which hide the stored ones of the same names.
    """
    connection = sql(session)
    # Overall Elo that is marked as stale is never shown. The last digits may vary by machine.
    elo = (
        "version_id, run_id, game_id, round(in_tournament, 5), "
        f"iif(run_id < {history.first_stale(session) or 2**62}, round(overall, 5), 0)"
    )
    compared = (
        ("count of games, wins or faults", "tally", "*", "version_id, scope"),
        ("record against a rival", "pair", "*", "a, scope"),
        ("record against a rival", "one_sided", "*", "a, scope"),
        ("record at a table", "lineup", "*", "CAST(players AS INTEGER), scope"),
        ("record at a table", "moments", "*", "version_id, scope"),
        ("score", "stage_total", "*", "version_id, scope"),
        ("score by seat", "seat_total", "*", "version_id, scope"),
        ("record against a rival", "rival_total", "*", "version_id, scope"),
        ("record against a rival", "meeting", "*", "a, scope"),
        ("sum of points", "point_spread", "*", "version_id, scope"),
        ("sum of points", "point_part", "*", "version_id, scope"),
        ("classic Elo", "history", elo, "version_id, (SELECT season FROM run WHERE id = run_id)"),
    )
    connection.execute("SAVEPOINT verifying")
    try:
        for table in rating_tables.TABLES:
            query = "SELECT sql FROM main.sqlite_master WHERE name = ?"
            (definition,) = connection.execute(query, (table,)).fetchone()
            connection.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
        rating_tables.count_all(session)
        differences = [
            (what, version_id, scope)
            for what, table, columns, owner in compared
            for one, other in (("main", "temp"), ("temp", "main"))
            for version_id, scope in connection.execute(
                f"SELECT DISTINCT {owner} FROM (SELECT {columns} FROM {one}.{table} "
                f"EXCEPT SELECT {columns} FROM {other}.{table})"
            )
        ]
    finally:
        connection.execute("ROLLBACK TO verifying")
    return list(dict.fromkeys(differences))
