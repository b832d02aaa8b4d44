"""Check everything stored against the moves, and name what differs."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache

from sqlmodel import Session

from arena.errors import HostError
from arena.referee.replay import discrepancy
from arena.store import bots, codec, games, held_game, integrity, runs
from arena.store.schema import Run
from arena.store.seeds import spec_of
from arena.submissions.files import unpack
from arena.submissions.submission import content_hash


def problems(session: Session, on_game: Callable[[], None]) -> Iterator[str]:
    """It changes nothing. `on_game` is called for each game replayed."""
    for damage in integrity.file_damage(session):
        yield f"The database file is damaged: {damage}"
    yield from _sources(session)
    if damaged := list(_game_files(session)):
        yield from damaged
        return
    for run in runs.every_run(session):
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


def _game_files(session: Session) -> Iterator[str]:
    for version in held_game.versions(session):
        try:
            held_game.stored_code(session, version.id)
        except HostError as error:
            yield str(error)


def _games(session: Session, run: Run, on_game: Callable[[], None]) -> Iterator[str]:
    @lru_cache(maxsize=1)
    def tables_of(number: int) -> list[list[int]]:
        paired = runs.paired(session, run.id, number)
        return paired.tables if paired else []

    found = 0
    for game_id, fingerprint in integrity.fingerprints(session, run.id):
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
        if not problem and fingerprint != codec.fingerprint(
            spec_of(session, record), record.outcome
        ):
            problem = "its bots, rules or moves are not those that were recorded"
        if problem:
            yield f"Game {game_id}: {problem}."
    if found != run.played:
        yield f"{_title(run)}: {run.played} games were recorded, but {found} are stored."


def _title(run: Run) -> str:
    return f"Tournament {run.name}" if run.name else f"The {run.kind} of {run.started_at}"


def _ratings(session: Session) -> Iterator[str]:
    stored, names = bots.by_id(session), {run.id: run.name for run in runs.tournaments(session)}
    for what, version_id, scope in integrity.wrong_ratings(session):
        label = stored[version_id].player.label if version_id in stored else "An unknown bot"
        where = f" in tournament {names[scope]}" if scope in names else ""
        yield f"{label}: its stored {what}{where} is not what the games give."
