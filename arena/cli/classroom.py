"""`arena import`, `arena feedback` and `arena sources`."""

import os
from pathlib import Path
from textwrap import fill, shorten
from typing import Annotated

import typer

from arena.classroom.feedback import Feedback
from arena.classroom.headings import parse_titles
from arena.classroom.importing import Import, take_in
from arena.classroom.participants import participants
from arena.classroom.roster import read_roster
from arena.classroom.sources import write_sources
from arena.cli.following import Pseudonyms, follow
from arena.cli.options import (
    AllVersions,
    DryRun,
    Headings,
    database_of,
    database_to_play,
    deadline_flag,
)
from arena.cli.output import AnyFormat, Format, note, print_csv, print_verdicts, say, warn
from arena.cli.playing import HostOptions, RunOptions
from arena.cli.progress import progress
from arena.contest.settings import given
from arena.errors import InputError
from arena.reports.columns import Column, remark
from arena.run_settings import CHECK_SEED
from arena.store import runs
from arena.text import counted

_Folder = Annotated[Path, typer.Argument(metavar="DIR", help="New or empty.")]
_WHO = (
    remark("ID", "{id}"),
    Column("who", "{name}", "left"),
    Column("in the download", "{entry}", "left"),
    remark("matched by", "{matched_by}"),
    remark("file", lambda row: "" if row["file"] == row["entry"] else _shortened(row["file"])),
    Column("version", lambda row: f"{row['bot']}@{row['version']}" if row["bot"] else "", "left"),
    Column("verdict", "{verdict}", "left"),
    remark("late", lambda row: "late" if row["late"] else ""),
)


def import_command(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A zip or a folder of entries.")],
    run_options: RunOptions,
    host_options: HostOptions,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="CSV or xlsx.")] = None,
    heading: Headings = None,
    owner: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRY=ID", help="Say whose an entry is. This is remembered."),
    ] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="An entry that came later is marked late.")
    ] = None,
    dry_run: DryRun = False,
    style: AnyFormat = Format.table,
) -> None:
    """Take in a course platform's download, or a folder with one entry a person.

    Each entry is matched to a person, built and checked. Only what has changed makes a version.
    It reads Moodle, Canvas, GitHub Classroom, Blackboard, Brightspace, ILIAS and Gradescope.
    """
    if heading and not roster:
        raise InputError("--heading names a column of the roster. Give --roster too.")
    people = read_roster(roster, parse_titles(heading or ())) if roster else []
    database = database_to_play(context, dry_run=dry_run)
    contest = follow(database, run_options.flags() | deadline_flag(deadline))
    settings = run_options.under(database, contest, CHECK_SEED)
    asked = Import(path, people, owner or (), contest.closes_at, dry_run)
    outcome = take_in(host_options.machine(database), settings, asked)
    print_verdicts(outcome.rows, _WHO, style)
    for warning in outcome.warnings:
        warn(warning)
    note(outcome.summary() + (" Nothing was stored." if dry_run else ""))


def _shortened(file: str) -> str:
    return shorten(file, 40, placeholder="…").removeprefix("…") or file[:40]


def feedback_command(
    context: typer.Context,
    folder: _Folder,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the newest.")
    ] = None,
    pseudonyms: Pseudonyms = None,
) -> None:
    """Write one private page for each entrant: rank, faults with advice, and games to watch.

    Each is one file, ready to be sent. index.csv lists whose each is, for a mail merge.
    """
    from arena.web import pages  # Jinja takes long to import.
    from arena.web.render import Edition, render

    database = database_of(context)
    hidden = follow(database, given({"pseudonyms": pseudonyms}), ["pseudonyms"]).pseudonyms
    with database.reading() as session:
        run = runs.find(session, tournament)
        feedback, everybody = Feedback(database, session, run, hidden), participants(session, run)
        edition = Edition(feedback.report.title, database.plugin().game, frozenset())
        _make_private(folder)
        index = []
        with progress("Writing", len(everybody)) as advance:
            for entrant in everybody:
                page = folder / f"{entrant.file_name}.html"
                page.write_bytes(render(pages.feedback(feedback, entrant), edition))
                index.append(entrant.contact | {"file": page.name})
                advance(1)
    with open(folder / "index.csv", "w", encoding="utf-8-sig", newline="") as file:
        print_csv(index, file)
    if not hidden:
        note(
            "These pages name each entrant's rivals, and so would unmask results that are "
            "published under pseudonyms. --pseudonyms hides the names."
        )
    if not run.finished_at:
        warn(f"{run.name} has not finished, so these ranks may change.")
    say(
        f"Wrote {counted(len(index), 'page')} about {run.name} to {folder}. "
        "Send each only to its owner."
    )


def sources_command(
    context: typer.Context,
    folder: _Folder,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="The versions that played in it.")
    ] = None,
    all_versions: AllVersions = False,
) -> None:
    """Write out the stored sources, a folder a person. An entry that failed is there too."""
    with database_of(context).reading() as session:
        everybody = participants(
            session, None if tournament is None else runs.find(session, tournament)
        )
        _make_private(folder)
        counts = [write_sources(session, each, folder, all_versions, warn) for each in everybody]
    if nothing := [each.name for each, count in zip(everybody, counts, strict=True) if not count]:
        note(fill(f"Nothing is stored for: {'; '.join(nothing)}.", 100))
    say(f"Wrote the sources of {counted(sum(map(bool, counts)), 'entrant')} to {folder}.")


def _make_private(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.listdir(folder):
            raise InputError(
                f"{folder} is not empty. Name a new folder, so that nothing is overwritten."
            )
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}. Name another.") from None
