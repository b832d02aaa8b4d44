"""A tournament's ranking, and the facts by which anyone can check it."""

import hashlib
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlmodel import Session

from arena.errors import InputError
from arena.game import SEATS
from arena.ratings import standings as ranking
from arena.reports import company
from arena.reports.models import Standing, Standings, Tournament
from arena.reports.rulings import ruling_rows
from arena.schedule import schedule_of
from arena.schedule.declaration import Field
from arena.schedule.fields import references, with_fields
from arena.schedule.stage import MARGIN, Stage
from arena.store import bots, ratings, runs, stages
from arena.store.bots import Stored
from arena.store.database import Database
from arena.store.schema import Run
from arena.text import counted, listed

if TYPE_CHECKING:
    from arena.ratings.certainty import Certainty


class Ranked(NamedTuple):
    lines: list[ranking.Standing]
    certainty: "Certainty"


class Event:
    """A tournament's field and stages, as they stand in one session. Stages count from 1."""

    def __init__(self, session: Session, run: Run, seats: range = SEATS) -> None:
        """`seats` are those that its game allows. Only pairing needs to know."""
        self._session, self._run_id = session, run.id
        stored = bots.by_id(session)
        self.entered = {e.version_id: stored[e.version_id] for e in runs.entries(session, run.id)}
        """In the order of the lot."""
        names = [each.player.name for each in self.entered.values()]
        settings = [Stage.model_validate(stage) for stage in run.stages]
        self.plan: list[tuple[Stage, Field]] = with_fields(settings, names, seats)
        self.references = references(settings)
        self.rounds = runs.rounds_by_stage(session, run.id)
        self.withdrawn = runs.withdrawn(session, run.id)

    @property
    def last_stage(self) -> int:
        """The last that has begun."""
        return len(self.rounds) or 1

    def field(self, number: int) -> list[int]:
        """The version ids that a stage ranks, in the order of the lot. It must have begun."""
        return [key for key in self._members(number) if key not in self.withdrawn]

    def _members(self, number: int) -> list[int]:
        """The withdrawn too, who have no rank but still count as opponents."""
        ranked = [
            key
            for key, each in self.entered.items()
            if not each.disqualified and each.player.name not in self.references
        ]
        if number == 1:
            return ranked
        present = stages.members(self._session, self._run_id, self.rounds[number - 1][0])
        return [key for key in ranked if key in present]

    def rivals(self, number: int) -> list[int]:
        """The version ids of a stage's references."""
        wanted = self.plan[number - 1][0].reference
        return [key for key, each in self.entered.items() if each.player.name in wanted]

    def ranked(self, number: int) -> Ranked:
        from arena.ratings.certainty import judge  # It loads numpy.

        (stage, planned), field = self.plan[number - 1], self.field(number)
        gone = [key for key in self._members(number) if key in self.withdrawn]
        everyone, where = field + self.rivals(number) + gone, (self._session, self._run_id, number)
        met = stages.meetings(*where, everyone)
        lines = ranking.rank(everyone, stages.totals(*where), met.tolist(), len(field))
        moments = {row[0]: row[1:] for row in ratings.moments(*where).tolist()}
        lineups = schedule_of(stage).possible_lineups(stage, planned) if stage.reference else None
        margin = stage.margin or MARGIN
        return Ranked(lines, judge(lines, moments, met, lineups, stage.settle, margin))


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def summary(database: Database, session: Session, run: Run) -> Tournament:
    return Tournament(
        name=str(run.name),
        status=runs.status(database, run),
        schedule=" + ".join(stage["schedule"] for stage in run.stages),
        bots=len(runs.entries(session, run.id)),
        games=run.played,
        planned_games=run.played if run.finished_at else run.planned,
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
    event = Event(session, run)
    if only is not None and not 1 <= only <= event.last_stage:
        raise InputError(
            f"{run.name} has played {counted(event.last_stage, 'stage')}, so there is no stage "
            f"{only} to show. Leave out --stage for the ranking so far."
        )
    shown = only or event.last_stage
    ranked = {n: event.ranked(n) for n in ([only] if only else range(shown, 0, -1))}
    byes = stages.byes(session, run.id, only)
    totals = stages.totals(session, run.id, only) if only else ratings.tallies(session, run.id)
    rows: dict[int, Standing] = {}
    for number, (lines, sure) in ranked.items():
        for line, scores, ranks in zip(lines, sure.scores, sure.ranks, strict=True):
            if line.player not in rows:
                faults = totals[line.player].faults if line.player in totals else 0
                figures = _figures(line, scores, ranks, event.entered[line.player])
                rows[line.player] = Standing(
                    rank=len(rows) + 1,
                    stage=number,
                    byes=byes[line.player],
                    faults=faults,
                    **figures,
                )
    (lines, sure), stage = ranked[shown], event.plan[shown - 1][0]
    names = [event.entered[line.player].player.name for line in lines]
    causes = company.cautions(event.plan)
    if not causes and any(each.certainty.uneven for each in ranked.values()):
        causes = [company.UNEVEN]
    return Standings(
        **dict(summary(database, session, run)),
        disqualified=sorted(e.player.name for e in event.entered.values() if e.disqualified),
        rows=list(rows.values()),
        stage=shown,
        references=sorted(event.references),
        settled=sure.settled,
        places=stage.settle or 1,
        margin=stage.margin or MARGIN,
        ties=[[names[place] for place in group] for group in sure.ties],
        warnings=company.warnings(causes),
        withdrawn=sorted(event.entered[key].player.name for key in event.withdrawn),
        rulings=ruling_rows(session, run),
    )


def _figures(
    line: ranking.Standing, scores: tuple[float, float], ranks: tuple[int, int], version: Stored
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
        "team": version.team,
        "team_title": version.team_title,
        "author": version.author,
        "score_low": round(scores[0], 6),
        "score_high": round(scores[1], 6),
        "rank_low": ranks[0],
        "rank_high": ranks[1],
    }


def verdict(report: Standings) -> str:
    """Whether the first places are settled, in words."""
    places = "first place is" if report.places == 1 else f"first {report.places} places are"
    said = [f"The {places} {'settled' if report.settled else 'not settled'}."]
    for first, *others in report.ties:
        said.append(f"{first} ties with {listed(others)}, to within {report.margin:g} in score.")
    if report.settled and not report.ties:
        said.append("There is no tie.")
    return " ".join(said)
