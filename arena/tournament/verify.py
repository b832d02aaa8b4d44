"""Check everything stored against the moves, and name what differs."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache

from sqlmodel import Session, select

from arena.errors import HostError
from arena.records import GameRecord, GameSpec
from arena.referee.replay import discrepancy
from arena.store import bots, codec, games, ledger
from arena.store.database import sql
from arena.store.tables import OVERALL, Round, Run
from arena.submissions.files import unpack
from arena.submissions.submission import content_hash


def problems(session: Session, on_game: Callable[[], None]) -> Iterator[str]:
    """It changes nothing. `on_game` is called for each game replayed."""
    for (verdict,) in sql(session).execute("PRAGMA quick_check(5)"):
        if verdict != "ok":
            yield f"The database file is damaged: {verdict}"
    yield from _sources(session)
    for run in session.exec(select(Run)).all():
        yield from _games(session, run, on_game)
    yield from _ratings(session)


def _sources(session: Session) -> Iterator[str]:
    for stored in bots.versions(session):
        try:
            intact = content_hash(unpack(bots.source(session, stored.player.hash)))
        except (zipfile.BadZipFile, zlib.error, ValueError):
            intact = None
        if intact != stored.player.hash:
            yield f"{stored.player.label}: its stored files do not match their hash."


def _games(session: Session, run: Run, on_game: Callable[[], None]) -> Iterator[str]:
    @lru_cache(maxsize=1)
    def tables_of(number: int) -> list[list[int]]:
        paired = session.get(Round, (run.id, number))
        return paired.tables if paired else []

    found = 0
    query = "SELECT id, fingerprint FROM game WHERE run_id = ? ORDER BY id"
    for game_id, fingerprint in sql(session).execute(query, (run.id,)):
        found += 1
        on_game()
        try:
            record = games.get(session, game_id)
        except HostError as error:
            yield str(error)
            continue
        problem = discrepancy(record)
        if not problem and run.kind == "tournament":
            table = tables_of(record.slot.round)[record.slot.table - 1 : record.slot.table]
            if not (table and {player.id for player in record.players} <= set(table[0])):
                problem = "its bots are not those that the schedule put at its table"
        if not problem and fingerprint != _fingerprint(record):
            problem = "its bots, rules or moves are not those that were recorded"
        if problem:
            yield f"Game {game_id}: {problem}."
    if found != run.played:
        yield f"{_title(run)}: {run.played} games were recorded, but {found} are stored."


def _fingerprint(record: GameRecord) -> int:
    spec = GameSpec(record.slot, record.players, b"", record.rules, record.limits)
    return codec.fingerprint(spec, record.outcome)


def _title(run: Run) -> str:
    return f"Tournament {run.name}" if run.name else f"The {run.kind} of {run.started_at}"


def _ratings(session: Session) -> Iterator[str]:
    """Rebuild the ratings in temporary tables, which hide the stored ones of the same names."""
    connection, stored = sql(session), bots.by_id(session)
    connection.execute("SAVEPOINT verifying")
    try:
        for table in ledger.TABLES:
            query = "SELECT sql FROM main.sqlite_master WHERE name = ?"
            (definition,) = connection.execute(query, (table,)).fetchone()
            connection.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
        ledger.count_all(session)
        # Overall Elo that is marked as stale is never shown. The last digits may vary by machine.
        history = (
            "version_id, run_id, game_id, round(in_tournament, 5), "
            f"iif(run_id < {ledger.first_stale(session) or 2**62}, round(overall, 5), 0)"
        )
        differences = [
            (what, *row)
            for what, table, columns, owner in (
                ("count of games, wins or faults", "tally", "*", "version_id, scope"),
                ("record against a rival", "pair", "*", "a, scope"),
                ("classic Elo", "history", history, f"version_id, {OVERALL}"),
            )
            for one, other in (("main", "temp"), ("temp", "main"))
            for row in connection.execute(
                f"SELECT DISTINCT {owner} FROM (SELECT {columns} FROM {one}.{table} "
                f"EXCEPT SELECT {columns} FROM {other}.{table})"
            )
        ]
    finally:
        connection.execute("ROLLBACK TO verifying")
    for what, version_id, scope in dict.fromkeys(differences):
        label = stored[version_id].player.label if version_id in stored else "An unknown bot"
        run = session.get(Run, scope)
        where = f" in tournament {run.name}" if run else ""
        yield f"{label}: its stored {what}{where} is not what the games give."
