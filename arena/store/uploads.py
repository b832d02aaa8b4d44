"""The queue of uploads, which is also the record that limits a team's rate."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlmodel import Session

from arena.store import locks
from arena.store.bots import HandedIn
from arena.store.connection import sql
from arena.store.schema import LARGEST_ID, Upload, as_stored, now

JUDGE = "judge"
"""The lock of the process that judges uploads."""
DROPPED = "The organiser has dropped this upload."
FAILED_KEPT = 3
"""So many of a team's newest failed uploads keep their file."""
# Never the file itself, which may be megabytes.
_ROWS = """
    SELECT upload.id, team.name AS team, filename, status, message, output, received_at,
        bot.name AS bot, version.number AS version, new, replaced,
        bot.id IS NOT NULL OR typeof(data) = 'blob' AS kept
    FROM upload JOIN team ON team.id = upload.team_id
        LEFT JOIN version ON version.id = version_id LEFT JOIN bot ON bot.id = bot_id
    WHERE upload.team_id = ?
"""


class Waiting(NamedTuple):
    """An upload without a verdict."""

    id: int
    team_id: int
    stalled: bool
    tries: int
    team: str
    filename: str
    received_at: str


@contextmanager
def arriving(cache: Path, team: str) -> Iterator[None]:
    """While the server reads an upload. It is not in the queue yet, but it came in time."""
    name = f"arriving@{team}@{secrets.token_hex(8)}"
    try:
        with locks.hold(cache, name, ""):
            yield
    finally:
        (cache / f"{name}.lock").unlink(missing_ok=True)


def arrivals(cache: Path) -> dict[str, str]:
    """The lock of each upload that is `arriving`, with its team."""
    return {name: name.split("@")[1] for name in locks.held(cache, "arriving@*")}


def add(
    session: Session,
    team_id: int,
    filename: str,
    name: str | None,
    data: bytes,
    begun: datetime | None = None,
) -> int:
    received_at = as_stored(begun) if begun else now()
    upload = Upload(
        team_id=team_id, filename=filename, name=name, data=data, received_at=received_at
    )
    session.add(upload)
    session.flush()
    return upload.id


def get(session: Session, team_id: int, upload_id: int) -> dict[str, Any] | None:
    """The upload, if it is this team's."""
    found = _rows(session, "AND upload.id = ?", team_id, min(upload_id, LARGEST_ID))
    return found[0] if found else None


def page(session: Session, team_id: int, limit: int, before: int | None) -> list[dict[str, Any]]:
    """A team's newest uploads with an id below `before`, newest first."""
    before = LARGEST_ID if before is None else min(before, LARGEST_ID)
    clauses = "AND upload.id < ? ORDER BY upload.id DESC LIMIT ?"
    return _rows(session, clauses, team_id, before, limit)


def by_version(session: Session, team_id: int) -> dict[int, int]:
    """For each version that the team has uploaded, the id of its first upload."""
    query = "SELECT version_id, min(id) FROM upload WHERE team_id = ? AND version_id GROUP BY 1"
    return dict(sql(session).execute(query, (team_id,)))


def waiting(session: Session) -> list[Waiting]:
    """Oldest first."""
    query = """
        SELECT upload.id, team_id, status = 'stalled', tries, team.name, filename, received_at
        FROM upload JOIN team ON team.id = team_id
        WHERE status IN ('queued', 'stalled') ORDER BY upload.id
    """
    return [Waiting(*row) for row in sql(session).execute(query)]


def is_waiting(session: Session, upload_id: int) -> bool:
    return any(each.id == upload_id for each in waiting(session))


def drop(session: Session, upload_id: int) -> None:
    upload = session.get_one(Upload, upload_id)
    upload.status, upload.message, upload.data = "failed", DROPPED, None


def begin(session: Session, upload_id: int) -> Upload:
    """Count a try before it is made, so that one which kills the judge counts too."""
    upload = session.get_one(Upload, upload_id)
    upload.tries += 1
    return upload


def forget_tries(session: Session, upload_id: int | None = None) -> None:
    """Of one upload or all that wait. A check that we cut short is not held against the bot."""
    query = "UPDATE upload SET tries = 0 WHERE status = 'queued' AND id = coalesce(?, id)"
    sql(session).execute(query, (upload_id,))


def is_overtaken(session: Session, upload: Upload, bot: str) -> bool:
    """Whether a later upload of the same bot has been accepted while this one waited."""
    return bool(
        _rows(session, "AND upload.id > ? AND bot.name = ?", upload.team_id, upload.id, bot)
    )


def is_awaited(session: Session, team_id: int, bot: str) -> bool:
    """Whether an upload under that name waits for its verdict."""
    clause = "AND status IN ('queued', 'stalled') AND upload.name = ? COLLATE NOCASE"
    return bool(_rows(session, clause, team_id, bot))


def file_of(session: Session, upload_id: int) -> bytes | None:
    return session.get_one(Upload, upload_id).data


def accept(session: Session, upload_id: int, taken: HandedIn, message: str, output: str) -> None:
    upload = session.get_one(Upload, upload_id)
    upload.status, upload.message, upload.output, upload.data = "accepted", message, output, None
    upload.version_id = taken.version.player.id
    upload.new, upload.replaced = taken.new, taken.replaced


def fail(session: Session, upload_id: int, message: str, output: str) -> None:
    upload = session.get_one(Upload, upload_id)
    upload.status, upload.message, upload.output = "failed", message, output
    statement = """
        UPDATE upload SET data = NULL WHERE id IN (
            SELECT id FROM upload WHERE team_id = ? AND status = 'failed' AND typeof(data) = 'blob'
            ORDER BY id DESC LIMIT -1 OFFSET ?
        )
    """
    sql(session).execute(statement, (upload.team_id, FAILED_KEPT))


def stall(session: Session, upload_id: int, message: str) -> None:
    """The host has failed, so the tries so far are not held against the upload."""
    if is_waiting(session, upload_id):
        upload = session.get_one(Upload, upload_id)
        upload.status, upload.message, upload.tries = "stalled", message, 0


def _rows(session: Session, clauses: str, *values: int | str) -> list[dict[str, Any]]:
    cursor = sql(session).execute(f"{_ROWS} {clauses}", values)
    keys = [column[0] for column in cursor.description]
    return [dict(zip(keys, row, strict=True)) for row in cursor]
