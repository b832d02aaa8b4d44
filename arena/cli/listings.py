"""`arena bots`, `arena tournaments`, `arena rulings` and `arena head-to-head`."""

import os
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InSeason, InTournament, database_of, scope_of
from arena.cli.output import AnyFormat, Format, note, print_rows
from arena.errors import InputError
from arena.records import Player
from arena.reports import columns, listings
from arena.reports.columns import Column, remark
from arena.reports.leaderboard import latest_rated
from arena.reports.rulings import ruling_rows
from arena.reports.standings import summary
from arena.store import bots, runs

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


def head_to_head_command(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...")] = None,
    tournament: InTournament = None,
    season: InSeason = None,
    style: AnyFormat = Format.table,
) -> None:
    """Show how often bots finished ahead of each other in rated games.

    With one BOT, its record against every rival; with several, among them; with none, among all.
    """
    database = database_of(context)
    with database.reading() as session:
        scope = scope_of(session, tournament, season)
        everyone = [each.player for each in latest_rated(session, scope)]
        rated = {player.name.lower(): player for player in everyone}

        def find(word: str) -> Player:
            if os.path.exists(word):
                from arena.admission.entrants import is_namesake, stored_as  # It loads the sandbox.

                if not is_namesake(session, word):
                    if version := stored_as(database, session, word):
                        return version.player
                    raise InputError(
                        f"{word} has not played as it is now. Try `arena match {word} random`, "
                        "or give a stored version as NAME@NUMBER."
                    )
            return rated.get(word.lower()) or bots.find(session, word).player

        chosen = list(dict.fromkeys(map(find, names or ()))) or everyone
        rows = listings.head_to_head(session, scope, chosen, chosen if chosen[1:] else everyone)
    print_rows([row.to_json() for row in rows], columns.MEETINGS, style)
    if not rows:
        note("They have not met in a rated game.")
