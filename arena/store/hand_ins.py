"""What each team last handed in through an import, whether or not it can play."""

from collections.abc import Container

from sqlmodel import Session

from arena.store.bots import BotVersion, with_id
from arena.store.schema import Bot, HandIn, Source, Team
from arena.submissions.files import Files, pack
from arena.submissions.submission import content_hash
from arena.verdict import Verdict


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


def set_aside(session: Session, team: Team, bot: Bot) -> None:
    """Retire a bot that is no longer anybody's entry for its team."""
    bot.retired = True
    if (version := accepted(session, team.id)) and version.bot_id == bot.id:
        session.get_one(HandIn, team.id).set_aside = True


def take_back(session: Session, team: Team, entries: Container[str]) -> str | None:
    """Undo the import of any of these entries for this team. Returns the bot that this retires."""
    if not (record := of_team(session, team.id)):
        return None
    if record.entry in entries:
        record.entry, record.file, record.hash, record.late = "", "", None, False
        record.verdict = list(Verdict("accepted"))
    if record.version_entry not in entries or not (version := accepted(session, team.id)):
        return None
    if not version.latest or (bot := session.get_one(Bot, version.bot_id)).retired:
        return None
    set_aside(session, team, bot)
    return bot.name
