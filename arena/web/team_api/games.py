"""A team's games, and what its bots were sent and printed in them."""

from typing import Annotated

from fastapi import APIRouter, Query

from arena.host_paths import without_paths
from arena.records import GameRecord, log_text
from arena.referee.replay import seat_input
from arena.reports.models import Game
from arena.store import bots
from arena.store.seeds import spec_of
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
        record, seats = _played(contest, token, id)
    return [_log(record, seat) for seat in seats]


@router.get("/games/{id}/input")
def get_input(
    state: TheState,
    token: Token,
    id: Id,
    seat: Annotated[int, Query(description="One that a bot of the team had.")],
) -> list[str]:
    """The exact lines that one of the team's bots was sent in a game."""
    with state.contest() as contest:
        record, seats = _played(contest, token, id)
        if seat not in seats:
            raise Missing(f"No bot of your team had seat {seat} in game {id}.")
        seed = spec_of(contest.session, record).seed
    return [line.decode().removesuffix("\n") for line in seat_input(record, seed, seat)]


def _played(contest: Contest, token: str, game_id: int) -> tuple[GameRecord, list[int]]:
    """The game with its logs, and the team's seats in it."""
    own, record = _own(contest, token), contest.game(game_id, logs=True)
    if seats := [seat for seat, player in enumerate(record.players) if player.id in own]:
        return record, seats
    raise Missing(f"No bot of your team played in game {game_id}.")


def _log(record: GameRecord, seat: int) -> models.Log:
    player, log = record.players[seat], record.outcome.seats[seat].log
    return models.Log(
        seat=seat,
        bot=player.name,
        version=player.version,
        log=without_paths(log_text(log)),
        pieces=[models.Piece(move=move, text=without_paths(text)) for move, text in log],
    )


def _own(contest: Contest, token: str, label: str | None = None) -> list[int]:
    """The ids of all the team's versions, or of those that `label` names."""
    session = contest.session
    team = team_of(session, token)
    if label is None:
        return [each.player.id for each in bots.of_team(session, team)]
    own_version(session, team, label)
    return bots.ids_of(session, label)
