"""Copy the results at intervals, and keep only the newest copies."""

import os
import re
import secrets
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, NoReturn

from arena.errors import HostError, InputError
from arena.listener import Beat, Tell
from arena.locking import address_of
from arena.store import game_changes
from arena.store.database import Database
from arena.store.schema import Identity

LOCK = "backup"
BUSY = "Another server makes the backups of these results. Stop it, or leave out --backups."

_NAME = "arena-%Y%m%dT%H%M%SZ.db"
_OURS = re.compile(r"arena-\d{8}T\d{6}Z\.db(\.part)?")
_OWNER = "backups-of.txt"
_SPARE_BYTES = 256 << 20
_PATIENCE = 3600.0
_LOOK_SECONDS = 1.0


class Rotation(NamedTuple):
    folder: Path
    hours: float = 24
    keep: int = 7

    def prepare(self, database: Database) -> None:
        """The folder is private, as a backup holds sources and people's IDs.

        It is refused if other results, or a copy of these, would push its backups out.
        """
        note, ours = self.folder / _OWNER, os.fsencode(database.folder.resolve())
        with database.reading() as session:
            identity = session.get(Identity, 1)
        for copy in self._named_as_ours():
            if _mark_in(copy) not in (None, identity and identity.mark):
                raise InputError(
                    f"{copy} is a backup of other results than those now in {database.folder}, and "
                    "new copies would push it out. Restore a backup, or name another folder."
                )
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (owner := note.exists() and note.read_bytes()):
                note.write_bytes(owner := ours)
        except OSError as error:
            why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(
                f"No backups can be kept in {self.folder}: {why}. Name another folder."
            ) from None
        if owner != ours:
            raise InputError(
                f"{self.folder} is for the backups of {os.fsdecode(owner)}, not of "
                f"{database.folder}. Name another folder. If you have moved or restored the "
                f"results there, delete {note}."
            )
        if identity is None:
            with database.writing() as session:
                session.add(session.get(Identity, 1) or Identity(mark=secrets.token_hex(16)))

    def made(self) -> list[Path]:
        """The oldest first. No other file is ever removed, nor a copy that cannot be read."""
        return sorted(filter(_mark_in, self._named_as_ours()))

    def is_due(self) -> bool:
        """By the newest copy, so that a server which keeps restarting pushes no good one out."""
        ages = ((each, time.time() - each.stat().st_mtime) for each in self._named_as_ours())
        return not any(-60 < age < self.hours * 3600 and _mark_in(each) for each, age in ages)

    def _named_as_ours(self) -> list[Path]:
        return [each for each in self.folder.glob("*.db") if _OURS.fullmatch(each.name)]


def keep_backing_up(database: Database, rotation: Rotation, warn: Tell, beat: Beat) -> NoReturn:
    while True:
        if rotation.is_due():
            rotation.prepare(database)
            _check_room(database, rotation.folder)
            beat(_PATIENCE)
            back_up(database, rotation)
        beat(_PATIENCE)
        time.sleep(_LOOK_SECONDS)


def back_up(database: Database, rotation: Rotation) -> None:
    """Older copies go only once the new one has proved sound."""
    for unfinished in rotation.folder.glob("*.part"):
        if _OURS.fullmatch(unfinished.name):
            unfinished.unlink()
    target = rotation.folder / datetime.now(UTC).strftime(_NAME)
    game_changes.keep_pages(database)
    database.back_up(target)
    if damage := _damage(target):
        target.unlink()
        raise HostError(
            f"A new backup was damaged, so the older ones stay: {damage}. Run `arena verify`."
        )
    for old in [each for each in rotation.made() if each != target][::-1][rotation.keep - 1 :]:
        old.unlink()


def _mark_in(path: Path) -> str | None:
    """Whose backup it is, if it can be read."""
    address = f"{address_of(path)}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as copy:
        for (mark,) in copy.execute("SELECT mark FROM identity"):
            return str(mark)
    return None


def _damage(path: Path) -> str | None:
    try:
        with closing(sqlite3.connect(path)) as copy:
            (found,) = copy.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if found == "ok" else str(found)


def _check_room(database: Database, folder: Path) -> None:
    needed = database.path.stat().st_size + _SPARE_BYTES
    if shutil.disk_usage(folder).free < needed:
        raise HostError(
            f"The disk with {folder} lacks the {needed >> 20:,} MB that a backup needs. Free some "
            "space."
        )
