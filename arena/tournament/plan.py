"""Check a tournament's stages against its field, and say what they will come to."""

import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, pairwise
from math import ceil
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.records import Player, Slot
from arena.reports import opponents
from arena.rulesets import Ruleset
from arena.run_settings import RunSettings, make_seed
from arena.schedule import SCHEDULES, schedule_of
from arena.schedule.declaration import Field
from arena.schedule.fields import with_fields
from arena.schedule.stage import (
    LEAST_MARGIN,
    LEAST_POINTS_MARGIN,
    MOST_MARGIN,
    MOST_POINTS_MARGIN,
    Stage,
)
from arena.text import counted, decimal, listed
from arena.verdict import Verdict
from arena.workers import dispatch
from arena.workers.dispatch import Workers

Stages = Sequence[tuple[Stage, Field]]

_TRIAL_GAMES = 24
_TRIAL_SECONDS = 20


class PlannedStage(NamedTuple):
    schedule: str
    bots: int
    rounds: int
    tables: int
    """In each round, or in the first of a race."""
    games: int
    """At each table."""
    settle: int | None
    precision: float | None
    """Half the 95% interval of a usual bot's score, once all these games are played. Where points
    rank, nothing tells yet how much they vary, so this and a race's cost are None."""
    most_games: int
    likely_games: int | None
    games_if_equal: int | None
    """Of a race: among bots like a class's, and among bots that are all equally strong.
    They may be more than `most_games`."""
    same_deals: bool

    def __str__(self) -> str:
        rounds = "rounds" if self.settle else counted(self.rounds, "round")
        is_race = SCHEDULES[self.schedule].has_contenders
        parts = (
            self.schedule,
            f"{self.bots} bots",
            not is_race and f"{rounds} of {counted(self.tables, 'table')}",
            f"{counted(self.games, 'game')} a table",
            self.same_deals and "each deal in every rotation",
            self.settle and f"to settle {counted(self.settle, 'place')}",
        )
        return ", ".join(str(part) for part in parts if part)


class PlannedEntry(NamedTuple):
    bot: str
    verdict: Verdict

    def to_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {"bot": self.bot, "ok": verdict.ok, "verdict": verdict.status, **verdict.to_json()}


class Plan(NamedTuple):
    name: str | None
    games: int = 0
    stages: Sequence[PlannedStage] = ()
    warnings: Sequence[str] = ()
    seconds: float | None = None
    """How long the games are likely to take."""
    entries: Sequence[PlannedEntry] = ()

    @property
    def likely_games(self) -> int:
        return sum(min(s.likely_games or s.most_games, s.most_games) for s in self.stages)

    @property
    def may_stop_early(self) -> bool:
        return any(stage.settle for stage in self.stages)

    def announcement(self, name: str | None) -> str:
        title = f"Tournament {name}" if name else "Tournament"
        games = ("at most " if self.may_stop_early else "") + counted(self.games, "game")
        return f"{title}: {games} ({'; then '.join(map(str, self.stages))})."

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "likely_games": self.likely_games,
            "stages": [stage._asdict() for stage in self.stages],
            "entries": [entry.to_json() for entry in self.entries],
        }


def checked(stages: Sequence[Stage], names: Sequence[str], rules: Ruleset) -> Stages:
    """Each stage with its defaults filled in, and its field. Raises InputError."""
    filled: list[tuple[Stage, Field]] = []
    by_points = rules.game.ranked_by == "points"
    for number, (stage, field) in enumerate(with_fields(stages, names, rules.seats()), start=1):
        try:
            if stage.top and number == 1:
                raise InputError("'top' picks the best of the stage before. Move it to stage 2.")
            if stage.challenger and filled and len(field.names) < len(filled[0][1].names):
                raise InputError(
                    "A gauntlet cannot follow a cut, which its challenger may not survive."
                )
            if missing := [name for name in stage.reference if name not in names]:
                raise InputError(f"The reference {missing[0]} cannot play. Name another.")
            stage = stage.seated(rules.usual_table())
            rules.check_seats(stage.table_size, "Change --table-size.")
            stage = stage.model_copy(update={"games": stage.games_at(stage.table_size)})
            _check_margin(stage.margin, by_points)
            stage, field = _with_schedule(stage), field._replace(by_points=by_points)
            filled.append((schedule_of(stage).checked(stage, field), field))
        except InputError as error:
            raise InputError(f"Stage {number}: {error}" if len(stages) > 1 else error) from None
    return filled


