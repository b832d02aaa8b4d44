"""Take a team's uploads, and give back their verdicts and files."""

from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from arena.errors import InputError
from arena.store import bots, uploads
from arena.submissions.names import check_name
from arena.text import one_line
from arena.web import models
from arena.web.api import Id, TheState, TheWindow
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState
from arena.web.team_api.access import Token, enforce, team_of
from arena.web.team_api.bodies import arriving_within, read_body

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
    begun, policy = datetime.now(UTC), state.policy
    team_id, team = await run_in_threadpool(_look_ahead, state, token, begun)
    try:
        name = check_name(name) if name else None
    except InputError as error:
        raise Refused("invalid", str(error)) from None
    filename = one_line(PurePosixPath(filename.replace("\\", "/")).name)
    with uploads.arriving(state.database.cache, team):
        async with AsyncExitStack() as turn:
            # The wait for the team's turn counts, or a row of uploads would outlast the deadline.
            async with arriving_within(policy.seconds_to_send, "file"):
                await turn.enter_async_context(state.uploading[team_id])
                data = await _body(request, policy.most_bytes)
            return await run_in_threadpool(_enqueue, state, token, begun, filename, name, data)


def _look_ahead(state: ServerState, token: str, begun: datetime) -> tuple[int, str]:
    """The team's id and name. Refuse before the body is read, if it would be refused after."""
    with state.database.reading() as session:
        enforce(state.policy.refusal(session, team := team_of(session, token), begun))
        state.database.prepare_cache()
        return team.id, team.name


def _enqueue(
    state: ServerState, token: str, begun: datetime, filename: str, name: str | None, data: bytes
) -> Row | None:
    with state.database.writing() as session:
        enforce(state.policy.refusal(session, team := team_of(session, token), begun))
        number = uploads.add(session, team.id, filename, name, data, begun)
        return uploads.get(session, team.id, number)


async def _body(request: Request, most: int) -> bytes:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refused("invalid", "Send the file itself as the body, as curl's --data-binary does.")
    too_large = f"An upload may have {most >> 20} MB. Leave out what the bot does not need."
    if not (data := await read_body(request, most, too_large)):
        raise Refused("invalid", "The file is empty. Send a zip or a source file as the body.")
    return data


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
