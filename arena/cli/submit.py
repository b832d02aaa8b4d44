"""`arena submit`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.authoring.handing_in import submit
from arena.cli.options import database_of, database_to_play, token_for
from arena.cli.output import TextFormat, TextOrJson, print_json, say, warn
from arena.cli.playing import HostOptions, RunOptions
from arena.errors import InputError
from arena.remote import membership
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
        str | None, typer.Option(metavar="URL", help="Upload it to this contest's server.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="ARENA_TOKEN", help="Your team's token for that server.")
    ] = None,
    local: Annotated[
        bool, typer.Option("--local", help="Store it here, even after `arena join`.")
    ] = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Store a bot, as a new version if it has changed, once it builds and can play a game.

    After `arena join`, it is uploaded to that contest instead.
    """
    if not os.path.exists(path):
        raise InputError(f"There is no file or folder '{path}'. Check the path.")
    if server and local:
        raise InputError("Give either --server or --local.")
    submission = from_path(path, name)
    if server or (membership.has_joined(context.obj) and not local):
        if team or force:
            remedy = "Leave them out with --server" if server else "Leave them out, or add --local"
            raise InputError(f"--team and --force are the organiser's. {remedy}.")
        from arena.remote.uploading import hand_in  # httpx takes long to import.

        token = token_for(context, server, token)
        _report(hand_in(database_of(context), server, token, submission, warn), style)
        return
    settings = run_options.settings(database := database_to_play(context), seed=CHECK_SEED)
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
