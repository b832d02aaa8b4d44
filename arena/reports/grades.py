"""Standings as a spreadsheet for the organiser: a row a person, and a column a stage."""

from typing import Any

from sqlmodel import Session

from arena.reports.models import Standings
from arena.reports.standings import standings
from arena.store import people, runs
from arena.store.database import Database

_BY_STAGE = (
    "score",
    "opponents",
    "wins",
    "games",
    "score_low",
    "score_high",
    "rank_low",
    "rank_high",
)


def grade_rows(
    database: Database, session: Session, report: Standings, only: int | None
) -> list[dict[str, Any]]:
    """The plain figures are those of the first stage, the only one that everybody has played."""
    run = runs.find(session, report.name)
    numbers = range(1, report.stage + 1) if only is None and report.stage > 1 else ()
    stages = {n: {r.bot: r for r in standings(database, session, run, n).rows} for n in numbers}
    members = {team.name: persons for team, persons in people.by_team(session).values()}
    rows = []
    for standing in report.rows:
        row, by_stage = standing.to_json(), dict[str, Any]()
        last = {"missed_rounds": row.pop("missed_rounds")}  # So that no older column moves.
        for number, lines in stages.items():
            line = lines.get(standing.bot)
            figures = {key: line and getattr(line, key) for key in ("rank", *_BY_STAGE)}
            by_stage |= {f"stage_{number}_{key}": value for key, value in figures.items()}
            if line and number == 1:
                row |= {key: getattr(line, key) for key in (*_BY_STAGE, "lot", "decided_by")}
        persons = [(each.key, each.name) for each in members.get(standing.team or "", ())]
        rows += [
            row | {"id": key, "name": name} | by_stage | last for key, name in persons or [("", "")]
        ]
    return rows


def ungraded(session: Session, report: Standings) -> list[str]:
    """The people whose team has no ranked bot."""
    ranked = {row.team for row in report.rows}
    absent = (person for person, team in people.everyone(session) if team.name not in ranked)
    return [f"{person.name} {person.key}".strip() for person in absent]
