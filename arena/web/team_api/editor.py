"""What the editor on a team's page asks for. These routes are the page's own, and may change."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field, ValidationError
from sqlmodel import Session
from starlette.concurrency import run_in_threadpool

from arena.authoring.kits import entry_of, kit_files
from arena.errors import BrokenBot
from arena.store import bots, drafts, trials
from arena.store.schema import Draft, Team
from arena.submissions.editing import MOST_KB, Texts, check_texts, split
from arena.submissions.files import pack
from arena.submissions.languages import LANGUAGES
from arena.text import as_sentence, one_line
from arena.uploads import trying
from arena.web import links, models
from arena.web.api import LARGEST, Id, TheState
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.state import ServerState
from arena.web.team_api.access import Token, enforce, own_version, team_of, writing
from arena.web.team_api.bodies import arriving_within, read_body
from arena.web.team_api.rivals import find_rivals
from arena.web.team_api.uploads import Arrival, enqueue

_MOST_BYTES = 3 * MOST_KB << 10  # JSON escapes some characters.
_TOO_LARGE = f"The editor holds up to {MOST_KB} KB. Remove some text."
_FULL = f"A team may keep {drafts.MOST} drafts. Choose one under “Start from”, and delete it."
_SECONDS = 60

router = APIRouter(prefix="/team/editor", include_in_schema=False)


class Saving(BaseModel):
    id: int | None = Field(default=None, ge=0, le=LARGEST)
    revision: int = 0
    """The one that was edited."""
    name: str = Field(max_length=40)
    texts: Texts
    base: int | None = None


@router.get("/kits/{language}")
def open_kit(state: TheState, token: Token, language: str) -> Row:
    with state.database.reading() as session:
        name = bots.name_for(session, team_of(session, token))
    if language not in LANGUAGES:
        raise Missing(f"There is no kit for '{one_line(language)[:60]}'.")
    files = kit_files(LANGUAGES[language], state.edition.game)
    return {"name": name, "texts": split(pack(files), entry_of(files))[0], "others": []}


@router.get("/versions/{label}")
def open_version(state: TheState, token: Token, label: str) -> Row:
    with state.database.reading() as session:
        player = own_version(session, team_of(session, token), label).player
        texts, others = drafts.opened(session, player.id)
    return {"name": player.name, "texts": texts, "others": others, "base": player.id}


@router.get("/drafts")
def list_drafts(state: TheState, token: Token) -> list[Row]:
    with state.database.reading() as session:
        found = drafts.of_team(session, team_of(session, token))
    return [dict(zip(("id", "revision", "name", "saved_at"), each, strict=True)) for each in found]


@router.get("/drafts/{id}")
def open_draft(state: TheState, token: Token, id: Id) -> Row:
    with state.database.reading() as session:
        draft = _own(session, team := team_of(session, token), id)
        name = bots.own_name(session, team, draft.name) or draft.name
        others = drafts.opened(session, draft.base_id)[1] if draft.base_id else []
        fields = {key: getattr(draft, key) for key in ("id", "revision", "texts")}
        return fields | {"name": name, "others": others, "base": draft.base_id}


@router.post("/drafts")
async def save_draft(state: TheState, token: Token, request: Request) -> Row:
    """If a teammate has changed or deleted the draft meanwhile, this becomes a new one."""
    team_id = await run_in_threadpool(_team_id, state, token)
    async with arriving_within(_SECONDS, "draft"), state.editing[team_id]:
        body = await read_body(request, _MOST_BYTES, _TOO_LARGE)
        return await run_in_threadpool(_save, state, token, body)


@router.delete("/drafts/{id}", status_code=204)
def delete_draft(state: TheState, token: Token, id: Id, revision: int) -> None:
    with writing(state, token) as (session, team):
        if draft := drafts.get(session, team, id):
            if draft.revision != revision:
                raise Refused("invalid", "A teammate has changed that draft since. Open it first.")
            session.delete(draft)


@router.post("/drafts/{id}/upload", status_code=202, response_model=models.Upload)
async def submit_draft(
    state: TheState, token: Token, id: Id, revision: int, new: bool
) -> Row | None:
    def submit() -> Row | None:
        with state.database.reading() as session:
            enforce(state.policy.refusal(session, team := team_of(session, token), begun))
            draft = _own(session, team, id, revision)
            name, packed = draft.name, drafts.packed(session, draft)
        if len(packed) > state.policy.most_bytes:
            raise Refused("too_large", state.policy.too_large)
        return enqueue(state, token, Arrival(begun, f"{name}.zip", name, new), packed)

    begun = datetime.now(UTC)
    async with state.editing[await run_in_threadpool(_team_id, state, token)]:
        return await run_in_threadpool(submit)


@router.post("/drafts/{id}/tries", status_code=202)
def try_draft(
    state: TheState,
    token: Token,
    id: Id,
    revision: int,
    rival: Annotated[list[str], Query(max_length=8)],
    deal: Annotated[int, Query(ge=0, le=LARGEST)],
) -> Row:
    with state.database.reading() as session:
        enforce(state.policy.try_refusal(session, team_of(session, token)))
    rivals = [each.player.id for each in find_rivals(state, token, rival)]
    with writing(state, token) as (session, team):
        enforce(state.policy.try_refusal(session, team))
        return {"key": trials.add(session, _own(session, team, id, revision), rivals, deal).key}


@router.get("/tries/{key}")
def get_try(state: TheState, token: Token, key: str) -> Row:
    with state.database.reading() as session:
        team, trial = team_of(session, token), trials.find(session, key)
        if not (trial and trial.team_id == team.id):
            raise Missing("Your team has no such try.")
        status, result = trial.status, trials.result_of(trial)
    if status in ("queued", "running"):
        return {"status": status}
    result = result or trials.Result(trying.FAILED)
    seats: list[Any] = result.game["seats"] if result.game else []
    return result._asdict() | {
        "status": status,
        "game": result.game and links.trial(key),
        "places": [seat["place"] for seat in seats],
        "points": [seat["points"] for seat in seats],
    }


def _team_id(state: ServerState, token: Token) -> int:
    with state.database.reading() as session:
        return team_of(session, token).id


def _save(state: ServerState, token: str, body: bytes) -> Row:
    try:
        check_texts((sent := Saving.model_validate_json(body)).texts)
    except ValidationError:
        raise Refused("invalid", "The draft cannot be read. Copy your text, and reload.") from None
    except BrokenBot as error:
        raise Refused("invalid", as_sentence(one_line(str(error)))) from None
    with writing(state, token) as (session, team):
        name, draft = one_line(sent.name), drafts.get(session, team, sent.id or 0)
        # The same again is a request whose answer was lost.
        is_same = draft and (draft.name, draft.texts) == (name, sent.texts)
        if not (draft and (is_same or draft.revision == sent.revision)):
            draft = drafts.add(session, team, name, sent.texts, _base(session, team, sent.base))
            if len(drafts.of_team(session, team)) > drafts.MOST:
                raise Refused("invalid", _FULL)
        elif not is_same:
            drafts.change(draft, name, sent.texts)
        return {"id": draft.id, "revision": draft.revision}


def _base(session: Session, team: Team, version_id: int | None) -> int | None:
    if version_id is None:
        return None
    for each in bots.of_team(session, team):
        if each.player.id == version_id:
            return own_version(session, team, each.player.label).player.id
    raise Missing("The version that this draft began as is not your team's.")


def _own(session: Session, team: Team, draft_id: int, revision: int | None = None) -> Draft:
    draft = drafts.get(session, team, draft_id)
    if draft is None or revision not in (None, draft.revision):
        raise Missing("A teammate has just changed or deleted this draft. Try again.")
    _base(session, team, draft.base_id)  # An import may have taken it back since.
    return draft