def _check_margin(margin: float | None, by_points: bool) -> None:
    unit, least, most = "score", LEAST_MARGIN, MOST_MARGIN
    if by_points:
        unit, least, most = "mean points", LEAST_POINTS_MARGIN, MOST_POINTS_MARGIN
    if margin is not None and not least <= margin <= most:
        raise InputError(
            f"--margin ('margin' in an event file) is a gap in {unit} in this game. Give a number "
            f"from {decimal(least)} to {decimal(most)}, not {margin:g}."
        )


def _with_schedule(stage: Stage) -> Stage:
    """A key that not all schedules take chooses the first that does, unless one was named."""
    named = "schedule" in stage.model_fields_set
    for key in dict.fromkeys(key for each in SCHEDULES.values() for key in each.keys):
        takers = [each.name for each in SCHEDULES.values() if key in each.keys]
        if not getattr(stage, key) or stage.schedule in takers:
            continue
        if named:
            raise InputError(
                f"--{key.replace('_', '-')} is for --schedule {listed(takers, joint='or')}, not "
                f"{stage.schedule}. Change the schedule, or leave it out."
            )
        stage, named = stage.model_copy(update={"schedule": takers[0]}), True
    return stage


def describe(name: str | None, stages: Stages, warnings: list[str]) -> Plan:
    planned = [_describe_stage(*each) for each in stages]
    cautions = opponents.warnings(opponents.cautions(stages))
    return Plan(
        name=name,
        games=sum(stage.most_games for stage in planned),
        stages=planned,
        warnings=[
            *warnings,
            *_cut_short(planned),
            *_rough_cuts(stages),
            *map(opponents.with_advice, cautions),
        ],
    )


def _cut_short(planned: Sequence[PlannedStage]) -> Iterator[str]:
    for number, race in enumerate(planned, start=1):
        if (race.likely_games or 0) > race.most_games:
            what, remedy = "The race", "Raise --max-games, or widen --margin"
            if len(planned) > 1:  # Only an event file has stages.
                what, remedy = f"Stage {number}", "Raise 'max_games', or widen 'margin'"
            yield (
                f"{what} may need about {race.likely_games:,} games, but stops at "
                f"{race.most_games:,}. {remedy}."
            )


def _rough_cuts(stages: Stages) -> Iterator[str]:
    for (race, _), (after, field) in pairwise(stages):
        if schedule_of(race).has_contenders and after.top and len(field.names) > (race.settle or 0):
            yield (
                f"The best {after.top} of a race go on, but it settles only "
                f"{counted(race.settle or 0, 'place')}, and ranks the rest roughly. Raise 'settle'."
            )


def _describe_stage(stage: Stage, field: Field) -> PlannedStage:
    from arena.ratings.certainty import planned_precision  # It loads numpy.
    from arena.ratings.racing import A_CLASS, EQUALS, likely_games

    schedule = schedule_of(stage)
    tables, lineups = schedule.tables_each(stage, field), schedule.possible_lineups(stage, field)
    most, likely, if_equal = schedule.most_games(stage, field), None, None
    if schedule.has_contenders and stage.settle and stage.margin and not field.by_points:
        race = len(field.names), stage.table_size, stage.settle, stage.margin
        likely, if_equal = (likely_games(*race, like) for like in (A_CLASS, EQUALS))
    precision = round(planned_precision(tables, stage.games, stage.table_size, lineups), 4)
    return PlannedStage(
        schedule=schedule.name,
        bots=len(field.names),
        rounds=schedule.most_rounds(stage, field),
        tables=schedule.tables_a_round(stage, field),
        games=stage.games,
        settle=stage.settle,
        precision=None if field.by_points else precision,
        most_games=most,
        likely_games=likely,
        games_if_equal=if_equal,
        same_deals=stage.same_deals,
    )


def seconds_a_game(
    workers: Workers, players: Sequence[Player], settings: RunSettings, table_size: int
) -> float:
    """Time a few games, with everyone in turn and a seed of their own. None is stored."""
    settings, queue = settings._replace(seed=make_seed(None)), cycle(players)

    def play(games: int) -> float:
        started, done = time.monotonic(), 0
        slots = (Slot(1, table, 1) for table in range(1, games + 1))
        specs = (settings.spec(slot, list(islice(queue, table_size))) for slot in slots)
        for batch in dispatch.play(workers, specs):
            done += len(batch)
            if time.monotonic() - started > _TRIAL_SECONDS:
                break
        return (time.monotonic() - started) / done

    at_once = max(workers.room(), 1)
    first = play(at_once)
    if first * at_once > _TRIAL_SECONDS / 2:  # Then it matters little that workers had to start.
        return first
    return play(max(_TRIAL_GAMES, 4 * at_once, ceil(len(players) / table_size)))
