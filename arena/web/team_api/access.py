"""Who is asking, and whether they may."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlmodel import Session

from arena.errors import InputError
from arena.store import bots, origins, pseudonyms, teams
from arena.store.bots import BotVersion
from arena.store.schema import Team
from arena.text import one_line
from arena.uploads.policy import Refusal
from arena.web.contest import Missing
from arena.web.failures import Refused
from arena.web.state import ServerState

_bearer = HTTPBearer(auto_error=False, description="A team's token, from sign-up or the organiser.")


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if given is None:
        raise _unauthorized("This needs a team's token, as `Authorization: Bearer TOKEN`.")
    return given.credentials


Token = Annotated[str, Depends(_token)]


def team_of(session: Session, token: str) -> Team:
    if team := teams.by_token(session, token):
        pseudonyms.reveal_to(session, team.id)
        return team
    raise _unauthorized("The token is unknown or revoked. Copy it again, or ask the organiser.")


@contextmanager
def writing(state: ServerState, token: str) -> Iterator[tuple[Session, Team]]:
    with state.database.reading() as session:
        team_of(session, token)  # A stranger never gets to take the writers' lock.
    with state.database.writing() as session:
        yield session, team_of(session, token)


def own_version(session: Session, team: Team, label: str) -> BotVersion:
    """`name@number`, or the version of `name` that plays."""
    name = label.partition("@")[0]
    if all(bot.name.lower() != name.lower() for bot in teams.bots_of(session, team)):
        raise Missing(f"Your team has no bot '{one_line(name)[:60]}'.")
    try:
        version = bots.find(session, label)
    except InputError as error:
        raise Missing(one_line(str(error))) from None
    if version.player.id in origins.disowned(session):
        raise Missing(
            f"{version.player.label} came from an entry that was not your team's. Choose or upload "
            "another version, or ask the organiser."
        )
    return version


def enforce(refusal: Refusal | None) -> None:
    if refusal:
        raise refused(refusal)


def refused(refusal: Refusal) -> Refused:
    wait = {"Retry-After": str(refusal.retry_seconds)} if refusal.retry_seconds else None
    return Refused(refusal.code, refusal.message, wait)


def _unauthorized(message: str) -> Refused:
    return Refused("unauthorized", message, {"WWW-Authenticate": "Bearer"})
