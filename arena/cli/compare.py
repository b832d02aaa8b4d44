"""`arena compare` and `arena score`."""

from contextlib import AbstractContextManager
from typing import Annotated

import typer

from arena.authoring.compare import Report, Trial, check_apart
from arena.authoring.score import Scorecard
from arena.authoring.sparring import Tables, default_field
from arena.cli import lineup
from arena.cli.options import (
    RunOptions,
    WorkerOptions,
    database_of,
    table_size_option,
)
from arena.cli.output import TextFormat, TextOrJson, note, print_json, say, warn
from arena.cli.progress import progress, status
from arena.errors import BrokenBot, InputError
from arena.schedule.stage import MOST_GAMES
from arena.store.database import Database
from arena.text import counted
from arena.tournament import dispatch, field
from arena.tournament.dispatch import Workers
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings

_Rivals = Annotated[
    list[str] | None,
    typer.Option("--field", metavar="BOT...", help="The rivals.  [default: bundled bots]"),
]
# Click takes one value an option, so the further words after --field arrive as arguments.
_MoreRivals = Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)]
_TableSize = Annotated[int | None, table_size_option("Seats.")]


def compare_command(
    context: typer.Context,
    new: Annotated[str, typer.Argument(metavar="NEW")],
    old: Annotated[str, typer.Argument(metavar="OLD")],
    run_options: RunOptions,
    worker_options: WorkerOptions,
    more_rivals: _MoreRivals = None,
    rivals: _Rivals = None,
    table_size: _TableSize = None,
    max_games: Annotated[
        int, typer.Option(min=2, max=MOST_GAMES, metavar="N", help="Of the two together.")
    ] = 4000,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Tell whether NEW is better than OLD, and stop as soon as that is clear.

    They play separate games against the same rivals with the same seeds. No game is stored.
    """
    if more_rivals and not rivals:
        raise InputError(f"Two bots are compared. To name rivals, write --field {more_rivals[0]}.")
    settings = run_options.settings(database := database_of(context))
    pair = lineup.resolve_all(database, [new, old])
    words = [*(rivals or ()), *(more_rivals or ())]
    tables = _tables(database, settings, pair, words, table_size)
    if words:
        check_apart(pair[0], pair[1], tables.field)
    trial, interrupted = Trial(tables), False
    with _start(database, worker_options, tables, max_games) as workers, status() as show:
        labels = _keep_versions(database, pair)
        try:
            for batch in dispatch.play(workers, tables.specs(max_games // 2)):
                if trial.add(batch):
                    break
                show(lambda: _so_far(trial, max_games))
        except KeyboardInterrupt:
            if not trial.has_begun:
                raise
            interrupted = True
    if interrupted:
        note("Interrupted. This is the estimate so far.")
    _print_comparison(trial.report(), labels, settings.seed, style)
    if interrupted:
        raise KeyboardInterrupt


def score_command(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    run_options: RunOptions,
    worker_options: WorkerOptions,
    more_rivals: _MoreRivals = None,
    rivals: _Rivals = None,
    table_size: _TableSize = None,
    games: Annotated[int, typer.Option(min=1, max=MOST_GAMES, metavar="N", help="How many.")] = 200,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Measure the share of its rivals that a bot beats. Nothing is stored.

    To try a value for one of its parameters, write BOT:NAME=VALUE.
    """
    if more_rivals and not rivals:
        raise InputError(f"One bot is scored. To name rivals, write --field {more_rivals[0]}.")
    settings = run_options.settings(database := database_of(context))
    (entrant,) = lineup.resolve_all(database, [bot])
    words = [*(rivals or ()), *(more_rivals or ())]
    tables, card = _tables(database, settings, [entrant], words, table_size), Scorecard()
    with (
        _start(database, worker_options, tables, games) as workers,
        progress("Playing", games) as advance,
    ):
        for batch in dispatch.play(workers, tables.specs(games)):
            advance(len(batch))
            for game in batch:
                card.add(game, tables.seat_in(game[0]))
    report = card.report()
    _warn_of_faults(entrant.name, report.faults, report.first_fault)
    _note_repeats(report.repeats)
    if style == TextFormat.json:
        about = {"bot": entrant.name, "field": tables.names, "seed": settings.seed}
        print_json(about | report._asdict())
        return
    interval = f"95%: {report.score_low:.3f} to {report.score_high:.3f}"
    say(f"{entrant.name} scores {report.score:.3f} ({interval}).")
    say(f"It won {report.win_rate:.0%} of {counted(games, 'game')} with {', '.join(tables.names)}.")


def _tables(
    database: Database,
    settings: RunSettings,
    tried: list[Entrant],
    words: list[str],
    size: int | None,
) -> Tables:
    rivals = lineup.resolve_all(database, words) if words else default_field(database, tried)
    usual = settings.rules.usual_table()
    size = size or (max(min(usual, len(rivals) + 1), settings.rules.seats()[0]) if words else usual)
    settings.rules.check_seats(size, "Change --table-size.")
    return Tables(tried, rivals, size, settings)


def _start(
    database: Database, options: WorkerOptions, tables: Tables, games: int
) -> AbstractContextManager[Workers]:
    everyone = [*tables.tried, *tables.field]
    with options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, everyone, tables.settings.limits)
    return options.start(sandbox.host, everyone, commands, games)


def _so_far(trial: Trial, most: int) -> str:
    """No time is foretold, since the test mostly stops long before the limit."""
    if not trial.has_begun:
        return "Comparing"
    report = trial.report()
    return f"Comparing: {_estimate(report)} Elo after {report.games:,} of at most {most:,} games"


def _estimate(report: Report) -> str:
    return f"{report.elo:+.0f} (95%: {report.elo_low:+.0f} to {report.elo_high:+.0f})"


def _warn_of_faults(label: str, faults: int, first: str | None) -> None:
    if faults:
        warn(f"{label} forfeited {counted(faults, 'game')}. In the first, {first}.")


def _note_repeats(repeats: int) -> None:
    if repeats:
        note(f"{counted(repeats, 'game')} only repeated earlier ones, and did not count.")


def _print_comparison(report: Report, labels: list[str], seed: str, style: TextFormat) -> None:
    for label, faults, first in zip(labels, report.faults, report.first_faults, strict=True):
        _warn_of_faults(label, faults, first)
    _note_repeats(report.repeats)
    if style == TextFormat.json:
        print_json({"new": labels[0], "old": labels[1], **report._asdict(), "seed": seed})
        return
    if report.verdict == "no difference found":
        say(f"No difference found between {labels[0]} and {labels[1]}.")
    else:
        say(f"{labels[0]} is {report.verdict} than {labels[1]}.")
    say(f"Elo difference: {_estimate(report)}")
    say(
        f"Mean score: {report.scores[0]:.3f} against {report.scores[1]:.3f}, after "
        f"{counted(report.games, 'game')} with {', '.join(report.field)}"
    )


def _keep_versions(database: Database, pair: list[Entrant]) -> list[str]:
    """Store both, so that a later change can be compared with them. Returns what to call them.

    A copy of a bot's folder cannot take the bot's name, and is compared without being stored.
    """
    labels = []
    with database.writing() as session:
        for entrant in pair:
            try:
                labels.append(field.enrol(session, [entrant])[0].player.label)
            except BrokenBot:
                labels.append(entrant.word)
    return labels
