"""Versions that the ladder has paused, as they forfeit every game."""

from sqlmodel import Session

from arena.store.connection import sql
from arena.store.schema import now


def reasons(session: Session) -> dict[int, str]:
    """By version id."""
    return dict(sql(session).execute("SELECT version_id, reason FROM pause"))


def since(session: Session, moment: str) -> set[int]:
    """The ids of the versions that were paused, or tried again in vain, after `moment`."""
    query = "SELECT version_id FROM pause WHERE tried_at > ?"
    return {key for (key,) in sql(session).execute(query, (moment,))}


def pause(session: Session, version_id: int, reason: str) -> None:
    statement = "REPLACE INTO pause (version_id, reason, tried_at) VALUES (?, ?, ?)"
    sql(session).execute(statement, (version_id, reason, now()))


def end(session: Session, version_id: int | None = None) -> None:
    """Of one version, or of all."""
    statement = "DELETE FROM pause WHERE version_id = coalesce(?, version_id)"
    sql(session).execute(statement, (version_id,))
