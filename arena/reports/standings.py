"""A tournament's ranking, and the facts by which anyone can check it."""

import hashlib
from collections import defaultdict
from typing import Any

from sqlmodel import Session

from arena.errors import InputError
from arena.ratings import standings as ranking
from arena.ratings.points import POINT, in_units
from arena.reports import opponents
from arena.reports.models import POINTS, Conclusion, Standing, Standings, Tournament
from arena.reports.rulings import ruling_rows
from arena.reports.seats import at_seats
from arena.reports.titles import bot_titles, unmarked
from arena.reports.verdict import worded
from arena.store import point_sums, ratings, runs, stages
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.schema import Run
from arena.store.tournaments import Ranked, TournamentState
from arena.text import counted, decimal, listed


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def summary(database: Database, session: Session, run: Run) -> Tournament:
    return Tournament(
        name=str(run.name),
        status=runs.status(database.cache, run),
        schedule=" + ".join(stage["schedule"] for stage in run.stages),
        bots=len(runs.entries(session, run.id)),
        games=run.played,
        planned_games=run.played if run.finished_at else max(run.planned, run.played),
        started_at=run.started_at,
        finished_at=run.finished_at,
        seed=run.seed if run.finished_at else None,
        seed_hash=seed_hash(run.seed),
        rules=run.rules,
        limits=run.limits,
        stages=run.stages,
        title=run.title or str(run.name),
    )


def standings(database: Database, session: Session, run: Run, only: int | None = None) -> Standings:
    """Each bot by the last stage that it reached, the best first; or the stage `only`."""
    state = TournamentState(session, run)
    if only is not None and not 1 <= only <= state.last_stage:
        raise InputError(
            f"{run.name} has played {counted(state.last_stage, 'stage')}, so there is no stage "
            f"{only} to show. Leave out --stage for the ranking so far."
        )
    shown = only or state.last_stage
    ranked = {n: state.ranked(n) for n in ([only] if only else range(shown, 0, -1))}
    rows: dict[int, Standing] = {}
    by_points = run.lowest_points is not None
    seat_totals = ratings.seats_with_points if by_points else ratings.seat_totals
    by_seat = {number: seat_totals(session, run.id, number) for number in ranked}
    for number, (lines, sure) in ranked.items():
        byes, own = stages.byes(session, run.id, number), defaultdict(list)
        for total in by_seat[number]:
            if not total.is_filler:
                own[total.version_id].append(total)
        for line, scores, ranks, ends in zip(
            lines, sure.scores, sure.ranks, sure.points, strict=True
        ):
            if line.player not in rows:
                figures = _figures(line, scores, ranks, state.entered[line.player])
                rows[line.player] = Standing(
                    rank=len(rows) + 1,
                    stage=number,
                    byes=byes[line.player],
                    missed_rounds=state.missed_rounds(line.player, number),
                    seats=at_seats(own[line.player]),
                    **figures,
                    **_points(line.points, ends),
                )
    (lines, sure), stage = ranked[shown], state.plan[shown - 1][0]
    names = [state.entered[line.player].player.name for line in lines]
    causes = opponents.cautions(state.plan)
    if not causes and any(each.certainty.uneven for each in ranked.values()):
        causes = [opponents.UNEVEN]
    report = Standings(
        **dict(summary(database, session, run)),
        disqualified=_unranked_as("disqualified", state),
        rows=list(rows.values()),
        stage=shown,
        references=sorted(state.references),
        settled=sure.settled,
        places=stage.settle or 1,
        margin=sure.margin,
        ties=[[names[place] for place in group] for group in sure.ties],
        warnings=[
            *after_rulings(state, run),
            *_open_cuts(state, ranked),
            *opponents.warnings(causes),
            *_below_the_floor(session, run, shown),
        ],
        withdrawn=_unranked_as("withdrawn", state),
        rulings=ruling_rows(session, run),
        open_places=[place + 1 for place in sure.open_places],
        verdict=_unworded(ranked[shown], names),
        seats=at_seats(by_seat[shown]),
        seats_differ=runs.seats_differ(session, run.id),
        ranked_by="points" if by_points else "places",
    )
    titles = bot_titles(session)
    text = worded(report, lambda name: unmarked(titles.get(name, name)))
    verdict = report.verdict.model_copy(update={"text": text})
    return report.model_copy(update={"verdict": verdict})


