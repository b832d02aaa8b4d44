"""`arena tournament` and `arena resume`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from math import isnan
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import lineup
from arena.cli.dry_run import announce, check_entries, foretell
from arena.cli.options import RunOptions, WorkerOptions, database_of, table_size_option
from arena.cli.output import AnyFormat, Format, note, quoted, warn
from arena.cli.progress import progress
from arena.cli.rankings import print_standings
from arena.errors import BrokenBot, HostError, InputError
from arena.records import Player
from arena.reports.models import Plan
from arena.reports.standings import Event, seed_hash
from arena.schedule import SCHEDULES
from arena.schedule.stage import (
    LEAST_MARGIN,
    MARGIN,
    MOST_GAMES,
    MOST_MARGIN,
    MOST_ROUNDS,
    SETTLING_GAMES,
    Stage,
)
from arena.store import runs
from arena.store.database import Database
from arena.store.schema import Run
from arena.text import counted
from arena.tournament import director, field, plan
from arena.tournament.config import Config, expand, read_config
from arena.tournament.dispatch import Workers
from arena.tournament.event import Gathered, gather, spoilers
from arena.uploads.queue import wait_for_queue

_COMPILER_LINES = 8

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
            help="Play round robins until the first K places are certain, or tied.",
        ),
    ] = None
    margin: Annotated[
        float | None,
        typer.Option(
            min=LEAST_MARGIN,
            max=MOST_MARGIN,
            metavar="X",
            help=f"For --settle, the gap in score that is a tie.  [default: {MARGIN}]",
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

    def stages(self, from_file: Sequence[Stage]) -> list[Stage]:
        flags = {key: value for key, value in asdict(self).items() if value}
        if self.schedule:
            flags["schedule"] = self.schedule.value
        if self.reference:
            flags["reference"] = [path for word in self.reference for path in expand(word, Path())]
        if self.margin and isnan(self.margin):
            raise InputError(f"--margin must be a number, such as {MARGIN}.")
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
    """Run a rated tournament, and print its standings. Flags override an event file."""
    event = read_config(config) if config else Config()
    database = database_of(context, event.game)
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
    entrants, stages, broken, left_out = _gather_newest(database, event)
    for why, names in left_out.items():
        if names:
            note(f"Left out, as {why}: {', '.join(names)}.")

    settings = run_options.settings(database, event.rules, event.limits.model_dump(), event.seed)
    run = director.new_run("tournament", settings, name=event.name)
    if not broken:  # Before the builds take minutes.
        plan.checked(stages, [entrant.name for entrant in entrants], settings.rules)
    with worker_options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, entrants, settings.limits, broken)
        entrants = [entrant for entrant in entrants if entrant.hash in commands]
        entries = check_entries(sandbox, entrants, commands, broken, settings) if dry_run else []
    try:
        _report_broken(broken, event.skip_broken)
        checked = plan.checked(stages, [entrant.name for entrant in entrants], settings.rules)
    except InputError:
        if dry_run:
            foretell(Plan(name=event.name, games=0, stages=[], warnings=[], entries=entries), style)
        raise
    outline = plan.describe(event.name, checked)
    outline = outline.model_copy(
        update={"warnings": spoilers(entrants, settings) + outline.warnings}
    )
    for warning in outline.warnings:
        warn(warning)
    with worker_options.start(sandbox.host, entrants, commands, outline.games) as workers:
        if dry_run:
            players = [Player(0, entrant.name, 0, entrant.hash) for entrant in entrants]
            each = plan.seconds_a_game(workers, players, settings, checked[0][0].table_size)
            found = {"seconds": round(each * outline.games, 1), "entries": entries}
            foretell(outline.model_copy(update=found), style)
            raise typer.Exit(int(any(entry.verdict == "would forfeit" for entry in entries)))
        run.python = worker_options.python and sandbox.python.executable
        run.stages, run.planned = [stage.model_dump() for stage, _ in checked], outline.games
        with database.writing() as session:
            runs.start(session, run, director.by_lot(run.seed, field.enrol(session, entrants)))
        with runs.exclusively(database, f"run-{run.id}", _busy(run)):
            announce(run.title or run.name, outline)
            note(f"SHA-256 of the seed: {seed_hash(run.seed)}")
            _direct(database, run, workers)
    print_standings(database, run.name, style, warned=outline.warnings)


def resume_command(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    worker_options: WorkerOptions,
    style: AnyFormat = Format.table,
) -> None:
    """Finish an interrupted tournament, with the field, rules, limits and seed that it had."""
    database = database_of(context)
    with database.reading() as session:
        run = runs.find(session, name)
    with runs.exclusively(database, f"run-{run.id}", _busy(run)):
        with database.reading() as session:
            run = runs.find(session, name)
            entered = Event(session, run).entered.values()
        if run.finished_at:
            note(f"Tournament {run.name} has already finished.")
        else:
            entrants = [field.from_store(database, each) for each in entered]
            worker_options = replace(worker_options, python=worker_options.python or run.python)
            with worker_options.sandbox(database) as sandbox:
                commands = lineup.build_all(
                    sandbox, entrants, director.settings_of(database, run).limits
                )
            note(f"Resuming {run.name} after {run.played:,} of {counted(run.planned, 'game')}.")
            with worker_options.start(sandbox.host, entrants, commands, run.planned) as workers:
                _direct(database, run, workers)
    print_standings(database, run.name, style)


def _gather_newest(database: Database, event: Config) -> Gathered:
    """Uploads that wait for their verdict may change who plays, and in which version."""
    if event.all:
        wait_for_queue(database, None, note)
    gathered = gather(database, event)
    by_name = [each for each in gathered.entrants if not each.is_handed_in and "@" not in each.word]
    if not event.all and wait_for_queue(
        database, {each.team for each in by_name if each.team}, note
    ):
        return gather(database, event)
    return gathered


def _report_broken(broken: Sequence[BrokenBot], skip: bool) -> None:
    for error in broken:
        note(f"{'skipped' if skip else 'broken'}: {error}")
        if error.output:
            note(quoted("\n".join(error.output.splitlines()[:_COMPILER_LINES])))
    if broken and not skip:
        raise InputError(
            f"The field has {counted(len(broken), 'broken bot')}, listed above. Mend what is "
            "broken, or go on without it: --skip-broken."
        )


def _busy(run: Run) -> str:
    return f"Another arena is running {run.name}. Wait for it, or stop it and then resume."


def _direct(database: Database, run: Run, workers: Workers) -> None:
    advice = f"The games so far are stored: `arena resume {run.name}` plays the rest."
    try:
        with progress("Playing", run.planned, run.played) as advance:
            for stored in director.Director(database, run).play(workers):
                advance(stored)
    except KeyboardInterrupt:
        note(f"Interrupted. {advice}")
        raise
    except (HostError, OSError) as error:
        raise HostError(f"{error} {advice}") from error
