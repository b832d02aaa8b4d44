"""`arena plugin`."""

from pathlib import Path
from typing import Annotated

import typer

from arena import game_code, plugins
from arena.admission.check import passed
from arena.authoring.kits import write_new
from arena.authoring.plugin_check import check_game
from arena.authoring.templates import Template, first_commands, write_game
from arena.cli.authoring import describe
from arena.cli.options import RuleOptions, database_of, parse_rules
from arena.cli.output import AnyFormat, Format, TextFormat, TextOrJson, print_json, print_rows, say
from arena.errors import ArenaError, InputError
from arena.public_files import in_brief, public_code
from arena.reports.columns import Column, Row, remark
from arena.rulesets import make_ruleset
from arena.store import game_changes, held_game, seasons
from arena.text import counted

plugin_command = typer.Typer(
    help="Write, check and list games.", no_args_is_help=True, rich_markup_mode=None
)

_GAMES = (
    Column("game", "{game}", "left"),
    Column("seats", lambda row: "–".join(map(str, dict.fromkeys(row["seats"])))),
    Column("from", "{object}", "left"),
    remark("note", "{note}"),
)


@plugin_command.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    template: Annotated[
        Template,
        typer.Option(help="A card game in one file, or a game on a map with fog and pictures."),
    ] = Template.cards,
) -> None:
    """Write a small, complete game to start from, with its rules page and a test."""
    name = write_game(folder, template)
    say(f"Wrote the game {name}. Read {folder / 'rules.md'}, edit {folder / 'game.py'}, then:\n")
    for command in first_commands(folder, name, template):
        say(f"  {command}")


@plugin_command.command()
def check(
    game: Annotated[str, typer.Argument(metavar="GAME", help="As for `arena --game`.")],
    games: Annotated[int, typer.Option(min=1, metavar="N", help="At most, within 10 s.")] = 200,
    rule: RuleOptions = None,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Play a game at random, and name what it breaks. The exit status is 1 if anything."""
    name, findings = check_game(game_code.find(game).plugin(), parse_rules(rule), games)
    ok = passed(findings)
    if style == TextFormat.json:
        print_json({"game": name, "ok": ok, "findings": [each.to_json() for each in findings]})
    else:
        say("\n".join(map(describe, findings)))
        say(f"\n{name} {'is ready' if ok else 'is not ready yet'}.")
    raise typer.Exit(0 if ok else 1)


@plugin_command.command()
def export(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    public: Annotated[
        bool, typer.Option("--public", help="Only what `arena join` hands out.")
    ] = False,
    season: Annotated[
        str | None, typer.Option(metavar="NAME", help="The code that played this season.")
    ] = None,
) -> None:
    """Write the game that is stored in the results, or else that of --game, into a new folder."""
    with database_of(context).reading() as session:
        code_id = held_game.newest_id(session)
        if code_id and season:
            code_id = game_changes.version_of(session, seasons.find(session, season)).id
        plugin = held_game.played_by(session, code_id)
        stored = held_game.stored_code(session, code_id).files if code_id else {}
    if not (files := stored or game_code.find(plugin.address).files):
        raise InputError(f"{plugin.game.name} is an installed game, so it has no files to write.")
    if public and plugin.copy:
        files = public_code(plugin).files
    write_new(folder, files)
    say(f"Wrote {counted(len(files), 'file')} of the game {plugin.game.name} to {folder}.")
    if public:
        say(f"Entrants get {in_brief(files)}.")


@plugin_command.command("list")
def list_games(style: AnyFormat = Format.table) -> None:
    """List the games that are installed."""
    print_rows([_row(*each) for each in sorted(plugins.installed().items())], _GAMES, style)


def _row(name: str, target: str) -> Row:
    try:
        seats = make_ruleset(plugins.Plugin(name)).seats()
    except ArenaError as error:
        return {"game": name, "seats": [], "object": target, "note": str(error)}
    return {"game": name, "seats": [seats[0], seats[-1]], "object": target, "note": ""}
