"""Who is in the first places, to show what a ruling changes."""

from collections.abc import Iterable, Mapping

from sqlmodel import Session

from arena.reports.leaderboard import leaderboard
from arena.reports.models import Report
from arena.reports.standings import standings
from arena.store.database import Database
from arena.store.schema import Run

_PLACES = 3

Leaders = Mapping[str | None, list[str]]
"""By tournament. None is the overall leaderboard."""


class Change(Report):
    tournament: str | None
    before: list[str]
    after: list[str]

    def __str__(self) -> str:
        where = f"Tournament {self.tournament}" if self.tournament else "The leaderboard"
        before, after = (", ".join(names) or "nobody" for names in (self.before, self.after))
        if self.before == self.after:
            return f"{where}: " + (
                f"the leaders stay {before}." if self.before else "nobody leads."
            )
        return f"{where}: the leaders change from {before} to {after}."


def leaders(database: Database, session: Session, among: Iterable[Run]) -> Leaders:
    """Overall, and in each of these tournaments."""
    found: dict[str | None, list[str]] = {
        None: [row.bot for row in leaderboard(session).rows[:_PLACES] if row.ranked]
    }
    for run in among:
        report = standings(database, session, run)
        has_leader = report.verdict.bots or report.stage > 1
        first = report.rows[:_PLACES] if has_leader else []
        found[run.name] = [row.bot for row in first if not row.missed_rounds]
    return found


def changes(before: Leaders, after: Leaders) -> list[Change]:
    return [Change(tournament=key, before=before[key], after=after[key]) for key in before]
