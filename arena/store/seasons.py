"""Seasons. Each has ratings of its own, and its id is their scope.

Until a contest is stored there is only the first season, which has no row and takes every game.
"""

from sqlmodel import Session, col, select

from arena.errors import InputError, suggest
from arena.records import Limits
from arena.rulesets import Ruleset
from arena.store.connection import number_from, sql
from arena.store.schema import FIRST_SEASON, Season

FIRST_NAME = "1"
"""That of the first season, unless the organiser gives it another."""


def is_season(scope: int) -> bool:
    """Any other scope is a tournament's run id."""
    return scope <= FIRST_SEASON


def current(session: Session) -> int:
    return number_from(session, "SELECT max(id) FROM season WHERE ended_at IS NULL")


def every_season(session: Session) -> list[Season]:
    """In the order begun."""
    return list(session.exec(select(Season).order_by(col(Season.id).desc())))


def names(session: Session) -> dict[int, str]:
    """By id, in the order begun."""
    return {each.id: each.name for each in every_season(session)} or {FIRST_SEASON: FIRST_NAME}


def named(session: Session, name: str) -> int | None:
    wanted = " ".join(name.split()).casefold()
    return next((key for key, own in names(session).items() if own.casefold() == wanted), None)


def find(session: Session, name: str) -> int:
    if (found := named(session, name)) is not None:
        return found
    known = names(session).values()
    advice = suggest(name, known) or f" The seasons are {', '.join(known)}."
    raise InputError(f"There is no season '{name}'.{advice}")


def counting(session: Session, rules: Ruleset, limits: Limits) -> int | None:
    """The current season, unless it has other rules or limits."""
    season = session.get(Season, current(session))
    if season is None:
        return FIRST_SEASON
    same_rules = rules._replace(options=season.rules).filled() == rules.filled()
    return season.id if same_rules and Limits(**season.limits) == limits else None


def rated_games(session: Session, season: int) -> int:
    return number_from(session, "SELECT sum(played) FROM run WHERE rated AND season = ?", season)


def first_run(session: Session, season: int) -> int:
    return number_from(session, "SELECT min(id) FROM run WHERE season = ?", season)


def leave_out(session: Session, run_id: int) -> None:
    """Only for a run without a rated game, as the ratings are not made again."""
    sql(session).execute("UPDATE run SET season = NULL WHERE id = ?", (run_id,))
