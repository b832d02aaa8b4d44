"""`arena tournament` and `arena resume`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena import tomlfile
from arena.cli.following import TERMS, follow
from arena.cli.options import database_to_play
from arena.cli.output import AnyFormat, Format, note, print_verdicts
from arena.cli.playing import RunOptions, SameDeals, WorkerOptions, table_size_option
from arena.cli.rankings import print_standings
from arena.contest.settings import given
from arena.errors import InputError
from arena.reports.columns import Column
from arena.schedule import SCHEDULES
from arena.schedule.stage import MARGIN, MOST_GAMES, MOST_ROUNDS, SETTLING_GAMES, Stage
from arena.store.contest import in_force
from arena.text import counted, duration
from arena.tournament import running
from arena.tournament.config import Config, expand, read_config
from arena.tournament.plan import Plan

_ENTRIES = (Column("entry", "{bot}", "left"), Column("verdict", "{verdict}", "left"))

ScheduleName = StrEnum("ScheduleName", {name: name for name in SCHEDULES})  # type: ignore[misc]


def _count(what: str, least: int, most: int) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=what)


@dataclass(frozen=True)
class StageOptions:
    schedule: Annotated[ScheduleName | None, typer.Option(help="Who meets.  [default: swiss]")] = (
        None
    )
    table_size: Annotated[int | None, table_size_option("Seats a table.")] = None
    rounds: Annotated[
        int | None,
        _count("Swiss rounds, or cycles.  [default: log2(bots) + 2, or 1 cycle]", 1, MOST_ROUNDS),
    ] = None
    games: Annotated[int | None, _count("Games a table.  [default: 1]", 1, MOST_GAMES)] = None
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="A round robin of every combination.")
    ] = False
    challenger: Annotated[
        str | None, typer.Option(metavar="BOT", help="A gauntlet of this bot against the rest.")
    ] = None
    settle: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_GAMES,
            metavar="K",
            help="Play until the first K places are certain, or tied. Quickest as a race.",
        ),
    ] = None
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="For --settle, the gap that is a tie: in score, or in points where those rank.  "
            f"[default: {MARGIN} in score]",
        ),
    ] = None
    max_games: Annotated[
        int | None,
        _count(f"For --settle, when to give up.  [default: {SETTLING_GAMES}]", 1, MOST_GAMES),
    ] = None
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT...", help="Grade each entry against these. Entries never meet."),
    ] = None
    same_deals: SameDeals = False

    def stages(self, from_file: Sequence[Stage]) -> list[Stage]:
        flags = {key: value for key, value in asdict(self).items() if value}
        if self.schedule:
            flags["schedule"] = self.schedule.value
        if self.reference:
            flags["reference"] = [path for word in self.reference for path in expand(word, Path())]
        flags |= given({"margin": self.margin})  # Even 0, which the plan refuses.
        if flags and len(from_file) > 1:
            raise InputError(
                f"--{next(iter(flags)).replace('_', '-')} does not say which of the file's "
                f"{len(from_file)} stages it is for. Set it in the file."
            )
        return [stage.model_copy(update=flags) for stage in from_file or [Stage()]]


def _switch(flag: str, what: str) -> Any:
    return typer.Option(flag, help=what)


def tournament_command(
    context: typer.Context,
    stage_options: StageOptions,
    run_options: RunOptions,
    worker_options: WorkerOptions,
    bots: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...")] = None,
    everyone: Annotated[bool, _switch("--all", "Enter every submitted bot.")] = False,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="An event file.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call it, in any script.")] = None,
    one_per_team: Annotated[bool, _switch("--one-per-team", "Only each team's nominee.")] = False,
    skip_broken: Annotated[bool, _switch("--skip-broken", "Go on without broken bots.")] = False,
    dry_run: Annotated[
        bool, _switch("--dry-run", "Check each entry and time it all, storing nothing.")
    ] = False,
    style: AnyFormat = Format.table,
) -> None:
    """Run a rated tournament, and print its standings.

    Flags override an event file, and both override the contest.
    """
    event = read_config(config) if config else Config()
    database = database_to_play(context, event.game, dry_run)
    tomlfile.check_rules(Config, event.rules, database.plugin().game.defaults)
    event = event.model_copy(
        update={
            "name": event.name if name is None else name,
            "field": event.field + [found for word in bots or () for found in expand(word, Path())],
            "all": event.all or everyone,
            "one_per_team": event.one_per_team or one_per_team,
            "skip_broken": event.skip_broken or skip_broken,
            "stage": stage_options.stages(event.stage),
        }
    )
    flags = run_options.flags() | given({"table_size": stage_options.table_size})
    values = event.values() | flags
    contest = follow(database, values, TERMS, rated=True, in_event=values.keys() - flags.keys())
    with database.reading() as session:
        event = event.seated(in_force(session, {}).table_size)
    settings = run_options.under(database, contest, event.seed)
    machine = worker_options.machine(database)
    if dry_run:
        outline = running.try_out(machine, settings, event, lambda plan: _show(plan, style))
        raise typer.Exit(int(any(e.verdict.status == "would forfeit" for e in outline.entries)))
    run, outline = running.hold(machine, settings, event)
    print_standings(database, run.name, style, warned=outline.warnings)


def resume_command(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    worker_options: WorkerOptions,
    style: AnyFormat = Format.table,
) -> None:
    """Finish an interrupted tournament, with the field, rules, limits and seed that it had."""
    database = database_to_play(context)
    print_standings(database, running.resume(worker_options.machine(database), name).name, style)


def _show(outline: Plan, style: Format) -> None:
    print_verdicts(outline.entries, _ENTRIES, style, outline.to_json())
    if not outline.stages:
        return
    note(outline.announcement(outline.name))
    is_staged = len(outline.stages) > 1
    for number, race in enumerate(outline.stages, start=1):
        if race.likely_games:
            note(
                f"Bots like a class's need about {race.likely_games:,} games for "
                f"{f'stage {number}' if is_staged else 'this race'}, and bots that are all equal "
                f"about {race.games_if_equal:,}."
            )
    is_bounded = any(stage.settle and not stage.likely_games for stage in outline.stages)
    roughly = "at most" if is_bounded else "about"
    games, time = counted(outline.likely_games, "game"), duration(outline.seconds or 0)
    note(f"By a short trial, playing {games} takes {roughly} {time}.")
    if outline.stages[0].precision is None:
        note("This game is ranked by points. Only play can show how precise their means will be.")
    for number, stage in enumerate(outline.stages, start=1):
        if stage.likely_games or stage.precision is None:  # A race has its margin for that.
            continue
        whose = f"After stage {number}" if is_staged else "By then"
        if stage.settle:
            whose = f"If {f'stage {number}' if is_staged else 'it'} has to play all its games"
        note(
            f"{whose}, a score is known to about ±{stage.precision:.3f}. Bots closer than "
            f"{min(stage.precision * 2**0.5, 1):.3f} may be in the wrong order."
        )
