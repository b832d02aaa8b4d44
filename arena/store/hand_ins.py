"""What each team last handed in through an import, whether or not it can play."""

from sqlmodel import Session

from arena.store.bots import BotVersion, with_id
from arena.store.schema import HandIn, Source
from arena.submissions.files import Files, pack
from arena.submissions.submission import content_hash


def of_team(session: Session, team_id: int) -> HandIn | None:
    return session.get(HandIn, team_id)


def accepted(session: Session, team_id: int) -> BotVersion | None:
    """The version that the team's last accepted import made. Its imports go to that bot."""
    found = of_team(session, team_id)
    return with_id(session, found.version_id) if found and found.version_id else None


def save(session: Session, hand_in: HandIn, files: Files) -> None:
    content = content_hash(files) if files else None
    if content and session.get(Source, content) is None:
        session.add(Source(hash=content, zip=pack(files)))
        session.flush()
    hand_in.hash = content
    session.add(hand_in)
    session.flush()
