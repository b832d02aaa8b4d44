"""Format 2: sums by lineup and by stage, any game, and what organisers and teams decide."""

import json
import sqlite3
import zlib
from pathlib import Path, PurePath

from arena.store import pseudonyms
from arena.store.connection import run_script
from arena.submissions.archives import bare_name
from arena.submissions.names import simplified

revision = "2"
down_revision = None


def upgrade(connection: sqlite3.Connection) -> None:
    taken: set[str] = set()

    def fresh_pseudonym() -> str:
        taken.add(name := pseudonyms.fresh(taken.__contains__))
        return name

    connection.create_function("fresh_pseudonym", 0, fresh_pseudonym)
    connection.create_function("name_today", 1, _name_today)
    connection.create_function("as_trace", 1, _as_trace)
    run_script(connection, Path(__file__).with_suffix(".sql"))


def _name_today(origin: str | None) -> str | None:
    """A path such as `Łoś` gave the name `os`, and now gives `Los`. It is still that bot."""
    stem = bare_name(PurePath(origin or "").name)
    return None if stem.isascii() else simplified(stem)


def _as_trace(course: bytes) -> bytes:
    """Format 1 knew only Sioux. Its winters become the game's summary, and it has no draws."""
    try:
        head, moves = zlib.decompress(course).split(b"\n", 1)
        winters, clocks = json.loads(head)
        named = [dict(zip(("hunts", "totals", "points"), each, strict=True)) for each in winters]
    except (zlib.error, ValueError, TypeError):
        return course  # It was damaged before, and `arena verify` says so.
    head = json.dumps([{"winters": named}, clocks, []], separators=(",", ":")).encode()
    return zlib.compress(head + b"\n" + moves)
