"""`arena submit`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.authoring.admission import try_out
from arena.cli.options import HostOptions, RunOptions, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say, warn
from arena.errors import BrokenBot, InputError
from arena.reports.listings import bot_row
from arena.store import bots, ratings
from arena.store.schema import OVERALL
from arena.submissions.names import check_title
from arena.submissions.submission import from_path


def submit_command(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, a zip or a source file.")],
    run_options: RunOptions,
    host_options: HostOptions,
    name: Annotated[str | None, typer.Option(help="The bot's name, even one in use.")] = None,
    team: Annotated[str | None, typer.Option(help="The team that it belongs to.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Store it even if it cannot play.")
    ] = False,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Upload it to a contest's server instead.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="ARENA_TOKEN", help="Your team's token for that server.")
    ] = None,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Store a bot, as a new version if it has changed, once it builds and can play a game."""
    if not os.path.exists(path):
        raise InputError(f"There is no file or folder '{path}'. Check the path.")
    submission = from_path(path, name)
    if server:
        from arena.web.client import upload

        if team or force:
            raise InputError(
                "--team and --force are the organiser's. Leave them out with --server."
            )
        _report(upload(server, token, submission), style)
        return
    settings = run_options.settings(database := database_of(context))
    claim = bots.Claim(None if team is None else check_title(team, "team"), name is not None)
    with database.reading() as session:
        if name is None:
            submission = bots.as_renamed(session, submission, team)
        bots.check_claim(session, submission, claim)
    with host_options.sandbox(database) as sandbox:
        try:
            for warning in try_out(sandbox, submission, settings.limits, settings.rules):
                warn(warning)
        except BrokenBot as error:
            if not force:
                advice = "It was not stored; --force stores it anyway."
                raise type(error)(f"{path}: {error} {advice}", error.output) from None
            warn(f"{path}: {error}")
    with database.writing() as session:
        stored, new, replaced = bots.hand_in(session, submission, claim)
        tally = ratings.tallies(session, OVERALL).get(stored.player.id)
    row = bot_row(stored, tally.games if tally else 0).to_json()
    _report(row | {"new": new, "replaced": replaced}, style)


def _report(row: dict[str, Any], style: TextFormat) -> None:
    if style == TextFormat.json:
        print_json(row)
        return
    label = f"{row['bot']}@{row['version']}"
    team = f" for team {row['team']}" if row.get("team") else ""
    if row["new"]:
        say(f"Stored {label}{team}.")
    elif replaced := row.get("replaced"):
        say(f"Rolled back: it is {label}{team}, which now plays instead of version {replaced}.")
    else:
        say(f"Unchanged: it is {label}{team}.")
