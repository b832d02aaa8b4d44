"""What each team last handed in through an import, whether or not it can play."""

from sqlmodel import Session, select

from arena.store.schema import Bot, HandIn, Source, Version
from arena.submissions.files import Files, pack
from arena.submissions.submission import content_hash


def of_team(session: Session, team_id: int) -> HandIn | None:
    return session.get(HandIn, team_id)


def bot_name(session: Session, hand_in: HandIn | None) -> str | None:
    """The bot that its team's imports go to, once one has been accepted."""
    query = select(Bot.name).join(Version).where(Version.id == (hand_in and hand_in.version_id))
    return session.exec(query).first()


def save(session: Session, hand_in: HandIn, files: Files) -> None:
    content = content_hash(files) if files else None
    if content and session.get(Source, content) is None:
        session.add(Source(hash=content, zip=pack(files)))
        session.flush()
    hand_in.hash = content
    session.add(hand_in)
    session.flush()
