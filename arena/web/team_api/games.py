"""A team's games, and what its bots printed in them."""

from typing import Annotated

from fastapi import APIRouter, Query

from arena.records import log_text, without_paths
from arena.reports.models import Game
from arena.store import bots
from arena.web import models
from arena.web.api import FaultsOnly, Id, InTournament, TheState, TheWindow, games_page
from arena.web.contest import Contest, Missing, Row
from arena.web.models import Paged
from arena.web.team_api.access import Token, own_version, team_of

router = APIRouter()


@router.get("/team/games", response_model=Paged[Game])
def list_team_games(
    state: TheState,
    token: Token,
    window: TheWindow,
    faults: FaultsOnly = False,
    bot: Annotated[
        list[str] | None,
        Query(max_length=8, description="Only games with each of these, or `name@version`."),
    ] = None,
    tournament: InTournament = None,
) -> Row:
    """The games of the team's bots, newest first."""
    with state.contest() as contest:
        own = [_own(contest, token, label) for label in bot] if bot else [_own(contest, token)]
        return games_page(
            contest, contest.filter((), tournament, faults)._replace(bots=own), window
        )


@router.get("/games/{id}/logs")
def list_logs(state: TheState, token: Token, id: Id) -> list[models.Log]:
    """What the team's own bots printed in a game."""
    with state.contest() as contest:
        own, record = _own(contest, token), contest.game(id, logs=True)
    logs = [
        models.Log(
            seat=number,
            bot=player.name,
            version=player.version,
            log=without_paths(log_text(seat.log)),
        )
        for number, (player, seat) in enumerate(
            zip(record.players, record.outcome.seats, strict=True)
        )
        if player.id in own
    ]
    if not logs:
        raise Missing(f"No bot of your team played in game {id}.")
    return logs


def _own(contest: Contest, token: str, label: str | None = None) -> list[int]:
    """The ids of all the team's versions, or of those that `label` names."""
    session = contest.session
    team = team_of(session, token)
    if label is None:
        return [each.player.id for each in bots.of_team(session, team)]
    own_version(session, team, label)
    return bots.ids_of(session, label)
