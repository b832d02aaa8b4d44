"""Teams, their upload tokens, and what they decide about their bots."""

import hashlib
import secrets

from sqlmodel import Session, col, select

from arena.errors import InputError, suggest
from arena.store.schema import Bot, Team, Version
from arena.submissions.names import check_name


def all_teams(session: Session) -> list[Team]:
    return list(session.exec(select(Team).order_by(col(Team.name))))


def find(session: Session, name: str) -> Team:
    if team := _team(session, name):
        return team
    advice = suggest(name, session.exec(select(Team.name)))
    raise InputError(f"There is no team '{name}'.{advice} `arena team list` lists the teams.")


def ensure(session: Session, name: str) -> Team:
    """The team of that name, made without a token if it is new."""
    team = _team(session, name) or Team(name=check_name(name, "team"))
    session.add(team)
    session.flush()
    return team


def issue_token(session: Session, name: str) -> str:
    team = ensure(session, name)
    if team.token_hash:
        raise InputError(
            f"Team {team.name} has a token already. To replace it, first run "
            f"`arena team revoke {team.name}`."
        )
    token = f"sioux_{secrets.token_hex(24)}"
    team.token_hash = _hashed(token)
    return token


def revoke_token(session: Session, name: str) -> None:
    find(session, name).token_hash = None


def by_token(session: Session, token: str) -> Team | None:
    return session.exec(select(Team).where(Team.token_hash == _hashed(token.strip()))).first()


def bots_of(session: Session, team: Team) -> list[Bot]:
    """The team's bots, the one handed in last first."""
    query = select(Bot).where(Bot.team_id == team.id).order_by(col(Bot.handed_in).desc())
    return list(session.exec(query))


def nominate(session: Session, team: Team, name: str | None) -> None:
    """Choose the bot that plays for `team`. None goes back to its newest."""
    own = {bot.name.lower(): bot.id for bot in bots_of(session, team)}
    if name is not None and name.lower() not in own:
        have = f"Its bots are {', '.join(own)}." if own else "Submit one for it first."
        raise InputError(f"Team {team.name} has no bot '{name}'. {have}")
    team.nominee_id = None if name is None else own[name.lower()]
    session.add(team)


def preference(session: Session, team: Team) -> list[str]:
    """The names of the bots that may play for `team`: the nominated one, then the newest."""
    bots = [bot for bot in bots_of(session, team) if bot.disqualified is None and not bot.retired]
    return [bot.name for bot in sorted(bots, key=lambda bot: bot.id != team.nominee_id)]


def choose_version(session: Session, version_id: int) -> None:
    """Make it the one that plays for its bot."""
    version = session.get_one(Version, version_id)
    session.get_one(Bot, version.bot_id).latest = version.number


def set_retired(session: Session, version_id: int, retired: bool) -> None:
    """For the bot of that version."""
    session.get_one(Bot, session.get_one(Version, version_id).bot_id).retired = retired


def set_note(session: Session, version_id: int, text: str) -> None:
    session.get_one(Version, version_id).note = text


def notes(session: Session, team: Team) -> dict[int, str]:
    """By version id."""
    query = select(Version.id, Version.note).join(Bot).where(Bot.team_id == team.id)
    return dict(session.exec(query).all())


def _team(session: Session, name: str) -> Team | None:
    return session.exec(select(Team).where(Team.name == name)).first()


def _hashed(token: str) -> str:
    """A token is 192 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
