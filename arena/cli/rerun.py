"""`arena rerun`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.appeals import reruns
from arena.appeals.proposals import Effect, checked_reason
from arena.cli.options import database_to_play
from arena.cli.output import TextFormat, TextOrJson, print_json, say
from arena.cli.playing import WorkerOptions
from arena.cli.rulings import Reason, carry_out
from arena.errors import InputError
from arena.text import counted

_MOST_SHOWN = 10


def rerun_command(
    context: typer.Context,
    worker_options: WorkerOptions,
    game: Annotated[int | None, typer.Argument(metavar="[ID]", help="One game.")] = None,
    tournament: Annotated[str | None, typer.Option(metavar="NAME", help="With --bot.")] = None,
    bot: Annotated[
        str | None,
        typer.Option(
            "--bot", metavar="BOT", help="All its games, with this or its latest version."
        ),
    ] = None,
    fixed: Annotated[
        Path | None, typer.Option("--with", metavar="PATH", help="Its fixed files.")
    ] = None,
    replacing: Annotated[bool, typer.Option("--replace", help="Let the new games count.")] = False,
    reason: Reason = "",
    style: TextOrJson = TextFormat.table,
) -> None:
    """Play a stored game again with its own seeds, or all of one entry's, and show what differs.

    Nothing changes without --replace. With it, the originals are kept as unrated games.
    """
    database = database_to_play(context, dry_run=not replacing)
    if game is not None and not (tournament or bot or fixed):
        appeal = reruns.of_game(database, game, replacing)
    elif game is None and tournament and bot:
        appeal = reruns.of_entry(database, tournament, bot, fixed)
    else:
        raise InputError(
            "Name one game by its ID alone, or give both --tournament and --bot. "
            "--with needs those two, as fixed files play all of the entry's games again."
        )
    checked_reason(reason, needed=replacing)  # Before the games take minutes.
    with reruns.heard(worker_options.machine(database), appeal) as (found, proposal):
        games = [each.to_json() for each in found]
        if style == TextFormat.table:
            _tell(found)
        if replacing or not all(each.same for each in found):
            carry_out(proposal, reason, style, not replacing, games=games)
            if not replacing and style == TextFormat.table:
                say('To let the new result count, add --replace --reason "...".')
        elif style == TextFormat.json:
            print_json({"games": games} | Effect([], [], None).to_json(dry_run=True))


def _tell(found: list[reruns.Difference]) -> None:
    changed = [each for each in found if not each.same]
    for each in changed[:_MOST_SHOWN]:
        say("\n  ".join([f"Game {each.game} differs.", *each.details]))
    if len(found) > 1:
        more = " --format json lists them all." if len(changed) > _MOST_SHOWN else ""
        say(f"{len(changed):,} of {counted(len(found), 'game')} went differently.{more}")
    elif not changed:
        say(f"Game {found[0].game} went exactly as before.")
