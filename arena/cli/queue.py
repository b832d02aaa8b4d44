"""`arena queue`."""

from typing import Annotated

import typer

from arena.cli.options import database_of
from arena.cli.output import AnyFormat, Format, note, print_rows
from arena.errors import InputError
from arena.reports.columns import Column
from arena.store import locks, uploads

_QUEUE = (
    Column("id", "{id}"),
    Column("team", "{team}", "left"),
    Column("file", "{filename}", "left"),
    Column("received", "{received_at}", "left"),
    Column("status", "{status}", "left"),
)


def queue_command(
    context: typer.Context,
    drop: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Refuse this upload unseen.")
    ] = None,
    style: AnyFormat = Format.table,
) -> None:
    """List the uploads that wait for their verdict, the oldest first."""
    database = database_of(context)
    if drop:
        with database.writing() as session:
            for key in dict.fromkeys(drop):
                if not uploads.is_waiting(session, key):
                    raise InputError(f"Upload {key} is not in the queue. `arena queue` lists it.")
                uploads.drop(session, key)
    with database.reading() as session:
        rows = [
            {key: getattr(each, key) for key in ("id", "team", "filename", "received_at")}
            | {"status": "stalled" if each.stalled else "queued"}
            for each in uploads.waiting(session)
        ]
    print_rows(rows, _QUEUE, style)
    if not rows:
        note("The queue is empty.")
    elif not locks.is_held(database.cache, uploads.JUDGE):
        note("No server is judging these. `arena serve --no-uploads` does so, and takes no more.")
