"""`arena contest`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import DryRun, database_of, unchecked_database
from arena.cli.output import TextFormat, TextOrJson, note, print_json, say, warn
from arena.contest import file
from arena.contest.differences import overrides
from arena.errors import InputError
from arena.store import contest, game_changes, held_game, locks

contest_command = typer.Typer(
    help="Write, store and show a contest's settings.", no_args_is_help=True, rich_markup_mode=None
)
File = Annotated[Path, typer.Argument(metavar="FILE")]


@contest_command.command()
def new(context: typer.Context, path: File) -> None:
    """Write a commented contest file. It starts from what these results have followed so far."""
    with database_of(context).reading() as session:
        file.write_new(path, contest.so_far(session))
    say(f"Wrote {path}. Edit it, then store it: arena contest apply {path}")


@contest_command.command()
def apply(
    context: typer.Context,
    path: File,
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Check a contest file, store it, and say what has changed. Every command then follows it."""
    wanted = file.read(path)
    try:
        database = unchecked_database(context, wanted.game)
        if not dry_run:
            game_changes.keep_pages(database)
        with database.reading() as session:
            code = game_changes.examine(session, wanted.season)
            plugin = code.plugin if code else held_game.plugin_of(session)
            if code:
                game_changes.check_members(session, plugin)
            public = game_changes.newly_public(session, plugin)
        file.check_against(wanted, plugin)
        wanted.check_playable(plugin)
        with database.trying() as session:  # So that a bad file does not even make the database.
            applied = contest.apply(session, wanted, code)
        if not dry_run:
            with database.writing() as session:
                applied = contest.apply(session, wanted, code)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if code:
        note(code.told())
    if public:
        note(public)
    if style == TextFormat.json:
        print_json(applied.to_json() | {"dry_run": dry_run})
    else:
        say("\n".join(applied.told(database.folder, dry_run)))
    for caution in filter(None, [*applied.cautions(), file.caution_about_game(wanted, plugin)]):
        warn(caution)
    if not dry_run and locks.is_served(database.cache):
        with database.reading() as session:
            flags, stored = contest.last_server(session), contest.so_far(session)
        for override in overrides(stored, flags):
            warn(f"The running server's {override}. Start it again without that flag.")


@contest_command.command()
def show(context: typer.Context, style: TextOrJson = TextFormat.table) -> None:
    """Print the stored contest, as a file that can be applied again."""
    with database_of(context).reading() as session:
        stored = contest.stored(session)
    if stored is None:
        raise InputError("No contest is stored here. `arena contest new FILE` writes one to edit.")
    if stored.sign_up.code:
        note("This includes the sign-up code.")
    if style == TextFormat.json:
        print_json(stored.model_dump())
    else:
        say(file.as_text(stored).strip())
