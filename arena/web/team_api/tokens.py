"""Give a token to a stranger who signs up, and a new one to a team that asks."""

from fastapi import APIRouter, Request
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool

from arena.store import teams
from arena.uploads.policy import Refusal
from arena.web import models
from arena.web.api import TheState
from arena.web.failures import Refused
from arena.web.team_api.access import Token, refused, writing
from arena.web.team_api.bodies import arriving_within, read_body

_MOST_BYTES = 4096
_SECONDS = 30
_SHAPE = 'Send JSON such as {"name": "Otters", "code": "..."}.'
_BODY = {"application/json": {"schema": models.SignUp.model_json_schema()}}

router = APIRouter()


@router.post(
    "/teams", status_code=201, openapi_extra={"requestBody": {"required": True, "content": _BODY}}
)
async def sign_up(state: TheState, request: Request) -> models.TeamToken:
    """Make a team, if sign-up is open. The body is JSON with `name`, and `code` if needed."""
    async with arriving_within(_SECONDS, "request"):  # FastAPI would read a body of any size.
        body = await read_body(request, _MOST_BYTES, f"The request is too large. {_SHAPE}")
    try:
        asked = models.SignUp.model_validate_json(body)
    except ValidationError:
        raise Refused("invalid", f"The request cannot be read. {_SHAPE}") from None
    address, code = request.client.host if request.client else "", asked.code or ""
    joined = await run_in_threadpool(state.sign_ups.join, state.policy, address, asked.name, code)
    if isinstance(joined, Refusal):
        raise refused(joined)
    return models.TeamToken(team=joined[0], token=joined[1])


@router.post("/team/token")
def replace_token(state: TheState, token: Token) -> models.TeamToken:
    """Give the team a new token. The old one stops working at once."""
    with writing(state, token) as (_, team):
        return models.TeamToken(team=team.name, token=teams.new_token(team))
