"""Standings by person, for the organiser."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlmodel import Session

from arena.reports.models import Standing, Standings
from arena.reports.standings import standings
from arena.store import bots, hand_ins, people, runs
from arena.store.database import Database
from arena.store.schema import Run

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


class Result(NamedTuple):
    score: float | None
    why_none: str = ""
    """Such as `is disqualified`."""
    remarks: Sequence[str] = ()
    """Each heads a list of the people whom it is about."""


def results(database: Database, session: Session, run: Run, report: Standings) -> dict[int, Result]:
    """By person. Scores are of the first stage, the only one that everybody has played."""
    first = standings(database, session, run, 1) if report.stage > 1 else report
    ranked, barred = defaultdict(list), dict[str | None, str]()
    for row in first.rows:
        ranked[row.team].append(row)
    for why in "withdrawn", "disqualified":
        barred |= {bots.find(session, name).team: f"is {why}" for name in getattr(report, why)}
    found, entered = {}, {entry.version_id for entry in runs.entries(session, run.id)}
    for team, persons in people.by_team(session, run).values():
        result = _result(ranked[team.name], barred.get(team.name))
        hand_in = hand_ins.of_team(session, team.id)
        for person in persons:
            remarks = [*result.remarks]
            if hand_in and hand_in.late:
                remarks.append("Marked late by the last import, with nothing taken off")
            if hand_in and entered.intersection(hand_in.taken_back):
                remarks.append("Graded by an entry that a later import says is not theirs")
            if person.team_id != team.id:
                remarks.append("Graded with the team that they had when the tournament began")
            elif people.team_during(person, run) != team.id:
                remarks.append("Graded with a team that they joined after the tournament began")
            found[person.id] = result._replace(remarks=remarks)
    return found


def _result(rows: Sequence[Standing], barred: str | None) -> Result:
    if scores := [row.score for row in rows if row.games and not row.missed_rounds]:
        several = ["Graded by the best of their team's bots"] if scores[1:] else []
        return Result(max(scores), remarks=several)
    if any(row.missed_rounds for row in rows):
        return Result(None, "has games to make up")
    return Result(None, "has no game that counts" if rows else barred or "had no bot in it")


def grade_rows(
    database: Database, session: Session, report: Standings, only: int | None
) -> list[dict[str, Any]]:
    """The plain figures are those of the first stage, the only one that everybody has played."""
    run = runs.find(session, report.name)
    numbers = range(1, report.stage + 1) if only is None and report.stage > 1 else ()
    stages = {n: {r.bot: r for r in standings(database, session, run, n).rows} for n in numbers}
    members = {team.name: persons for team, persons in people.by_team(session, run).values()}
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
    members = people.by_team(session, runs.find(session, report.name)).values()
    absent = (person for team, persons in members if team.name not in ranked for person in persons)
    return [f"{person.name} {person.key}".strip() for person in absent]
