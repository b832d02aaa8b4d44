"""What the organiser can do about a finished tournament whose places are open."""

from sqlmodel import Session

from arena.schedule import is_race
from arena.store.schema import Run
from arena.store.tournaments import Obstacle, TournamentState, with_seats


def advice(session: Session, run: Run) -> str:
    """Its last stage was to be settled."""
    state = TournamentState(session, run)
    last, can_resume = len(run.stages), is_race(run.stages[-1])
    # Standings can be read without the game, so it is loaded only if a full table is out of reach.
    if can_resume and len(state.ranked(last).lines) < state.plan[-1][0].table_size:
        state = with_seats(session, run)
    match state.obstacle(last):
        case Obstacle.TOO_FEW:
            return "Too few bots are left to play on, so the table decides."
        case Obstacle.MOST_GAMES:
            return (
                "It has stopped at --max-games. To settle the places, hold a new tournament with "
                "a higher --max-games or a wider --margin."
            )
    if can_resume:
        return f"`arena resume {run.name}` races on until the places are settled again."
    return "A round robin that has finished plays no more. To settle the places, hold a new one."
