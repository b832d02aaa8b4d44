"""The routes of the API that anybody may read."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import BaseModel

from arena.ratings.methods import DEFAULT_METHOD, MethodName
from arena.reports.careers import version_rows
from arena.reports.listings import game_rows
from arena.reports.models import Bot, Game, Ruling, Tournament, Version
from arena.reports.narration import told
from arena.reports.standings import summary
from arena.store import games, locks, search, seasons, uploads
from arena.text import listed
from arena.tournament import ladder
from arena.uploads import signing_up
from arena.web import models
from arena.web.contest import Contest, Row
from arena.web.failures import Refused
from arena.web.models import Paged
from arena.web.state import ServerState

LARGEST = 2**53

router = APIRouter()


class Window(NamedTuple):
    """The part of a list that is asked for."""

    limit: int
    cursor: int | None

    def of_list(self, rows: Sequence[object]) -> Row:
        """The cursor counts the rows before the page."""
        start = self.cursor or 0
        end = start + self.limit
        return {"rows": rows[start:end], "next": end if end < len(rows) else None}

    def of_newest(self, rows: Sequence[Row]) -> Row:
        """The cursor is an id, so new rows shift no page. `rows` has one extra if more follow."""
        shown = rows[: self.limit]
        return {"rows": shown, "next": shown[-1]["id"] if len(rows) > len(shown) else None}


async def _state(request: Request) -> ServerState:
    state: ServerState = request.app.state.shared
    state.catch_up()
    return state


async def _window(
    limit: Annotated[int, Query(ge=1, le=200, description="Rows a page, up to 200.")] = 50,
    cursor: Annotated[
        int | None, Query(ge=0, le=LARGEST, description="The `next` of the page before.")
    ] = None,
) -> Window:
    return Window(limit, cursor)


TheState = Annotated[ServerState, Depends(_state)]
TheWindow = Annotated[Window, Depends(_window)]
Id = Annotated[int, Path(ge=0, le=LARGEST)]
InTournament = Annotated[str | None, Query(description="Only this tournament's games.")]
FaultsOnly = Annotated[bool, Query(description="Only games with a forfeit by those bots.")]


async def _shared(
    state: ServerState, model: type[BaseModel], key: tuple[Any, ...], make: Callable[[Contest], Row]
) -> Response:
    """The JSON is what is kept, since checking and encoding cost as much as reading."""
    body = await state.shared(
        (model, *key), lambda contest: model(**make(contest)).model_dump_json()
    )
    return Response(body, media_type="application/json")


@router.get("/contest", response_model=models.About)
def get_contest(state: TheState) -> Row:
    """What the contest is: its rules and limits, its seasons, its news, and how to enter."""
    policy, settings = state.policy, state.policy.contest
    with state.database.reading() as session:
        count, closed = games.count(session), policy.why_closed(session)
        no_sign_up, names = signing_up.why_closed(session, policy), seasons.names(session)
        season = names[seasons.current(session)]
    return {
        "title": state.edition.title,
        "games": count,
        "ladder": locks.is_held(state.database.cache, ladder.LOCK),
        "rules": state.settings.rules.options,
        "limits": state.settings.limits._asdict(),
        "uploads": {
            "closed": closed,
            "most_bytes": policy.most_bytes,
            "per_hour": settings.uploads_per_hour,
            "bots_per_team": settings.bots_per_team,
            "deadline": settings.deadline,
        },
        "challenges_per_hour": policy.challenges_an_hour,
        "tries_per_hour": policy.tries_an_hour,
        **settings.model_dump(include={"about", "pseudonyms", "table_size", "news"}),
        "game": state.edition.game.name,
        "season": season,
        "seasons": list(names.values()),
        "sign_up": {"closed": no_sign_up, "needs_code": bool(settings.sign_up.code)},
    }


@router.get("/health")
def get_health(state: TheState) -> models.Health:
    """Whether the judge, the tries, the ladder and the backups work. If not, the status is 503."""
    if state.pulses and not state.database.is_in_place():  # One that only shows may get newer ones.
        remedy = "Stop it, put them back or restore a backup, and start it again."
        raise Refused("unavailable", f"The server's results were moved or deleted. {remedy}")
    stopped = [title for title, pulse in state.pulses.items() if pulse.silence()]
    with state.database.reading() as session:
        is_stuck = any(each.stalled for each in uploads.waiting(session))
    if stopped:
        what = listed(f"the {title}" for title in stopped)
        raise Refused("unavailable", f"Stopped: {what}. The server's log says why.")
    if is_stuck and uploads.JUDGE in state.pulses:
        raise Refused("unavailable", "The judge cannot check an upload. The server's log says why.")
    return models.Health(ok=True, running=list(state.pulses))


@router.get("/leaderboard", response_model=models.Leaderboard)
async def get_leaderboard(
    state: TheState,
    window: TheWindow,
    tournament: InTournament = None,
    method: Annotated[MethodName, Query(description="How to rate.")] = MethodName[DEFAULT_METHOD],
    all_versions: Annotated[bool, Query(description="Not only each bot's latest.")] = False,
    season: Annotated[str | None, Query(description="By default the current one.")] = None,
) -> Response:
    """The bots by Elo, best first."""
    if tournament is not None and season is not None:
        raise Refused("invalid", "Give either `tournament` or `season`.")

    def make(contest: Contest) -> Row:
        board = contest.leaderboard(contest.scope(tournament, season), method.value, all_versions)
        return dict(board) | window.of_list(board.rows)

    return await _shared(
        state, models.Leaderboard, (window, tournament, season, method, all_versions), make
    )


@router.get("/bots", response_model=Paged[Bot])
async def list_bots(state: TheState, window: TheWindow) -> Response:
    """The latest version of each bot: the entries by name, then the bundled bots."""
    return await _shared(state, Paged[Bot], (window,), lambda c: window.of_list(c.bot_rows()))


@router.get("/bots/{name}", response_model=Paged[Version])
async def list_versions(state: TheState, window: TheWindow, name: str) -> Response:
    """A bot's versions with their records, the latest first."""

    def make(contest: Contest) -> Row:
        most = (window.cursor or 0) + window.limit + 1
        return window.of_list(version_rows(contest.session, contest.versions(name), most))

    return await _shared(state, Paged[Version], (window, name), make)


