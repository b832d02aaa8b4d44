"""`arena submit`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.authoring.handing_in import submit
from arena.cli.options import database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say, warn
from arena.cli.playing import HostOptions, RunOptions
from arena.errors import InputError
from arena.run_settings import CHECK_SEED
from arena.store.bots import Claim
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
        accepted = upload(server, token, submission)
        if accepted.get("message"):
            warn(str(accepted["message"]))
        _report(accepted, style)
        return
    settings = run_options.settings(database := database_of(context), seed=CHECK_SEED)
    claim = Claim(None if team is None else check_title(team, "team"), name is not None)
    machine = host_options.machine(database)
    _report(submit(machine, settings, str(path), submission, claim, force), style)


def _report(row: dict[str, Any], style: TextFormat) -> None:
    if style == TextFormat.json:
        print_json(row)
        return
    label = f"{row['bot']}@{row['version']}"
    team = f" for team {row['team']}" if row.get("team") else ""
    if row["new"]:
        say(f"Stored {label}{team}.")
    elif replaced := row.get("replaced"):
        say(f"Rolled back: it is {label}{team}, which takes over from version {replaced}.")
    else:
        say(f"Unchanged: it is {label}{team}.")
