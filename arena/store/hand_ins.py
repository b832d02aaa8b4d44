"""What each team last handed in through an import, whether or not it can play."""

from collections.abc import Container

from sqlmodel import Session

from arena.store import bots, teams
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


def playing(session: Session, team_id: int) -> BotVersion | None:
    """The version that now plays for the team's imported bot, unless that was set aside."""
    if not (version := accepted(session, team_id)):
        return None
    bot = session.get_one(Bot, version.bot_id)
    is_out = bot.retired and session.get_one(HandIn, team_id).set_aside
    return None if is_out else bots.find(session, bot.name)


def take_back(session: Session, record: HandIn, entries: Container[str]) -> BotVersion | None:
    """Undo the import of any of these entries for its team. Returns the version that this stops.

    The bot goes back to its last other version, or else is retired.
    """
    if record.entry in entries:
        record.entry, record.file, record.hash, record.late = "", "", None, False
        record.verdict = list(Verdict("accepted"))
    version = accepted(session, record.team_id)
    if not version or record.version_entry not in entries or version.player.id in record.taken_back:
        return None
    record.taken_back, record.set_aside = [*record.taken_back, version.player.id], True
    if not version.latest:
        return None
    versions = bots.versions_of(session, version.player.name)
    if others := [each.player.id for each in versions if each.player.id not in record.taken_back]:
        teams.choose_version(session, others[-1])
    else:
        teams.set_retired(session, version.bot_id, True)
    return version
