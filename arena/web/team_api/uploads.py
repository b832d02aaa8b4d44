"""Take a team's uploads, and give back their verdicts and files."""

import asyncio
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlmodel import Session
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from arena.errors import InputError
from arena.store import bots, uploads
from arena.store.schema import Team
from arena.submissions.names import check_name
from arena.text import one_line
from arena.web import models
from arena.web.api import Id, TheState, TheWindow
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState
from arena.web.team_api.access import Token, enforce, team_of

_BODY_SECONDS = 300
_FILE = {"schema": {"type": "string", "format": "binary"}}
_BINARY, _ZIP = {"application/octet-stream": _FILE}, {"application/zip": _FILE}

router = APIRouter()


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
    team = team_of(session, token)
    enforce(state.policy.refusal(session, team))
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
        team = team_of(session, token)
        return window.of_newest(uploads.page(session, team.id, window.limit + 1, window.cursor))


@router.get("/uploads/{id}", response_model=models.Upload)
def get_upload(state: TheState, token: Token, id: Id) -> Row:
    """One of the team's uploads. Ask again while its status is `queued`."""
    with state.database.reading() as session:
        if found := uploads.get(session, team_of(session, token).id, id):
            return found
    raise Missing(f"Your team has no upload {id}.")


@router.get("/uploads/{id}/source", response_class=Response, responses={200: {"content": _ZIP}})
def get_source(state: TheState, token: Token, id: Id) -> Response:
    """The files of one of the team's accepted uploads, as a zip."""
    with state.database.reading() as session:
        found = uploads.get(session, team_of(session, token).id, id)
        if not (found and found["bot"]):
            raise Missing(f"Your team has no accepted upload {id}. Others are not kept.")
        version = bots.find(session, f"{found['bot']}@{found['version']}").player
        name = {"Content-Disposition": f'attachment; filename="{version.name}.zip"'}
        return Response(bots.source(session, version.hash), 200, name, "application/zip")
