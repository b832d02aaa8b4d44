"""A team's say over its bots: which of them play, and in which version."""

from base64 import b64encode
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query
from sqlmodel import Session

from arena.errors import BrokenBot, InputError
from arena.plugins import Plugin, origin_of
from arena.public_files import public_code
from arena.reports.listings import rows_of
from arena.store import bots, pauses, teams, uploads
from arena.store.eligibility import Eligibility
from arena.store.schema import Team, as_stored
from arena.submissions.files import pack
from arena.text import one_line
from arena.uploads.policy import LONGEST_NOTE
from arena.web import models
from arena.web.api import Id, TheState, TheWindow
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState
from arena.web.team_api.access import Token, own_version, team_of, writing

router = APIRouter()


@router.get("/team")
def get_team(state: TheState, token: Token) -> models.Team:
    """The team that the token belongs to."""
    with state.database.reading() as session:
        return _described(state, session, team_of(session, token))


@router.get("/team/game")
def get_game_origin(state: TheState, token: Token) -> models.GameOrigin:
    """What a team's own machine needs to play the contest's game."""
    with state.database.reading() as session:
        team_of(session, token)
    plugin = state.settings.rules.plugin
    archive = _public_archive(plugin) if plugin.copy else None
    return models.GameOrigin(**origin_of(plugin)._asdict(), source=plugin.source, archive=archive)


@lru_cache(maxsize=1)
def _public_archive(plugin: Plugin) -> str:
    return b64encode(pack(public_code(plugin).files)).decode()


@router.put("/team/nominee")
def nominate(
    state: TheState,
    token: Token,
    bot: Annotated[str | None, Query(max_length=40, description="By default the newest.")] = None,
) -> models.Team:
    """Choose the bot that plays for the team. It cannot be changed once entries have closed."""
    with writing(state, token) as (session, team):
        _check_open(state, session, team, "the nominee")
        try:
            teams.nominate(session, team, bot)
        except InputError as error:
            raise Missing(one_line(str(error))) from None
        return _described(state, session, team)


@router.patch("/team/bots/{name}")
def change_bot(
    state: TheState,
    token: Token,
    name: str,
    version: Annotated[int | None, Query(ge=1, description="The version that is to play.")] = None,
    retired: Annotated[bool | None, Query(description="Whether it leaves future games.")] = None,
) -> models.Team:
    """Choose which version of a bot plays, retire it, or bring it back, until entries close.

    To choose a version that the ladder has paused lets it play again.
    """
    with writing(state, token) as (session, team):
        _check_open(state, session, team, "which bots play")
        if version is None and retired is None:
            raise Refused("invalid", "Say what to change: `version`, `retired` or both.")
        chosen = own_version(session, team, name if version is None else f"{name}@{version}")
        if "withdrawn" in (answer := Eligibility(session).by_name(chosen.bot_id)).reasons:
            raise Refused("closed", f"{answer.why(name)} Only the organiser can undo that.")
        teams.choose_version(session, chosen.player.id)
        if retired is not None:
            try:
                state.policy.set_retired(session, team, chosen, retired)
            except BrokenBot as error:
                raise Refused("invalid", str(error)) from None
        return _described(state, session, team)


@router.get("/team/versions", response_model=Paged[models.OwnVersion])
def list_team_versions(state: TheState, token: Token, window: TheWindow) -> Row:
    """Every version of the team's bots, by name and number, with their notes and ratings."""
    with state.contest() as contest:
        team, rated = team_of(session := contest.session, token), contest.progress()
        notes, sources = teams.notes(session, team), uploads.by_version(session, team.id)
        own = {each.player.id: each for each in bots.of_team(session, team)}
        rows = [
            models.OwnVersion(
                **dict(row), note=notes[key], upload=sources.get(key), progress=rated.get(key)
            )
            for key, row in zip(own, rows_of(session, own.values()), strict=True)
        ]
    return window.of_list(rows)


@router.put("/team/bots/{name}/versions/{number}/note", status_code=204)
def put_note(
    state: TheState,
    token: Token,
    name: str,
    number: Id,
    text: Annotated[str, Query(max_length=LONGEST_NOTE, description="By default none.")] = "",
) -> None:
    """Attach a note to a version. Only the team can read it."""
    with writing(state, token) as (session, team):
        version = own_version(session, team, f"{name}@{number}")
        teams.set_note(session, version.player.id, one_line(text))


def _check_open(state: ServerState, session: Session, team: Team, what: str) -> None:
    if reason := state.policy.why_closed(session, team):
        raise Refused("closed", f"{reason} Only the organiser can change {what}.")


def _described(state: ServerState, session: Session, team: Team) -> models.Team:
    own, refusal = teams.bots_of(session, team), state.policy.refusal(session, team)
    eligibility = Eligibility(session)
    nominee, deadline = eligibility.finalist(team), eligibility.own_deadline(team)
    playing, paused = (e for e in bots.of_team(session, team) if e.latest), pauses.reasons(session)
    return models.Team(
        team=team.name,
        title=team.title or team.name,
        pseudonym=team.pseudonym if state.database.pseudonyms else None,
        deadline=as_stored(deadline) if deadline else None,
        contest_deadline=state.policy.contest.deadline,
        bots=[bot.name for bot in own],
        nominee=nominee,
        nominated=any(bot.id == team.nominee_id and bot.name == nominee for bot in own),
        passed_over=eligibility.passed_over(team),
        closed=state.policy.why_closed(session, team),
        refusal=refusal.message if refusal else None,
        challenges_left=state.policy.challenges_left(session, team),
        tries_left=state.policy.tries_left(session, team),
        free_name=bots.name_for(session, team),
        paused={
            each.player.name: paused[each.player.id] for each in playing if each.player.id in paused
        },
    )
