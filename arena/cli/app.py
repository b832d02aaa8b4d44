"""Assemble the commands, and turn failures into messages and exit statuses."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Collection
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from arena import __version__
from arena.cli.groups import with_groups
from arena.cli.output import quoted
from arena.errors import ArenaError, BrokenBot
from arena.text import printable

# A command's module is imported only if it is asked for, which keeps `arena --help` instant.
COMMANDS = {
    "match": ("match", "Play games at one table."),
    "tournament": ("tournament", "Run a rated tournament."),
    "resume": ("tournament", "Finish an interrupted tournament."),
    "leaderboard": ("rankings", "Rank the bots by Elo."),
    "standings": ("rankings", "Show a tournament's ranking."),
    "head-to-head": ("rankings", "Show who beats whom."),
    "bots": ("listings", "List the bots."),
    "games": ("listings", "List the newest games."),
    "tournaments": ("listings", "List the tournaments."),
    "export": ("listings", "Write out every game's record."),
    "replay": ("game", "Tell a game hunt by hunt."),
    "logs": ("game", "Show what bots printed in a game."),
    "input": ("game", "Print the exact input that a seat got."),
    "new": ("authoring", "Write a small working bot to start from."),
    "check": ("authoring", "Test a bot, and explain its mistakes."),
    "compare": ("authoring", "Find out whether a change made a bot better."),
    "play": ("authoring", "Play against bots yourself."),
    "submit": ("submit", "Store, build and check a bot."),
    "team": ("teams", "Manage teams and their upload tokens."),
    "disqualify": ("organising", "Take a bot out of pairings and ratings."),
    "audit": ("audit", "Look for copies, pacts and kingmakers."),
    "verify": ("organising", "Check the stored results against the moves."),
    "doctor": ("organising", "Try each protection and language here."),
    "site": ("hosting", "Write the contest's pages as a static site."),
    "serve": ("hosting", "Serve live pages, uploads and a ladder."),
}
_INTERRUPTED = 130


def build(wanted: Collection[str] = COMMANDS) -> typer.Typer:
    """The application, with the `wanted` commands in full and the others by name only."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name, (module, summary) in COMMANDS.items():
        if name not in wanted:
            app.command(name, short_help=summary)(lambda: None)
            continue
        command = getattr(import_module(f"arena.cli.{module}"), f"{name.replace('-', '_')}_command")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(with_groups(command))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sioux-arena {__version__}")
        raise typer.Exit


def _root(
    context: typer.Context,
    results: Annotated[
        Path,
        typer.Option(envvar="ARENA_RESULTS", metavar="DIR", help="The folder that holds all data."),
    ] = Path("results"),
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Rated tournaments between sandboxed bots that play the card game Sioux.

    BOT is a folder, a zip or a source file, or the name of a stored or bundled bot.
    To start, try: arena match highest random random
    """
    context.obj = results.expanduser()


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Threads would only fight the games for cores, and their start takes longer than a fit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the imports for garbage, again and again and once more at exit, takes 0.2 s.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        try:
            build(sys.argv[1:])(_with_lists(sys.argv[1:]), prog_name="arena")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except ArenaError as error:
        output = isinstance(error, BrokenBot) and error.output
        _fail(f"{error}\n{quoted(output)}" if output else str(error), error.exit_status)
    except BrokenPipeError:  # As in `arena export | head`.
        os._exit(1)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        _fail(f"The host failed: {error.strerror or error}{where}.", 1)


def _with_lists(words: list[str]) -> list[str]:
    """Click takes one value an option, so `--reference A B` becomes the option twice."""
    if words.count("--reference") != 1:
        return words
    start = words.index("--reference") + 2
    more = list(takewhile(lambda word: not word.startswith("-"), words[start:]))
    return [*words[:start], *(f"--reference={word}" for word in more), *words[start + len(more) :]]


def _fail(message: str, status: int) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
