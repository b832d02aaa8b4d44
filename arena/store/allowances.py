"""When a team asked for each thing that counts against an hourly limit, oldest first."""

from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from arena.store.connection import sql
from arena.store.schema import as_stored

HOUR = timedelta(hours=1)


def an_hour_ago() -> str:
    return as_stored(datetime.now(UTC) - HOUR)


def uploads(session: Session, team_id: int) -> list[float]:
    return _received(session, team_id, "upload")


def challenges(session: Session, team_id: int) -> list[float]:
    """Without the games that failed, or only repeated another."""
    return _received(session, team_id, "challenge", "NOT is_repeat AND failure IS NULL")


def tries(session: Session, team_id: int) -> list[float]:
    """Without those that the host failed."""
    return _received(session, team_id, "trial", "status != 'failed'")


def _received(session: Session, team_id: int, table: str, counts: str = "true") -> list[float]:
    query = f"SELECT received_at FROM {table} WHERE team_id = ? AND received_at > ? AND {counts}"
    rows = sql(session).execute(query, (team_id, an_hour_ago()))
    return sorted(datetime.fromisoformat(time).timestamp() for (time,) in rows)
