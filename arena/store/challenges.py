"""The queue of unrated games that teams ask for, which is also the record that limits them."""

from sqlmodel import Session, col, func, select

from arena.store.connection import number_from
from arena.store.schema import Challenge

_WAITING = (col(Challenge.game_id).is_(None), col(Challenge.failure).is_(None))
_ALIKE = """
    SELECT count(*) FROM challenge JOIN game ON game.id = game_id
    WHERE challenge.id BETWEEN ? AND ? AND series = ?
        AND fingerprint = (SELECT fingerprint FROM game WHERE id = ?)
"""


def add(session: Session, team_id: int, table: list[int], games: int) -> list[Challenge]:
    """`table` has the challenger's version first. The seats move on by one from game to game."""
    first, size = number_from(session, "SELECT max(id) FROM challenge") + 1, len(table)
    added = [
        Challenge(
            id=first + game,
            team_id=team_id,
            seats=table[game % size :] + table[: game % size],
            series=first,
            seat=-game % size,
        )
        for game in range(games)
    ]
    session.add_all(added)
    return added


def page(session: Session, team_id: int, limit: int, before: int | None) -> list[Challenge]:
    """A team's newest challenges with an id below `before`, newest first."""
    query = select(Challenge).where(Challenge.team_id == team_id)
    if before is not None:
        query = query.where(Challenge.id < before)
    return list(session.exec(query.order_by(col(Challenge.id).desc()).limit(limit)))


def count_waiting(session: Session, team_id: int) -> int:
    return session.exec(select(func.count()).where(Challenge.team_id == team_id, *_WAITING)).one()


def first_of_each_team(session: Session) -> list[Challenge]:
    """Of those that wait, oldest first."""
    firsts = select(func.min(Challenge.id)).where(*_WAITING).group_by(col(Challenge.team_id))
    query = select(Challenge).where(col(Challenge.id).in_(firsts)).order_by(col(Challenge.id))
    return list(session.exec(query))


def played(session: Session, challenge_id: int, game_id: int) -> None:
    challenge = session.get_one(Challenge, challenge_id)
    facts = challenge.series, challenge_id, challenge.series, game_id
    challenge.is_repeat, challenge.game_id = bool(number_from(session, _ALIKE, *facts)), game_id


def fail(session: Session, challenge_id: int, message: str) -> None:
    session.get_one(Challenge, challenge_id).failure = message