@router.get("/tournaments", response_model=Paged[Tournament])
async def list_tournaments(state: TheState, window: TheWindow) -> Response:
    """The tournaments, newest first."""
    model = Paged[Tournament]
    return await _shared(
        state, model, (window,), lambda contest: window.of_list(contest.tournaments())
    )


@router.get("/tournaments/{name}", response_model=Tournament)
async def get_tournament(state: TheState, name: str) -> Response:
    """One tournament."""

    def make(contest: Contest) -> Row:
        return dict(summary(contest.database, contest.session, contest.tournament(name)))

    return await _shared(state, Tournament, (name,), make)


@router.get("/tournaments/{name}/standings", response_model=models.Paged_Standing_)
async def list_standings(
    state: TheState,
    window: TheWindow,
    name: str,
    stage: Annotated[int | None, Query(ge=1, le=LARGEST, description="Only this stage.")] = None,
) -> Response:
    """A tournament's ranking, best first."""

    def make(contest: Contest) -> Row:
        report = contest.standings(contest.tournament(name), stage)
        return dict(report) | window.of_list(report.rows)

    return await _shared(state, models.Paged_Standing_, (window, name, stage), make)


@router.get("/rulings", response_model=Paged[Ruling])
async def list_rulings(state: TheState, window: TheWindow) -> Response:
    """The organiser's rulings, oldest first."""
    model = Paged[Ruling]
    return await _shared(state, model, (window,), lambda c: window.of_list(c.rulings()))


@router.get("/games", response_model=Paged[Game])
async def list_games(
    state: TheState,
    window: TheWindow,
    bot: Annotated[list[str] | None, Query(description="Only games with each of these.")] = None,
    tournament: InTournament = None,
    faults: FaultsOnly = False,
) -> Response:
    """Games without their moves, newest first."""

    def make(contest: Contest) -> Row:
        return games_page(contest, contest.filter(bot or (), tournament, faults), window)

    return await _shared(state, Paged[Game], (window, tournament, faults, *(bot or ())), make)


def games_page(contest: Contest, wanted: search.Filter, window: Window) -> Row:
    found = search.older(contest.session, wanted, window.limit + 1, window.cursor)
    return window.of_newest([row.to_json() for row in game_rows(contest.session, found)])


@router.get("/games/{id}", response_model=models.Replay)
async def get_game(state: TheState, id: Id) -> Response:
    """One game with its moves, and its events told in sentences."""

    def make(contest: Contest) -> Row:
        record = contest.game(id)
        return record.to_json() | {"events": told(record)}

    return await _shared(state, models.Replay, (id,), make)
