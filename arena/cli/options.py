"""The arguments and options that several commands take."""

import json
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from sqlmodel import Session

from arena import game_code
from arena.cli.output import note
from arena.cli.parsing import RESULTS
from arena.errors import InputError
from arena.game_code import Code
from arena.store import game_changes, held_game, runs, seasons
from arena.store.database import Database
from arena.text import for_shell
from arena.times import as_text, parse_moment

Bots = Annotated[list[str], typer.Argument(metavar="BOT...", show_default=False)]
GameId = Annotated[int, typer.Argument(metavar="ID", help="As `arena games` lists it.")]
InTournament = Annotated[
    str | None, typer.Option("--tournament", metavar="NAME", help="Only this tournament's games.")
]
BotsPython = Annotated[
    str | None,
    typer.Option(envvar="ARENA_PYTHON", metavar="PATH", help="The interpreter for Python bots."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the effect, and store nothing.")]
RuleOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Change a rule, such as target=30. VALUE is JSON."),
]
InSeason = Annotated[
    str | None, typer.Option("--season", metavar="NAME", help="By default the current one.")
]
AllVersions = Annotated[
    bool, typer.Option("--all-versions", "--all", help="Every version, not only the latest.")
]


def database_of(context: typer.Context, game: str | None = None) -> Database:
    """`game` is that of an event's or a contest's file, and gives way to --game."""
    database = unchecked_database(context, game)
    if context.meta.get("game") or game:
        database.plugin()  # Even a command that does not need the game refuses the wrong one.
    return database


def database_to_play(
    context: typer.Context, game: str | None = None, dry_run: bool = False
) -> Database:
    """The same for a command that plays, and so takes up or refuses a change of the game."""
    game_changes.take_up(database := unchecked_database(context, game), dry_run)
    database.plugin()
    return database


def unchecked_database(context: typer.Context, game: str | None) -> Database:
    game = context.meta.get("game") or game
    database = Database(context.obj, note, _code_of(game, context.obj) if game else None)
    context.call_on_close(database.close)
    return database


def _code_of(game: str, results: Path) -> Code:
    try:
        return game_code.find(game)
    except InputError as error:
        with closing(Database(results, note)) as database, database.reading() as session:
            if any(version.files for version in held_game.versions(session)):
                raise InputError(
                    f"{error} These results hold a copy of their game: leave it unnamed to use "
                    "that, or write it out with `arena plugin export DIR`."
                ) from None
        raise


def arena_command(context: typer.Context, game: str | None = None) -> str:
    """How a command begins that is to use this `game`, or else these results."""
    if game:
        return for_shell("arena", "--game", game)
    return "arena" if context.obj == RESULTS else for_shell("arena", "--results", context.obj)


def token_for(context: typer.Context, server: str | None, token: str | None) -> str | None:
    """--token, or the one that `join` has kept, or else ARENA_TOKEN, which may be another's."""
    from arena.remote import membership

    source = context.get_parameter_source("token")
    if source and source.name == "COMMANDLINE":
        return token
    return membership.token_for(context.obj, server) or token


def scope_of(session: Session, tournament: str | None, season: str | None) -> int:
    if tournament is None:
        return seasons.current(session) if season is None else seasons.find(session, season)
    if season is not None:
        raise InputError("Give either --tournament or --season.")
    return runs.find(session, tournament).id


Headings = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=TITLE", help='Say what a column holds, as in name="Nom complet".'),
]


def parse_deadline(text: str) -> datetime:
    try:
        return parse_moment(text)
    except ValueError as error:
        raise InputError(f"The deadline {error}.") from None


def deadline_flag(text: str | None) -> dict[str, str]:
    """As a value of a contest's settings."""
    return {} if text is None else {"deadline": as_text(parse_deadline(text))}


def parse_rules(texts: list[str] | None) -> dict[str, Any]:
    return dict(map(_parse_rule, texts or ()))


def _parse_rule(text: str) -> tuple[str, Any]:
    key, _, value = text.partition("=")
    try:
        return key.strip(), json.loads(value if '"' in value else value.lower())
    except (ValueError, RecursionError):
        raise InputError(
            f"--rule {text[:80]} is not KEY=VALUE with the value in JSON. Write, say, "
            "--rule target=30 or --rule raven_wins_prey=true."
        ) from None
