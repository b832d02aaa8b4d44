"""`arena bots`, `arena tournaments` and `arena rulings`."""

import typer

from arena.cli.options import AllVersions, database_of
from arena.cli.output import AnyFormat, Format, note, print_rows
from arena.reports import columns, listings
from arena.reports.columns import Column, remark
from arena.reports.rulings import ruling_rows
from arena.reports.standings import summary
from arena.store import runs

_RULINGS = (
    Column("#", "{id}"),
    Column("made", "{made_at}", "left"),
    Column("ruling", "{text}", "left"),
    Column("reason", "{reason}", "left"),
    remark("undone", lambda row: f"{row['undone_at'] or ''} {row['undone_for'] or ''}".strip()),
)


def bots_command(
    context: typer.Context, all_versions: AllVersions = False, style: AnyFormat = Format.table
) -> None:
    """List the submitted bots and the bundled ones."""
    with database_of(context).reading() as session:
        rows = listings.bot_rows(session, all_versions)
    print_rows([row.to_json() for row in rows], columns.BOTS, style)


def tournaments_command(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List the tournaments in the order started."""
    database = database_of(context)
    with database.reading() as session:
        rows = [summary(database, session, run).to_json() for run in runs.tournaments(session)]
    print_rows(rows, columns.TOURNAMENTS, style)


def rulings_command(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List every ruling, the oldest first, as the public sees them."""
    with database_of(context).reading() as session:
        rows = [each.to_json() for each in ruling_rows(session)]
    print_rows(rows, _RULINGS, style)
    if not rows:
        note("There has been no ruling.")
