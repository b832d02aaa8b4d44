"""`arena import`, `arena feedback` and `arena sources`."""

import os
from collections import Counter
from pathlib import Path
from textwrap import fill, shorten
from typing import Annotated

import typer

from arena.classroom import importing
from arena.classroom.downloads import entries_in
from arena.classroom.feedback import Feedback
from arena.classroom.importing import Imported
from arena.classroom.participants import participants
from arena.classroom.roster import read_roster
from arena.classroom.sources import write_sources
from arena.cli.following import Pseudonyms, follow
from arena.cli.options import AllVersions, DryRun, database_of, deadline_flag
from arena.cli.output import AnyFormat, Format, note, print_csv, print_verdicts, say, warn
from arena.cli.playing import HostOptions, RunOptions
from arena.cli.progress import progress
from arena.contest.settings import given
from arena.errors import InputError
from arena.reports.columns import Column, remark
from arena.run_settings import CHECK_SEED
from arena.store import runs
from arena.text import counted, listed, one_line

_Folder = Annotated[Path, typer.Argument(metavar="DIR", help="New or empty.")]
_MOST_IGNORED = 5
_WHO = (
    remark("ID", "{id}"),
    Column("who", "{name}", "left"),
    Column(
        "file",
        lambda row: shorten(row["file"] or "", 40, placeholder="…") or (row["file"] or "")[:40],
        "left",
    ),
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
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="An entry changed after this is marked late.")
    ] = None,
    dry_run: DryRun = False,
    style: AnyFormat = Format.table,
) -> None:
    """Take in a Moodle or Canvas download, or a folder with one entry a person.

    Each entry is matched to a person, built and checked. Only what has changed makes a version.
    """
    people, database = read_roster(roster) if roster else [], database_of(context)
    contest = follow(database, run_options.flags() | deadline_flag(deadline))
    settings = run_options.under(database, contest, CHECK_SEED)
    with entries_in(path) as (entries, ignored):
        if not entries:
            raise InputError(
                f"{path} holds no entry. It should have a folder, an archive or a source file "
                "for each person."
            )
        checked = importing.check_entries(host_options.machine(database), settings, entries)
    with database.trying() if dry_run else database.writing() as session:
        rows = importing.store(session, people, checked, contest.closes_at)
    print_verdicts(rows, _WHO, style)
    if ignored:
        more = ["others"] if len(ignored) > _MOST_IGNORED else []
        warn(f"Not an entry, and so left out: {one_line(listed(ignored[:_MOST_IGNORED] + more))}.")
    note(_summary(rows) + (" Nothing was stored." if dry_run else ""))


def _summary(rows: list[Imported]) -> str:
    counts = Counter(row.status for row in rows)
    late = f" Late: {late_ones}." if (late_ones := sum(row.late for row in rows)) else ""
    return f"{listed(f'{number} {verdict}' for verdict, number in counts.most_common())}.{late}"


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
        counts = [write_sources(session, each, folder, all_versions) for each in everybody]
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
