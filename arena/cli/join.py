"""`arena join`."""

import json
from typing import Annotated

import typer

from arena.authoring.kits import SANDBOX_FLAG
from arena.cli.options import arena_command, token_for
from arena.cli.output import TextFormat, TextOrJson, note, print_json, say
from arena.errors import InputError
from arena.remote.api import connect
from arena.remote.joining import join


def join_command(
    context: typer.Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="The contest's front page.")],
    token: Annotated[
        str | None, typer.Option(envvar="ARENA_TOKEN", help="Your team's. It is then remembered.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Take the game's code without asking.")
    ] = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Set up the results folder for a contest: its game, rules, limits, table size and server.

    `check` and `match` then play as the contest does, `submit` uploads to it, and `replay`, `logs`
    and `input` take --remote. Join again when the contest has changed.
    """

    def allow(warning: str) -> None:
        note(warning)
        if not yes and not _agrees("Do you trust the organiser, and take it?"):
            raise InputError("The game was not taken, and nothing was changed. --yes takes it.")

    with connect(url, token_for(context, url, token)) as api:
        joined = join(api, context.obj, allow, note)
    if style == TextFormat.json:
        print_json(joined._asdict())
        return
    values = (f"{key}={json.dumps(value)}" for key, value in (joined.rules | joined.limits).items())
    say(f"Joined {joined.title} as team {joined.team}.")
    say(f"It plays {joined.game} at tables of {joined.table_size}, with {', '.join(values)}.")
    arena, bot = arena_command(context), joined.free_name
    say(f"\nThe next steps, all in this folder:\n\n  {arena} new {bot}")
    say(f"  {arena} check {bot}{SANDBOX_FLAG}\n  {arena} submit {bot}")


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:  # Nobody is there to answer.
        note("")
        return False
