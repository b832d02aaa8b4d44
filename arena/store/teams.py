"""Teams, their upload tokens, and what they decide about their bots."""

import hashlib
import secrets
from collections.abc import Sequence

from sqlmodel import Session, col, func, select

from arena.errors import InputError, suggest
from arena.store import pauses, pseudonyms
from arena.store.schema import Bot, Team, Version
from arena.submissions.names import caseless, check_name, check_title, is_name, simplified, unused


def all_teams(session: Session) -> list[Team]:
    return list(session.exec(select(Team).order_by(col(Team.name))))


def get(session: Session, team_id: int) -> Team:
    return session.get_one(Team, team_id)


def find(session: Session, name: str) -> Team:
    if team := _team(session, name):
        return team
    advice = suggest(name, session.exec(select(Team.name)))
    raise InputError(f"There is no team '{name}'.{advice} `arena team list` lists the teams.")


def ensure(session: Session, name: str) -> Team:
    """The team of that short name or display name, made without a token if it is new."""
    return _team(session, name) or add(session, name)


def add(session: Session, name: str) -> Team:
    """A new team, with this for its short name if that is possible."""
    is_free = is_name(name) and not named(session, name)
    return _add(session, Team(name=name)) if is_free else create(session, name)


def create(session: Session, title: str | None) -> Team:
    """A new team, even if another has this display name."""
    title = None if title is None else check_title(title, "team")
    if not (wanted := simplified(title or "").lower()):
        wanted = f"entry-{(session.exec(select(func.max(Team.id))).one() or 0) + 1}"
    return _add(session, Team(name=unused(wanted, lambda n: named(session, n)), title=title))


def rename(session: Session, team: Team, name: str | None, title: str | None) -> None:
    if name is not None and named(session, check_name(name, "team")) not in (None, team):
        raise InputError(f"There is already a team '{name}'. Choose another name.")
    team.name, team.title = name or team.name, title or team.title


def is_called(team: Team, name: str) -> bool:
    """By its short name or its display name, however that is capitalised or encoded."""
    return caseless(name) in map(caseless, (team.name, team.title or team.name))


def titles(session: Session) -> dict[str, str]:
    return {team.name: team.title for team in all_teams(session) if team.title}


def issue_token(session: Session, name: str) -> str:
    team = ensure(session, name)
    if team.token_hash:
        raise InputError(
            f"Team {team.name} has a token already. To replace it, first run "
            f"`arena team revoke {team.name}`."
        )
    return new_token(team)


def new_token(team: Team) -> str:
    token = f"sioux_{secrets.token_hex(24)}"
    team.token_hash = _hashed(token)
    return token


def revoke_token(session: Session, name: str) -> None:
    team = find(session, name)
    team.token_hash, team.signed_up = None, False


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


def choose_version(session: Session, version_id: int) -> None:
    """Make it the one that plays for its bot. If it is paused, it gets another chance."""
    pauses.end(session, version_id)
    version = session.get_one(Version, version_id)
    session.get_one(Bot, version.bot_id).latest = version.number


def set_retired(session: Session, bot_id: int, retired: bool) -> None:
    session.get_one(Bot, bot_id).retired = retired


def set_note(session: Session, version_id: int, text: str) -> None:
    session.get_one(Version, version_id).note = text


def notes(session: Session, team: Team) -> dict[int, str]:
    """By version id."""
    query = select(Version.id, Version.note).join(Bot).where(Bot.team_id == team.id)
    return dict(session.exec(query).all())


def _add(session: Session, team: Team) -> Team:
    team.pseudonym = pseudonyms.unused(session)
    session.add(team)
    session.flush()
    return team


def _team(session: Session, name: str) -> Team | None:
    if team := named(session, name):
        return team
    return only([team for team in all_teams(session) if is_called(team, name)], name)


def only(called: Sequence[Team], name: str) -> Team | None:
    """Of the teams with that display name. Raises InputError if there are several."""
    if called[1:]:
        names = ", ".join(team.name for team in called)
        raise InputError(f"Several teams are called '{name}'. Give a short name: {names}.")
    return next(iter(called), None)


def named(session: Session, name: str) -> Team | None:
    return session.exec(select(Team).where(Team.name == name)).first()


def _hashed(token: str) -> str:
    """A token is 192 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
