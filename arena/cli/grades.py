"""`arena grades`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.classroom.directory import Directory
from arena.classroom.grading import fill
from arena.classroom.headings import parse_titles
from arena.classroom.marks import parse_marks
from arena.classroom.roster import naming, read_sheet
from arena.cli.options import Headings, database_of
from arena.cli.output import note, say, warn, write_private
from arena.errors import InputError
from arena.reports.grades import results
from arena.reports.standings import standings
from arena.schedule import is_race
from arena.store import runs
from arena.text import counted, decode


def grades_command(
    context: typer.Context,
    sheet: Annotated[
        Path, typer.Option(metavar="FILE", help="The platform's grade sheet, as CSV or xlsx.")
    ],
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The tournament. By default the newest.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Which to fill, if several take grades.")
    ] = None,
    marks: Annotated[
        str | None,
        typer.Option(
            metavar="PAIRS",
            help="Scores and their marks, such as 0.2:50,0.7:100. Where points rank, give mean "
            "points for the scores. By default, the score or the points as they are.",
        ),
    ] = None,
    current_teams: Annotated[
        bool, typer.Option("--current-teams", help="Not those of when the tournament began.")
    ] = False,
    heading: Headings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write this new file instead of printing.")
    ] = None,
) -> None:
    """Print a course platform's own sheet, with one column filled from a tournament.

    Every other cell stays as it was. Each member of a team gets its mark.
    """
    database = database_of(context)
    read = read_sheet(sheet, parse_titles(heading or ()))
    if out and out.suffix.lower() == (".xlsx" if read.grid.is_text else ".csv"):
        kind = "CSV" if read.grid.is_text else "an xlsx workbook"
        raise InputError(f"{sheet} is {kind}, and stays so. Give --out another ending.")
    with database.reading() as session:
        report = standings(database, session, runs.find(session, name))
        by_person = results(database, session, report, current_teams)
        directory = Directory.of(session)
    by_points = report.ranked_by == "points"
    pairs = None if marks is None else parse_marks(marks, by_points)
    with naming(sheet):
        graded = fill(read, column, pairs, directory, by_person, by_points)
    if out:
        write_private(out, graded.file)
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(graded.file)
    elif read.grid.is_text:
        say(decode(graded.file))
    else:
        raise InputError("A workbook cannot be shown here. Name a new file for it with --out.")
    for line in graded.blank:
        note(f"No mark: {line}")
    for warning in (*graded.notes, *report.warnings):
        warn(warning)
    if is_race(report.stages[0]):
        warn("A race measures only its leaders well. For marks, play a benchmark or a round robin.")
    if not report.finished_at:
        warn(f"{report.name} has not finished, so these marks may change.")
    note(f"Filled '{graded.title}' on {counted(graded.filled, 'line')}, from {report.title}.")
