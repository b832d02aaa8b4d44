"""Hold a tournament, try one out, or finish one that was interrupted."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from arena.admission.admit import admit_all
from arena.admission.entrants import from_store
from arena.errors import HostError, InputError
from arena.listener import Listener
from arena.reports.columns import games_so_far, plays_until_settled
from arena.reports.standings import seed_hash
from arena.reports.verdict import places_are
from arena.run_settings import RunSettings
from arena.store import runs
from arena.store.database import Database
from arena.store.schema import Run
from arena.store.tournaments import Ranked, TournamentState, can_race_on
from arena.text import counted, quoted
from arena.tournament import director, plan
from arena.tournament.config import Config
from arena.tournament.field import Gathered, gather, spoilers
from arena.tournament.plan import Plan, PlannedEntry
from arena.verdict import Verdict
from arena.workers.venue import Machine, Venue

_COMPILER_LINES = 8


def hold(machine: Machine, settings: RunSettings, event: Config) -> tuple[Run, Plan]:
    database, note = machine.database, machine.listener.note
    with _built(machine, settings, event) as (venue, field):
        stages, outline = _planned(venue, event, field)
        venue.start_workers(one_game=outline.games == 1)
        run = runs.new("tournament", settings, name=event.name, planned=outline.games)
        run.python = machine.python and venue.sandbox.python.executable
        run.stages = [stage.model_dump() for stage, _ in stages]
        with database.writing() as session:
            runs.start(session, run, director.by_lot(run.seed, admit_all(session, field.entrants)))
        with exclusively(database, run):
            note(outline.announcement(run.title or run.name))
            note(f"SHA-256 of the seed: {seed_hash(run.seed)}")
            _direct(database, run, venue)
    return run, outline


def try_out(
    machine: Machine, settings: RunSettings, event: Config, show: Callable[[Plan], None]
) -> Plan:
    """Check each entry and time a few games. Even a plan that is refused is first shown."""
    with _built(machine, settings, event) as (venue, field):
        verdicts = venue.examine(field.entrants, settings.for_checks())
        entries = [*map(PlannedEntry, (each.name for each in field.entrants), verdicts)]
        entries += [PlannedEntry(error.bot, Verdict.of_error(error)) for error in field.broken]
        try:
            stages, outline = _planned(venue, event, field)
        except InputError:
            show(Plan(event.name, entries=entries))
            raise
        players, size = [entrant.guest for entrant in field.entrants], stages[0][0].table_size
        each = plan.seconds_a_game(venue.start_workers(), players, settings, size)
    show(
        outline := outline._replace(seconds=round(each * outline.likely_games, 1), entries=entries)
    )
    return outline


def resume(machine: Machine, name: str) -> Run:
    database, note = machine.database, machine.listener.note
    with database.reading() as session:
        run = runs.find(session, name)
    with exclusively(database, run):
        with database.reading() as session:
            run = runs.get(session, run.id)
            entered = TournamentState(session, run).entered.values()
            is_unsettled = can_race_on(session, run)
        if run.finished_at and not is_unsettled:
            note(f"Tournament {run.name} has already finished.")
            return run
        with machine.open(runs.settings_of(database.plugin(run), run), run.python) as venue:
            venue.build([from_store(database, each) for each in entered])
            with database.writing() as session:
                runs.get(session, run.id).finished_at = None
            played = games_so_far(run.played, max(run.planned, run.played), run.stages)
            note(f"Resuming {run.name} after {played} games.")
            _direct(database, run, venue)
    return run


def exclusively(database: Database, run: Run) -> AbstractContextManager[None]:
    busy = f"Another arena is running {run.name}. Wait for it, or stop it first."
    return database.exclusively(runs.lock_of(run), busy)


@contextmanager
def _built(
    machine: Machine, settings: RunSettings, event: Config
) -> Iterator[tuple[Venue, Gathered]]:
    if any(stage.same_deals for stage in event.stage):
        settings.check_same_deals()
    field = gather(machine.database, event, machine.listener.note)
    if not field.broken:  # Before the builds take minutes.
        plan.checked(field.stages, [each.name for each in field.entrants], settings.rules)
    with machine.open(settings) as venue:
        yield venue, field._replace(entrants=venue.build(field.entrants, field.broken))


def _planned(venue: Venue, event: Config, field: Gathered) -> tuple[plan.Stages, Plan]:
    for error in field.broken:
        venue.listener.note(f"{'skipped' if event.skip_broken else 'broken'}: {error}")
        if error.output:
            venue.listener.note(quoted("\n".join(error.output.splitlines()[:_COMPILER_LINES])))
    if field.broken and not event.skip_broken:
        raise InputError(
            f"The field has {counted(len(field.broken), 'broken bot')}, listed above. Fix what is "
            "broken, or go on without it: --skip-broken."
        )
    names = [entrant.name for entrant in field.entrants]
    stages = plan.checked(field.stages, names, venue.settings.rules)
    outline = plan.describe(event.name, stages, spoilers(field.entrants, venue.settings))
    for warning in outline.warnings:
        venue.listener.warn(warning)
    return stages, outline


def _direct(database: Database, run: Run, venue: Venue) -> None:
    advice = f"The games so far are stored: `arena resume {run.name}` plays the rest."
    workers = venue.start_workers()
    try:
        with _following(run, venue.listener) as (advance, on_look):
            for stored in director.Director(database, run, on_look).play(workers):
                advance(stored)
    except KeyboardInterrupt:
        venue.listener.note(f"Interrupted. {advice}")
        raise
    except (HostError, OSError) as error:
        raise HostError(f"{error} {advice}") from error


@contextmanager
def _following(
    run: Run, listener: Listener
) -> Iterator[tuple[Callable[[int], None], Callable[[Ranked], object]]]:
    """Functions to call with each count of games stored, and at each look at the ranking."""
    if not plays_until_settled(run.stages):
        with listener.progress("Playing", max(run.planned - run.played, 1)) as advance:
            yield advance, lambda _: None
        return
    played, places, outlook = run.played, list[int](), ""

    def state() -> str:
        return f"After {counted(played, 'game')}{outlook or ', playing on'}."

    def on_look(ranked: Ranked) -> None:
        nonlocal places, outlook
        before, places = places, [place + 1 for place in ranked.certainty.open_places]
        outlook = f", {places_are(places)} open among {len(ranked.certainty.contenders):,} bots"
        if places != before:
            listener.note(state())

    with listener.status() as show:  # It has no known end, so a bar would mislead.

        def count(stored: int) -> None:
            nonlocal played
            played += stored
            show(state)

        yield count, on_look
