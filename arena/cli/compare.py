"""`arena compare` and `arena score`."""

from typing import Annotated

import typer

from arena.authoring.compare import ComparisonResult, check_apart, compare
from arena.authoring.score import score
from arena.authoring.sparring import tables_for
from arena.cli.following import follow
from arena.cli.options import database_to_play
from arena.cli.output import TextFormat, TextOrJson, note, print_json, say, warn
from arena.cli.playing import RunOptions, WorkerOptions, table_size_option
from arena.contest.settings import given
from arena.run_settings import RunSettings
from arena.schedule.stage import MOST_GAMES
from arena.store.database import Database
from arena.text import counted, writer_for

_Rivals = Annotated[
    list[str] | None,
    typer.Option("--field", metavar="BOT...", help="The rivals.  [default: bundled bots]"),
]
_TableSize = Annotated[int | None, table_size_option("Seats.")]


def compare_command(
    context: typer.Context,
    new: Annotated[str, typer.Argument(metavar="NEW")],
    old: Annotated[str, typer.Argument(metavar="OLD")],
    run_options: RunOptions,
    worker_options: WorkerOptions,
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
    database = database_to_play(context)
    settings, table_size = _under_contest(database, run_options, table_size)
    tables = tables_for(database, settings, [new, old], rivals or (), table_size, note)
    if rivals:
        check_apart(tables)
    labels, report, interrupted = compare(worker_options.machine(database), tables, max_games)
    if interrupted:
        note("Interrupted. This is the estimate so far.")
    _print_comparison(report, labels, settings.seed, style)
    if interrupted:
        raise KeyboardInterrupt


def score_command(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    run_options: RunOptions,
    worker_options: WorkerOptions,
    rivals: _Rivals = None,
    table_size: _TableSize = None,
    games: Annotated[int, typer.Option(min=1, max=MOST_GAMES, metavar="N", help="How many.")] = 200,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Measure the share of its rivals that a bot beats. Nothing is stored.

    Where points rank, it measures those. To try a value for a parameter, write BOT:NAME=VALUE.
    """
    database = database_to_play(context)
    settings, table_size = _under_contest(database, run_options, table_size)
    tables = tables_for(database, settings, [bot], rivals or (), table_size, note)
    (entrant,), report = tables.tried, score(worker_options.machine(database), tables, games)
    _warn_of_faults(entrant.name, report.faults, report.first_fault)
    _note_repeats(report.repeats)
    if style == TextFormat.json:
        about = {"bot": entrant.name, "field": tables.names, "seed": settings.seed}
        print_json(about | report._asdict())
        return
    if report.points is None:
        interval = f"95%: {report.score_low:.3f} to {report.score_high:.3f}"
        say(f"{entrant.name} scores {report.score:.3f} ({interval}).")
    else:
        figures = report.points, report.points_low, report.points_high
        mean, low, high = map(writer_for(figures), figures)
        say(f"{entrant.name} scores a mean of {mean} points (95%: {low} to {high}).")
    say(f"It won {report.win_rate:.0%} of {counted(games, 'game')} with {', '.join(tables.names)}.")


def _under_contest(
    database: Database, run_options: RunOptions, table_size: int | None
) -> tuple[RunSettings, int | None]:
    contest = follow(database, run_options.flags() | given({"table_size": table_size}))
    return run_options.under(database, contest), contest.table_size


def _warn_of_faults(label: str, faults: int, first: str | None) -> None:
    if faults:
        warn(f"{label} forfeited {counted(faults, 'game')}. In the first, {first}.")


def _note_repeats(repeats: int) -> None:
    if repeats:
        note(f"{counted(repeats, 'game')} only repeated earlier ones, and did not count.")


def _print_comparison(
    report: ComparisonResult, labels: list[str], seed: str, style: TextFormat
) -> None:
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
    if report.points:
        say(f"Difference in mean points: {report.estimate}")
        means = "Mean points: {} against {}".format(*map(report.in_points, report.points))
    else:
        say(f"Elo difference: {report.estimate}")
        means = "Mean score: {:.3f} against {:.3f}".format(*report.scores)
    say(f"{means}, after {counted(report.games, 'game')} with {', '.join(report.field)}")
