"""What each team handed in through an import, whether or not it can play."""

from sqlmodel import Session, col, select

from arena.store import bots, runs
from arena.store.bots import BotVersion
from arena.store.schema import Bot, HandIn, Run, Team
from arena.submissions.files import Files
from arena.submissions.submission import content_hash
from arena.verdict import Verdict


def of_team(session: Session, team_id: int, run: Run | None = None) -> HandIn | None:
    """The latest, or that from before a tournament."""
    query = select(HandIn).where(HandIn.team_id == team_id).order_by(col(HandIn.after_run).desc())
    return session.exec(query.where(HandIn.after_run < run.id) if run else query).first()


def latest(session: Session) -> list[HandIn]:
    """Each team's."""
    records = session.exec(select(HandIn).order_by(col(HandIn.after_run)))
    return [*{each.team_id: each for each in records}.values()]


def to_change(session: Session, team_id: int, last: HandIn | None) -> HandIn:
    """The latest, or a copy if something has been played since, which keeps the one it had."""
    after_run = runs.last_id(session)
    if last and last.after_run == after_run:
        return last
    record = HandIn(**{name: getattr(last, name) for name in HandIn.model_fields if last})
    record.team_id, record.after_run = team_id, after_run
    return record


def accepted(session: Session, record: HandIn | None) -> BotVersion | None:
    """The version that the team's last accepted import made. Its imports go to that bot."""
    return bots.with_id(session, record.version_id) if record and record.version_id else None


def failure(record: HandIn | None) -> Verdict | None:
    """The verdict on its entry, if that cannot play."""
    verdict = Verdict._make(record.verdict) if record else None
    return None if verdict is None or verdict.ok else verdict


def playing(session: Session, team_id: int) -> BotVersion | None:
    """The version that now plays for the team's imported bot, unless that was set aside."""
    record = of_team(session, team_id)
    if not (record and (version := accepted(session, record))):
        return None
    bot = session.get_one(Bot, version.bot_id)
    return None if bot.retired and record.set_aside else bots.find(session, bot.name)


def save(session: Session, hand_in: HandIn, files: Files) -> None:
    content = content_hash(files) if files else None
    if content:
        bots.keep_source(session, content, files)
    hand_in.hash, hand_in.is_missing = content, False
    session.add(hand_in)
    session.flush()


def note_missing(session: Session, team_id: int) -> None:
    if (last := of_team(session, team_id)) and not last.is_missing:
        session.add(record := to_change(session, team_id, last))
        record.is_missing = True


def set_aside(session: Session, team: Team, bot: Bot) -> None:
    """Retire a bot whose people have all left its team."""
    bot.retired, record = True, of_team(session, team.id)
    if record and (version := accepted(session, record)) and version.bot_id == bot.id:
        record.set_aside = True


def forget_entry(record: HandIn) -> None:
    """It was not this team's."""
    record.entry, record.file, record.hash, record.late = "", "", None, False
    record.verdict = list(Verdict("accepted"))
