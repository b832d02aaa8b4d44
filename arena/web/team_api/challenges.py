"""Unrated games that a team asks for. The ladder plays them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from sqlmodel import Session

from arena.records import SeatResult
from arena.reports.models import Fault
from arena.store import bots, challenges
from arena.store.bots import BotVersion
from arena.store.games import results
from arena.store.schema import Challenge
from arena.tournament import ladder
from arena.uploads.policy import GAMES_A_CHALLENGE
from arena.web import models
from arena.web.api import TheState, TheWindow
from arena.web.contest import Row
from arena.web.models import Paged
from arena.web.state import ServerState
from arena.web.team_api.access import Token, enforce, own_version, team_of, writing
from arena.web.team_api.rivals import check_may_play, find_rivals

_NO_LADDER = "This server's ladder has stopped. The game waits until it runs again."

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
    with state.database.reading() as session:
        enforce(state.policy.challenge_refusal(session, team := team_of(session, token), games))
        check_may_play(session, team, table := [own_version(session, team, bot)])
    table += find_rivals(state, token, rival)
    with writing(state, token) as (session, team):
        enforce(state.policy.challenge_refusal(session, team, games))
        added = challenges.add(session, team.id, [each.player.id for each in table], games)
        return _described(state, session, added, {each.player.id: each for each in table})


@router.get("/team/challenges", response_model=Paged[models.Challenge])
def list_challenges(state: TheState, token: Token, window: TheWindow) -> Row:
    """The games that the team has asked for, newest first."""
    with state.database.reading() as session:
        team = team_of(session, token)
        found = challenges.page(session, team.id, window.limit + 1, window.cursor)
        seated = {key for each in found for key in each.seats}
        described = _described(state, session, found, bots.by_id(session, seated))
        return window.of_newest([dict(each) for each in described])


def _described(
    state: ServerState,
    session: Session,
    rows: Sequence[Challenge],
    versions: Mapping[int, BotVersion],
) -> list[models.Challenge]:
    played = results(session, [row.game_id for row in rows if row.game_id])
    seats = {game.id: game.outcome.seats for game in played}
    pulse = state.pulses.get(ladder.LOCK)
    why_queued = "" if pulse and not pulse.silence() else _NO_LADDER
    return [_describe(row, seats.get(row.game_id or 0, ()), versions, why_queued) for row in rows]


def _describe(
    row: Challenge, ended: Sequence[SeatResult], versions: Mapping[int, BotVersion], why_queued: str
) -> models.Challenge:
    players = (versions[key].player for key in row.seats)
    fault = ended[row.seat].fault if ended else None
    return models.Challenge(
        id=row.id,
        received_at=row.received_at,
        seats=[models.Seated(bot=player.name, version=player.version) for player in players],
        status="played" if row.game_id else "failed" if row.failure else "queued",
        game=row.game_id,
        message="" if row.game_id else row.failure or why_queued,
        series=row.series,
        seat=row.seat,
        places=[each.place for each in ended],
        points=[each.points for each in ended],
        fault=Fault(**fault._asdict()) if fault else None,
        result=_result(ended, row.seat) if ended else None,
        repeat=row.is_repeat,
    )


def _result(ended: Sequence[SeatResult], seat: int) -> Literal["won", "drawn", "lost"]:
    if ended[seat].fault or ended[seat].place > 1:
        return "lost"
    return "drawn" if sum(each.place == 1 for each in ended) > 1 else "won"
