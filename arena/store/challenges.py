"""The queue of unrated games that teams ask for, which is also the record that limits them."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, func, select

from arena.store.schema import Challenge, as_stored

_WAITING = (col(Challenge.game_id).is_(None), col(Challenge.failure).is_(None))


def add(session: Session, team_id: int, seats: Sequence[int]) -> Challenge:
    challenge = Challenge(team_id=team_id, seats=list(seats))
    session.add(challenge)
    session.flush()
    return challenge


def page(session: Session, team_id: int, limit: int, before: int | None) -> list[Challenge]:
    """A team's newest challenges with an id below `before`, newest first."""
    query = select(Challenge).where(Challenge.team_id == team_id)
    if before is not None:
        query = query.where(Challenge.id < before)
    return list(session.exec(query.order_by(col(Challenge.id).desc()).limit(limit)))


def times_since(session: Session, team_id: int, since: datetime) -> list[datetime]:
    """When each of a team's challenges after `since` came in, oldest first."""
    recent = (Challenge.team_id == team_id, Challenge.received_at > as_stored(since))
    times = session.exec(select(Challenge.received_at).where(*recent))
    return sorted(map(datetime.fromisoformat, times))


def count_waiting(session: Session, team_id: int) -> int:
    return session.exec(select(func.count()).where(Challenge.team_id == team_id, *_WAITING)).one()


def first_of_each_team(session: Session) -> list[Challenge]:
    """Of those that wait, oldest first."""
    firsts = select(func.min(Challenge.id)).where(*_WAITING).group_by(col(Challenge.team_id))
    query = select(Challenge).where(col(Challenge.id).in_(firsts)).order_by(col(Challenge.id))
    return list(session.exec(query))


def played(session: Session, challenge_id: int, game_id: int) -> None:
    session.get_one(Challenge, challenge_id).game_id = game_id


def fail(session: Session, challenge_id: int, message: str) -> None:
    session.get_one(Challenge, challenge_id).failure = message