def _unworded(ranked: Ranked, names: list[str]) -> Conclusion:
    lines, sure = ranked
    if len(lines) == 1 or not any(line.games for line in lines):
        return Conclusion(kind="none", text="", bots=[] if lines[1:] else names)
    bots = [names[place] for place in (0, *sure.level)]
    if not sure.level:
        return Conclusion(kind="clear", text="", bots=bots)
    return Conclusion(kind="close" if 0 in sure.open_places else "tie", text="", bots=bots)


def _unranked_as(reason: str, state: TournamentState) -> list[str]:
    return sorted(
        state.entered[key].player.name
        for key, answer in state.answers.items()
        if reason in answer.reasons
    )


def _open_cuts(state: TournamentState, ranked: dict[int, Ranked]) -> list[str]:
    return [
        f"The first places of stage {number} are not settled, so the cut after it is not sure."
        for number, (_, sure) in sorted(ranked.items())
        if number < state.last_stage and state.plan[number - 1][0].settle and sure.open_places
    ]


def after_rulings(state: TournamentState, run: Run) -> list[str]:
    """Where rulings have left a tournament other than its ranking suggests."""
    said = []
    for key, version in state.entered.items():
        name, answer = version.player.name, state.answers[key]
        if key in state.missed:
            said.append(
                f"{name} missed games of {run.name} under a ruling that has been undone."
                + ("" if name in state.references else " It has no rank until they are made up.")
            )
        if name in state.references and not answer.plays:
            lost = "plays no more games" if answer.counts else "its games do not count"
            said.append(
                f"The scores of {run.name} rest on the reference {name}, but that is "
                f"{answer.reasons[0]} and {lost}."
            )
    for number in range(2, state.last_stage + 1):
        members = state.members(number)
        if out := [
            state.entered[k].player.name for k in state.qualified(number) if k not in members
        ]:
            said.append(
                f"{listed(out)} would now make the cut for stage {number} of {run.name}, but a "
                "stage keeps the field that it began with."
            )
    return said


def _below_the_floor(session: Session, run: Run, stage: int) -> list[str]:
    if run.lowest_points is None:
        return []
    spreads = point_sums.spreads(session, run.id, stage).values()
    floor = in_units(run.lowest_points)
    if (lowest := min((each.lowest for each in spreads), default=floor)) >= floor:
        return []
    return [
        f"A game ended with {decimal(lowest / POINT)} points, but a forfeit gets "
        f"{decimal(run.lowest_points)}, so a bot could gain by crashing. The game should declare "
        "a lower `lowest_points`."
    ]


def _points(mean: float | None, ends: tuple[float, float] | None) -> dict[str, Any]:
    named = zip(POINTS, (mean, *(ends or (None, None))), strict=True)
    return {key: None if value is None else round(value, 6) for key, value in named}


def _figures(
    line: ranking.Standing, scores: tuple[float, float], ranks: tuple[int, int], version: BotVersion
) -> dict[str, Any]:
    return {
        "bot": version.player.name,
        "version": version.player.version,
        "score": round(line.score, 6),
        "opponents": round(line.opponents, 6),
        "wins": round(line.wins, 6),
        "lot": line.lot,
        "decided_by": line.decided_by or None,
        "games": line.games,
        "faults": line.faults,
        "team": version.team,
        "team_title": version.team_title,
        "author": version.author,
        "score_low": round(scores[0], 6),
        "score_high": round(scores[1], 6),
        "rank_low": ranks[0],
        "rank_high": ranks[1],
    }
