"""`arena tournament` and `arena resume`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import lineup
from arena.cli.options import CrewOptions, TermsOptions, database_of
from arena.cli.output import AnyFormat, Format, note, quoted, warn
from arena.cli.progress import progress
from arena.cli.rankings import print_standings
from arena.errors import BrokenBot, HostError, InputError
from arena.reports.standings import seed_hash
from arena.store import bots as stored_bots
from arena.store import runs
from arena.store.database import Database
from arena.store.tables import Run
from arena.text import counted
from arena.tournament import director, field
from arena.tournament.config import Config, expand, read_config
from arena.tournament.dispatch import Crew
from arena.tournament.field import Entrant
from arena.tournament.stages import MOST_GAMES, MOST_ROUNDS, Stage, settle
from arena.tournament.terms import Terms, is_guessable

_COMPILER_LINES = 8


class Schedule(StrEnum):
    swiss = "swiss"
    round_robin = "round-robin"
    gauntlet = "gauntlet"


def _count(what: str, least: int, most: int) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=what)


@dataclass(frozen=True)
class StageOptions:
    schedule: Annotated[Schedule | None, typer.Option(help="Who meets.  [default: swiss]")] = None
    table_size: Annotated[int | None, _count("Seats a table.  [default: 4]", 2, 5)] = None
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

    def stages(self, from_file: Sequence[Stage]) -> list[Stage]:
        flags = {key: value for key, value in asdict(self).items() if value}
        if self.schedule:
            flags["schedule"] = self.schedule.value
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
    terms_options: TermsOptions,
    crew_options: CrewOptions,
    bots: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...")] = None,
    everyone: Annotated[bool, _switch("--all", "Enter every submitted bot.")] = False,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="An event file.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call it.")] = None,
    one_per_team: Annotated[bool, _switch("--one-per-team", "Only each team's nominee.")] = False,
    skip_broken: Annotated[bool, _switch("--skip-broken", "Go on without broken bots.")] = False,
    dry_run: Annotated[bool, _switch("--dry-run", "Check and build, but play nothing.")] = False,
    style: AnyFormat = Format.table,
) -> None:
    """Run a rated tournament, and print its standings. Flags override an event file."""
    database, event = database_of(context), read_config(config) if config else Config()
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
    broken: list[BrokenBot] = []
    entrants, stages = _gather(database, event, broken)

    def terms_for(seats: int) -> Terms:
        return terms_options.terms(seats, event.rules, event.limits.model_dump(), event.seed)

    limits = terms_for(2).limits
    if not broken:
        settle(stages, [entrant.name for entrant in entrants])  # Before the builds take minutes.
    with crew_options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, entrants, limits, broken)
    _report_broken(broken, event.skip_broken)
    entrants = [entrant for entrant in entrants if entrant.hash in commands]
    plan = settle(stages, [entrant.name for entrant in entrants])
    terms = terms_for(max(stage.largest_table(size) for stage, size in plan))
    _warn_of_spoilers(entrants, terms)
    run = director.new_run(
        "tournament",
        terms,
        name=event.name,
        python=crew_options.python and sandbox.python.executable,
        stages=[stage.model_dump() for stage, _ in plan],
        planned=sum(stage.total_games(size) for stage, size in plan),
    )
    if dry_run:
        _announce(run, plan)
        return
    with crew_options.crew(sandbox.host, entrants, commands, run.planned) as crew:
        with database.writing() as session:
            runs.start(session, run, director.by_lot(run.seed, field.enrol(session, entrants)))
        with runs.exclusively(database, f"run-{run.id}", _busy(run)):
            _announce(run, plan)
            _direct(database, run, crew)
    print_standings(database, run.name, style)


def resume_command(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    crew_options: CrewOptions,
    style: AnyFormat = Format.table,
) -> None:
    """Finish an interrupted tournament, with the field, rules, limits and seed that it had."""
    database = database_of(context)
    with database.reading() as session:
        run = runs.find(session, name)
    with runs.exclusively(database, f"run-{run.id}", _busy(run)):
        with database.reading() as session:
            run, stored = runs.find(session, name), stored_bots.by_id(session)
            entered = [stored[entry.version_id] for entry in runs.entries(session, run.id)]
        if run.finished_at:
            note(f"Tournament {run.name} has already finished.")
        else:
            entrants = [field.from_store(database, each) for each in entered]
            crew_options = replace(crew_options, python=crew_options.python or run.python)
            with crew_options.sandbox(database) as sandbox:
                commands = lineup.build_all(sandbox, entrants, director.terms_of(run).limits)
            note(f"Resuming {run.name} after {run.played:,} of {counted(run.planned, 'game')}.")
            with crew_options.crew(sandbox.host, entrants, commands, run.planned) as crew:
                _direct(database, run, crew)
    print_standings(database, run.name, style)


def _gather(
    database: Database, event: Config, broken: list[BrokenBot]
) -> tuple[list[Entrant], list[Stage]]:
    """The field, and the stages with their challengers by name."""
    if not (event.field or event.all):
        raise InputError(
            "A tournament needs bots. Name them, or give --all, or an event file with a `field`."
        )
    database.check_writable()
    with database.reading() as session:
        if event.name is not None:
            runs.check_name_free(session, event.name)
        entrants = []
        for word in event.field:
            try:
                entrant = field.resolve(database, session, word)
                field.check_claim(session, entrant)
                entrants.append(entrant)
            except BrokenBot as error:
                broken.append(error)
        stages = list(event.stage)
        for index, stage in enumerate(stages):
            if stage.challenger and stage.challenger not in [each.name for each in entrants]:
                challenger = field.resolve(database, session, stage.challenger)
                field.check_claim(session, challenger)
                stages[index] = stage.model_copy(update={"challenger": challenger.name})
                if (challenger.name, challenger.hash) not in [(e.name, e.hash) for e in entrants]:
                    entrants.append(challenger)
        named = {entrant.name for entrant in entrants}
        if event.all:
            entrants += [e for e in field.submitted(database, session) if e.name not in named]
        field.check_distinct(entrants)
        entrants = field.with_teams(entrants, event.teams, strict=not broken)
        for entrant in entrants:
            field.check_claim(session, entrant)
        if barred := [entrant.name for entrant in entrants if entrant.disqualified]:
            note(f"Left out, as disqualified: {', '.join(barred)}.")
        entrants = [entrant for entrant in entrants if not entrant.disqualified]
        return field.one_per_team(session, entrants) if event.one_per_team else entrants, stages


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


def _warn_of_spoilers(entrants: Sequence[Entrant], terms: Terms) -> None:
    for copies in field.grouped(entrants, lambda entrant: entrant.code):
        names = ", ".join(sorted(entrant.name for entrant in copies))
        warn(f"These have identical content, and a copy can spoil a bot's games: {names}.")
    if is_guessable(terms.seed):
        warn("A short seed can be guessed by a bot. For a real contest, leave the seed out.")
    if terms.keep_alive:
        warn("With --keep-alive bots remember earlier games, so results may not repeat.")


def _announce(run: Run, plan: Sequence[tuple[Stage, int]]) -> None:
    title = f"Tournament {run.name}" if run.name else "Tournament"
    stages = "; then ".join(stage.describe(size) for stage, size in plan)
    note(f"{title}: {counted(run.planned, 'game')} ({stages}).")
    if run.id:
        note(f"SHA-256 of the seed: {seed_hash(run.seed)}")


def _busy(run: Run) -> str:
    return f"Another arena is running {run.name}. Wait for it, or stop it and then resume."


def _direct(database: Database, run: Run, crew: Crew) -> None:
    advice = f"The games so far are stored: `arena resume {run.name}` plays the rest."
    try:
        with progress("Playing", run.planned, run.played) as advance:
            for stored in director.Director(database, run).play(crew):
                advance(stored)
    except KeyboardInterrupt:
        note(f"Interrupted. {advice}")
        raise
    except (HostError, OSError) as error:
        raise HostError(f"{error} {advice}") from error
