"""Assemble the commands, and turn failures into messages and exit statuses."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from arena import __version__
from arena.cli.guarding import guarding
from arena.cli.parsing import RESULTS, WithLists, with_groups
from arena.errors import ArenaError, BrokenBot, InputError
from arena.text import printable, with_output

# A command's module is imported only if it is asked for, which keeps `arena --help` instant.
GROUPS = {
    "For entrants": {
        "join": ("join", "Set up this folder for a contest's server."),
        "new": ("authoring", "Write a small working bot to start from."),
        "check": ("authoring", "Test bots, and explain their mistakes."),
        "match": ("match", "Play games at one table."),
        "compare": ("compare", "Find out whether a change made a bot better."),
        "score": ("compare", "Measure a bot, or a setting of it, against a field."),
        "analyse": ("analyse", "Say why a bot loses."),
        "play": ("play", "Play against bots yourself."),
        "logs": ("replay", "Show what bots printed in a game."),
        "input": ("replay", "Print the exact input that a seat got."),
        "submit": ("submit", "Hand in a bot, here or to a contest."),
    },
    "For organisers": {
        "doctor": ("organising", "Try each protection and language here."),
        "contest": ("contest", "Write, store and show a contest's settings."),
        "import": ("classroom", "Take in a class's entries from one download."),
        "team": ("teams", "Manage teams, their tokens and deadlines."),
        "rename": ("organising", "Rename a bot, a team or a tournament."),
        "queue": ("queue", "List the uploads that wait for a verdict."),
        "tournament": ("tournament", "Run a rated tournament."),
        "resume": ("tournament", "Finish an interrupted tournament."),
        "grades": ("grades", "Fill a course platform's grade sheet."),
        "feedback": ("classroom", "Write a private page for each entrant."),
        "sources": ("classroom", "Write out the sources, by person."),
        "backup": ("organising", "Copy the results safely."),
        "site": ("hosting", "Write the contest's pages as a static site."),
        "serve": ("hosting", "Serve live pages, uploads and a ladder."),
        "plugin": ("plugin", "Write, check and list games."),
    },
    "Disputes": {
        "audit": ("audit", "Look for copies, pacts and kingmakers."),
        "rerun": ("rerun", "Play stored games again."),
        "withdraw": ("rulings", "Let a bot leave, without blame."),
        "disqualify": ("rulings", "Take a bot out of pairings and ratings."),
        "rulings": ("listings", "List the rulings."),
        "undo": ("rulings", "Take a ruling back."),
        "verify": ("organising", "Check the stored results against the moves."),
    },
    "Results": {
        "leaderboard": ("rankings", "Rank the bots by Elo."),
        "standings": ("rankings", "Show a tournament's ranking."),
        "head-to-head": ("listings", "Show who beats whom."),
        "bots": ("listings", "List the bots."),
        "games": ("games", "List the newest games."),
        "tournaments": ("listings", "List the tournaments."),
        "replay": ("replay", "Tell a game move by move."),
        "export": ("games", "Write out every game's record."),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
_INTERRUPTED = 130


class _Grouped(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:  # Typer does not export the class of an unknown flag's error.
            if (flag := getattr(error, "option_name", None)) in ("--results", "--game"):
                raise InputError(f"{flag} goes before the command, right after `arena`.") from None
            raise

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, commands in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(n.ljust(width), text) for n, (_, text) in commands.items()])


def build(wanted: Collection[str] = COMMANDS) -> typer.Typer:
    """The application, with the `wanted` commands in full and the others by name only."""
    app = typer.Typer(
        cls=_Grouped,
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
            app.command(name, cls=WithLists, short_help=summary)(with_groups(command))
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
    ] = RESULTS,
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            envvar="ARENA_GAME",
            metavar="GAME",
            help="An installed game, or a Python file.  [default: the folder's, or sioux]",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Rated tournaments between sandboxed bots that play the card game Sioux, or another game.

    BOT is a folder, a zip or a source file, or the name of a stored or bundled bot.
    To start, try: arena match highest random random
    """
    context.obj, context.meta["game"] = results.expanduser(), game


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if sys.platform == "win32" and not stream.isatty():  # It would be cp1252, say.
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Threads would only fight the games for cores, and their start takes longer than a fit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the imports for garbage, again and again and once more at exit, takes 0.2 s.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    try:
        with guarding(_report):
            # Left to read sys.argv itself, Typer expands wildcards, as no shell of Windows does.
            build(sys.argv[1:])(prog_name="arena")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except ArenaError as error:
        output = error.output if isinstance(error, BrokenBot) else ""
        _fail(with_output(str(error), output), error.exit_status)
    except BrokenPipeError:  # As in `arena export | head`.
        os._exit(1)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        _fail(f"The host failed: {error.strerror or error}{where}.", 1)


def _fail(message: str, status: int) -> NoReturn:
    _report(message)
    sys.exit(status)


def _report(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr, flush=True)
