"""Unrated games that a team asks for. The ladder plays them."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query
from sqlmodel import Session

from arena.admission.admit import admit_bundled
from arena.errors import InputError
from arena.game import Game
from arena.store import bots, challenges, teams
from arena.store.bots import BotVersion
from arena.store.eligibility import Eligibility
from arena.store.schema import Challenge, Team
from arena.submissions.submission import bundled_names
from arena.text import one_line
from arena.uploads.policy import GAMES_A_CHALLENGE
from arena.web import models
from arena.web.api import TheState, TheWindow
from arena.web.contest import Missing, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.team_api.access import Token, enforce, own_version, team_of, writing

router = APIRouter()


@router.post("/team/challenges", status_code=202)
def challenge(
    state: TheState,
    token: Token,
    bot: Annotated[str, Query(description="One of the team's bots, or `name@version`.")],
    rival: Annotated[list[str], Query(description="Once for each other seat.")],
    games: Annotated[
        int,
        Query(
            ge=1, le=GAMES_A_CHALLENGE, description="How many. The seats move on by one each time."
        ),
    ] = 1,
) -> list[models.Challenge]:
    """Ask for unrated games. Another team's bot plays in its current version."""
    rules = state.settings.rules
    with writing(state, token) as (session, team):
        enforce(state.policy.challenge_refusal(session, team, games))
        try:
            rules.check_seats(1 + len(rival), "Change the number of rivals.")
        except InputError as error:
            raise Refused("invalid", str(error)) from None
        _store_bundled(session, rival, rules.game)
    with state.database.reading() as session:  # Only a reader knows the rivals' pseudonyms.
        team = team_of(session, token)
        table = [own_version(session, team, bot)]
        table += [_rival(session, team, label) for label in rival]
        if objection := Eligibility(session).objection(team, table):
            raise Refused("invalid", f"{objection} Choose another bot.")
    with writing(state, token) as (session, team):
        enforce(state.policy.challenge_refusal(session, team, games))
        versions, ids = {each.player.id: each for each in table}, [each.player.id for each in table]
        turns = (game % len(ids) for game in range(games))
        added = [challenges.add(session, team.id, ids[turn:] + ids[:turn]) for turn in turns]
        return [_described(each, versions) for each in added]


@router.get("/team/challenges", response_model=Paged[models.Challenge])
def list_challenges(state: TheState, token: Token, window: TheWindow) -> Row:
    """The games that the team has asked for, newest first."""
    with state.database.reading() as session:
        team = team_of(session, token)
        found = challenges.page(session, team.id, window.limit + 1, window.cursor)
        versions = bots.by_id(session) if found else {}
        return window.of_newest([dict(_described(each, versions)) for each in found])


def _store_bundled(session: Session, labels: list[str], game: Game) -> None:
    for name in sorted({label.lower() for label in labels} & {*bundled_names(game)}):
        if all(each.bundled for each in bots.versions_of(session, name)):
            admit_bundled(session, name)


def _rival(session: Session, team: Team, label: str) -> BotVersion:
    name, at, _ = label.partition("@")
    own = {bot.pseudonym: bot.name for bot in teams.bots_of(session, team)}
    known = bots.versions_of(session, own.get(name, name))
    if at and known:
        if known[0].team != team.name:
            raise Refused("invalid", "Only your own bots' versions can be chosen. Leave out the @.")
        return own_version(session, team, label)
    if not known:
        raise Missing(f"There is no bot '{one_line(name)[:60]}'.")
    return next(each for each in known if each.latest)


def _described(row: Challenge, versions: Mapping[int, BotVersion]) -> models.Challenge:
    players = (versions[key].player for key in row.seats)
    return models.Challenge(
        id=row.id,
        received_at=row.received_at,
        seats=[models.Seated(bot=player.name, version=player.version) for player in players],
        status="played" if row.game_id else "failed" if row.failure else "queued",
        game=row.game_id,
        message=row.failure or "",
    )
