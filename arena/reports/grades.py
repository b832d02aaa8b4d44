"""Standings by person, for the organiser."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlmodel import Session

from arena.reports.models import POINTS, Standing, Standings
from arena.reports.standings import standings
from arena.store import bots, hand_ins, origins, people, runs, teams
from arena.store.database import Database
from arena.store.schema import HandIn, Run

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
_NO_BOT = "had no bot in it"


class Result(NamedTuple):
    score: float | None
    """Or the mean points, where those rank."""
    why_none: str = ""
    """Such as `is disqualified`."""
    remarks: Sequence[str] = ()
    """Each heads a list of the people whom it is about."""


def results(
    database: Database, session: Session, report: Standings, current_teams: bool
) -> dict[int, Result]:
    """By person. Scores are of the first stage, the only one that everybody has played."""
    run = runs.find(session, report.name)
    first = standings(database, session, run, 1) if report.stage > 1 else report
    ranked, barred, disowned = defaultdict(list), dict[str | None, str](), _disowned(session, run)
    teams_now = {person.id: team.name for person, team in people.everyone(session)}

    def credited(name: str | None) -> tuple[str | None, HandIn | None]:
        """The team that gets this one's result, which goes with whoever handed the bot in."""
        own = teams.named(session, name or "")
        hand_in = hand_ins.of_team(session, own.id, run) if own else None
        author = (hand_in and hand_in.person_id) or (own and own.person_id)
        return teams_now[author] if current_teams and author else name, hand_in

    for why in "withdrawn", "disqualified":
        for bot in getattr(report, why):
            barred[credited(bots.find(session, bot).team)[0]] = f"is {why}"
    entries = dict[str | None, HandIn | None]()
    for row in first.rows:
        name, hand_in = credited(row.team)
        if row.bot in disowned:
            barred[name] = "played with an entry that a later import says is not theirs"
        else:
            ranked[name].append(row)
            entries[name] = hand_in
    found = {}
    for team, persons in people.by_team(session, None if current_teams else run).values():
        result = _result(ranked[team.name], barred.get(team.name), entries.get(team.name))
        for person in persons:
            found[person.id] = result if person.team_id == team.id else _since_moved(result)
    return found


def _result(rows: Sequence[Standing], barred: str | None, hand_in: HandIn | None) -> Result:
    counted = [row for row in rows if row.games and not row.missed_rounds]
    if not (scores := [row.score if row.points is None else row.points for row in counted]):
        if any(row.missed_rounds for row in rows):
            return Result(None, "has games to make up")
        return Result(None, "has no game that counts" if rows else barred or _NO_BOT)
    remarks = ["Graded by the best of their team's bots"] if scores[1:] else []
    if barred:
        remarks.append(f"Graded by one bot, though another of their team {barred}")
    if hand_in and hand_in.late:
        remarks.append("Marked late by the import, with nothing taken off")
    if hand_in and (hand_in.is_missing or hand_ins.failure(hand_in)):
        remarks.append("Missing or failed in the last import, so graded by a bot from before it")
    return Result(max(scores), remarks=remarks)


def _since_moved(result: Result) -> Result:
    if result.why_none == _NO_BOT:
        advice = "(--current-teams gives the mark of the team that they have joined since)"
        return Result(None, f"{result.why_none} {advice}")
    remark = "Graded with the team that they had when the tournament began"
    return result._replace(remarks=[*result.remarks, remark])


def _disowned(session: Session, run: Run) -> set[str]:
    """The names of the bots that played it for the wrong people."""
    entered = origins.disowned(session) & {
        each.version_id for each in runs.entries(session, run.id)
    }
    return {bots.with_id(session, key).player.name for key in entered}


def grade_rows(
    database: Database, session: Session, report: Standings, only: int | None
) -> list[dict[str, Any]]:
    """The plain figures are those of the first stage, the only one that everybody has played."""
    run = runs.find(session, report.name)
    numbers = range(1, report.stage + 1) if only is None and report.stage > 1 else ()
    stages = {n: {r.bot: r for r in standings(database, session, run, n).rows} for n in numbers}
    members = {team.name: persons for team, persons in people.by_team(session, run).values()}
    rows, disowned = [], _disowned(session, run)
    varying = (*_BY_STAGE, *POINTS) if report.ranked_by == "points" else _BY_STAGE
    for standing in report.rows:
        row, by_stage = standing.to_json(), dict[str, Any]()
        del row["seats"]
        for number, lines in stages.items():
            line = lines.get(standing.bot)
            figures = {key: line and getattr(line, key) for key in ("rank", *varying)}
            by_stage |= {f"stage_{number}_{key}": value for key, value in figures.items()}
            if line and number == 1:
                row |= {key: getattr(line, key) for key in (*varying, "lot", "decided_by")}
        last = {key: row.pop(key) for key in ("missed_rounds", *POINTS)}  # No older column moves.
        own = [] if standing.bot in disowned else members.get(standing.team or "", [])
        persons = [(each.key, each.name) for each in own]
        rows += [
            row | {"id": key, "name": name} | by_stage | last for key, name in persons or [("", "")]
        ]
    return rows


def ungraded(session: Session, report: Standings) -> list[str]:
    """The people whose team has no ranked bot."""
    disowned = _disowned(session, run := runs.find(session, report.name))
    ranked = {row.team for row in report.rows if row.bot not in disowned}
    members = people.by_team(session, run).values()
    absent = (person for team, persons in members if team.name not in ranked for person in persons)
    return [f"{person.name} {person.key}".strip() for person in absent]
