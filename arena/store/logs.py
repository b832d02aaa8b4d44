"""Keep what bots print within a budget on disk.

Past the budget, the bots with the most logs lose some, so a noisy one costs a quiet one nothing.
Each loses its oldest first, and those of its faults last.
"""

import os
from collections.abc import Sequence

from sqlmodel import Session

from arena.errors import InputError
from arena.store.connection import insertion, number_from, sql

_DEFAULT_MB = 256
_ROOM_MADE = 0.1
"""Dropping logs means reading through them all, so it is done seldom."""
_ROW_BYTES = 32
_SIZE = f"length(pieces) + {_ROW_BYTES}"
_OWNED = "log JOIN seat USING (game_id, seat) JOIN version ON version.id = version_id"
_DROP = f"""
    DELETE FROM log WHERE rowid IN (
        SELECT row FROM (
            SELECT log.rowid AS row, sum({_SIZE}) OVER (
                PARTITION BY bot_id ORDER BY fault IS NULL, game_id DESC, seat
            ) AS kept FROM {_OWNED}
        ) WHERE kept > ?
    )
"""


def budget() -> int:
    """In bytes."""
    given = os.environ.get("ARENA_LOG_MB") or str(_DEFAULT_MB)
    if not (given.isascii() and given.isdigit() and len(given) < 10):
        raise InputError(f"ARENA_LOG_MB is {given[:40]!a}. Set it to a whole number of megabytes.")
    return int(given) << 20


def add_logs(session: Session, logs: Sequence[tuple[int, int, bytes]]) -> None:
    """Each is a game's id, a seat that is already stored, and its packed log."""
    if not logs:
        return
    connection, most = sql(session), budget()
    connection.executemany(insertion("log", "game_id, seat, pieces"), logs)
    known = connection.execute("SELECT bytes FROM log_total").fetchone()
    total = known[0] + sum(len(log[2]) + _ROW_BYTES for log in logs) if known else _total(session)
    if total > most:
        sizes = connection.execute(f"SELECT sum({_SIZE}) FROM {_OWNED} GROUP BY bot_id")
        share = _largest_share([size for (size,) in sizes], int(most * (1 - _ROOM_MADE)))
        connection.execute(_DROP, (share,))
        total = _total(session)
    connection.execute("REPLACE INTO log_total (id, bytes) VALUES (1, ?)", (total,))


def _total(session: Session) -> int:
    return number_from(session, f"SELECT sum({_SIZE}) FROM log")


def _largest_share(sizes: list[int], room: int) -> int:
    """The most that any one may keep, if all are to fit in `room`."""
    for smaller, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - smaller)):
            return share
        room -= size
    return max(sizes)
