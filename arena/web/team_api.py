"""The routes of the API that take a team's token. None of their answers is cached."""

import asyncio
import re
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlmodel import Session
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from arena.errors import InputError
from arena.records import log_text
from arena.reports.models import Game
from arena.store import bots, search, teams, uploads
from arena.store.schema import Team
from arena.submissions.names import check_name
from arena.text import one_line
from arena.web import models
from arena.web.api import FaultsOnly, Id, TheState, TheWindow, games_page
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState

_BODY_SECONDS = 300
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_bearer = HTTPBearer(auto_error=False, description="A team's token, from `arena team add`.")

router = APIRouter()


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if given is None:
        raise _unauthorized("This needs a team's token, as `Authorization: Bearer TOKEN`.")
    return given.credentials


Token = Annotated[str, Depends(_token)]


def _team(session: Session, token: str) -> Team:
    if team := teams.by_token(session, token):
        return team
    raise _unauthorized("The token is unknown or revoked. Copy it again, or ask the organiser.")


def _unauthorized(message: str) -> Refused:
    return Refused("unauthorized", message, {"WWW-Authenticate": "Bearer"})


def _version_ids(session: Session, team: Team) -> list[int]:
    return [each.player.id for each in bots.of_team(session, team)]


def _team_row(state: ServerState, session: Session, team: Team) -> Row:
    own, refusal = teams.bots_of(session, team), state.policy.refusal(session, team)
    nominee = next(iter(teams.preference(session, team)), None)
    return {
        "team": team.name,
        "bots": [bot.name for bot in own],
        "nominee": nominee,
        "nominated": any(bot.id == team.nominee_id and bot.name == nominee for bot in own),
        "refusal": refusal and refusal.message,
    }


@router.get("/team", response_model=models.Team)
def get_team(state: TheState, token: Token) -> Row:
    """The team that the token belongs to."""
    with state.database.reading() as session:
        return _team_row(state, session, _team(session, token))


@router.put("/team/nominee", response_model=models.Team)
def nominate(
    state: TheState,
    token: Token,
    bot: Annotated[str | None, Query(max_length=40, description="By default the newest.")] = None,
) -> Row:
    """Choose the bot that plays for the team. It cannot be changed once entries have closed."""
    with state.database.reading() as session:
        _team(session, token)  # A stranger never gets to take the writers' lock.
    if reason := state.policy.why_closed():
        raise Refused("closed", f"{reason} Only the organiser can change the nominee.")
    with state.database.writing() as session:
        team = _team(session, token)
        try:
            teams.nominate(session, team, bot)
        except InputError as error:
            raise Missing(one_line(str(error))) from None
        return _team_row(state, session, team)


@router.get("/team/games", response_model=Paged[Game])
def list_team_games(
    state: TheState, token: Token, window: TheWindow, faults: FaultsOnly = False
) -> Row:
    """The games of the team's bots, newest first."""
    with state.contest() as contest:
        own = _version_ids(contest.session, _team(contest.session, token))
        return games_page(contest, search.Filter(versions=own, faults_only=faults), window)


@router.get("/games/{id}/logs", response_model=list[models.Log])
def list_logs(state: TheState, token: Token, id: Id) -> list[Row]:
    """What the team's own bots printed in a game."""
    with state.contest() as contest:
        own = _version_ids(contest.session, _team(contest.session, token))
        record = contest.game(id, logs=True)
    logs = [
        {
            "seat": number,
            "bot": player.name,
            "version": player.version,
            # A traceback names the folder of the build, which is the host's business.
            "log": re.sub(rf"/[^\s\"']{{0,300}}/{player.hash}/", "", log_text(seat.log)),
        }
        for number, (player, seat) in enumerate(
            zip(record.players, record.outcome.seats, strict=True)
        )
        if player.id in own
    ]
    if not logs:
        raise Missing(f"No bot of your team played in game {id}.")
    return logs


@router.post(
    "/uploads",
    status_code=202,
    response_model=models.Upload,
    openapi_extra={"requestBody": {"required": True, "content": _BINARY}},
)
async def upload(
    state: TheState,
    token: Token,
    request: Request,
    filename: Annotated[
        str, Query(min_length=1, max_length=255, description="Such as `otter.zip` or `otter.py`.")
    ],
    name: Annotated[
        str | None, Query(description="The bot's name; by default its own, or the file's.")
    ] = None,
) -> Row | None:
    """Hand in a zip or a source file, as the whole body. Once answered, it is safely stored."""
    team_id = await run_in_threadpool(_look_ahead, state, token)
    try:
        name = check_name(name) if name else None
    except InputError as error:
        raise Refused("invalid", str(error)) from None
    filename = one_line(PurePosixPath(filename.replace("\\", "/")).name)
    async with state.uploading[team_id]:
        data = await _body(request, state.policy.most_bytes)
        return await run_in_threadpool(_enqueue, state, token, filename, name, data)


def _uploader(state: ServerState, session: Session, token: str) -> Team:
    team = _team(session, token)
    if refusal := state.policy.refusal(session, team):
        wait = {"Retry-After": str(refusal.retry_seconds)} if refusal.retry_seconds else None
        raise Refused(refusal.code, refusal.message, wait)
    return team


def _look_ahead(state: ServerState, token: str) -> int:
    """Refuse before the body is read, if it would be refused after."""
    with state.database.reading() as session:
        return _uploader(state, session, token).id


def _enqueue(
    state: ServerState, token: str, filename: str, name: str | None, data: bytes
) -> Row | None:
    with state.database.writing() as session:
        team = _uploader(state, session, token)
        return uploads.get(session, team.id, uploads.add(session, team.id, filename, name, data))


async def _body(request: Request, most: int) -> bytes:
    too_large = Refused(
        "too_large", f"An upload may have {most >> 20} MB. Leave out what the bot does not need."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refused("invalid", "Send the file itself as the body, as curl's --data-binary does.")
    data = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for piece in request.stream():
                data += piece
                if len(data) > most:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refused("too_slow", "The file did not arrive in full. Send it again.") from None
    if not data:
        raise Refused("invalid", "The file is empty. Send a zip or a source file as the body.")
    return bytes(data)


@router.get("/uploads", response_model=Paged[models.Upload])
def list_uploads(state: TheState, token: Token, window: TheWindow) -> Row:
    """The team's uploads, newest first."""
    with state.database.reading() as session:
        team = _team(session, token)
        return window.of_newest(uploads.page(session, team.id, window.limit + 1, window.cursor))


@router.get("/uploads/{id}", response_model=models.Upload)
def get_upload(state: TheState, token: Token, id: Id) -> Row:
    """One of the team's uploads. Ask again while its status is `queued`."""
    with state.database.reading() as session:
        if found := uploads.get(session, _team(session, token).id, id):
            return found
    raise Missing(f"Your team has no upload {id}.")
