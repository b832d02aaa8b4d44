"""Take a team's uploads, and give back their verdicts and files."""

from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from arena.store import bots, uploads
from arena.text import one_line
from arena.uploads.policy import Policy, name_refusal
from arena.web import models
from arena.web.api import Id, TheState, TheWindow
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState
from arena.web.team_api.access import Token, enforce, team_of
from arena.web.team_api.bodies import arriving_within, read_body

_FILE = {"schema": {"type": "string", "format": "binary"}}
_BYTES, _ZIP = "application/octet-stream", "application/zip"
_NAME = "Content-Disposition"

router = APIRouter()


class Arrival(NamedTuple):
    """What is known of an upload before its file."""

    begun: datetime
    filename: str
    name: str | None
    is_new: bool
    """Whether the team means it to be a new bot."""


@router.post(
    "/uploads",
    status_code=202,
    response_model=models.Upload,
    openapi_extra={"requestBody": {"required": True, "content": {_BYTES: _FILE}}},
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
    new: Annotated[
        bool, Query(description="Refuse it if the team has a bot of that name.")
    ] = False,
) -> Row | None:
    """Hand in a zip or a source file, as the whole body. Once answered, it is safely stored."""
    if new and not name:
        raise Refused("invalid", "Give the new bot a name.")
    filename = one_line(PurePosixPath(filename.replace("\\", "/")).name)
    arrival, policy = Arrival(datetime.now(UTC), filename, name or None, new), state.policy
    team_id, team = await run_in_threadpool(_look_ahead, state, token, arrival)
    with uploads.arriving(state.database.cache, team):
        async with AsyncExitStack() as turn:
            # The wait for the team's turn counts, or a row of uploads would outlast the deadline.
            async with arriving_within(policy.seconds_to_send, "file"):
                await turn.enter_async_context(state.uploading[team_id])
                data = await _body(request, policy)
            return await run_in_threadpool(enqueue, state, token, arrival, data)


def _look_ahead(state: ServerState, token: str, arrival: Arrival) -> tuple[int, str]:
    """The team's id and name. Refuse before the body is read, if it would be refused after."""
    with state.database.reading() as session:
        enforce(state.policy.refusal(session, team := team_of(session, token), arrival.begun))
        state.database.prepare_cache()
        return team.id, team.name


def enqueue(state: ServerState, token: str, arrival: Arrival, data: bytes) -> Row | None:
    begun, filename, name, is_new = arrival
    with state.database.writing() as session:
        enforce(state.policy.refusal(session, team := team_of(session, token), begun))
        if name is not None:  # Not for a reader, who may see only pseudonyms.
            enforce(name_refusal(session, team, name, is_new))
        number = uploads.add(session, team.id, filename, name, data, begun)
        return uploads.get(session, team.id, number)


async def _body(request: Request, policy: Policy) -> bytes:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refused("invalid", "Send the file itself as the body, as curl's --data-binary does.")
    if not (data := await read_body(request, policy.most_bytes, policy.too_large)):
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


@router.get(
    "/uploads/{id}/source",
    response_class=Response,
    responses={200: {"content": {_ZIP: _FILE, _BYTES: _FILE}}},
)
def get_source(state: TheState, token: Token, id: Id) -> Response:
    """The files of an accepted upload, as a zip. Any other comes back as it was sent, if `kept`."""
    with state.database.reading() as session:
        found = uploads.get(session, team_of(session, token).id, id)
        if not (found and found["kept"]):
            raise Missing(
                f"Your team has no upload {id} with files. Of those that failed, only the newest "
                f"{uploads.FAILED_KEPT} are kept."
            )
        if not found["bot"]:
            name = f"attachment; filename*=UTF-8''{quote(found['filename'], safe='')}"
            return Response(uploads.file_of(session, id), 200, {_NAME: name}, _BYTES)
        version = bots.find(session, f"{found['bot']}@{found['version']}").player
        name = f'attachment; filename="{version.name}.zip"'
        return Response(bots.source(session, version.hash), 200, {_NAME: name}, _ZIP)
