"""`arena team`."""

from typing import Annotated

import typer

from arena.cli.options import database_of
from arena.cli.output import (
    AnyFormat,
    Column,
    Format,
    TextFormat,
    TextOrJson,
    note,
    print_json,
    print_rows,
    say,
)
from arena.store import teams
from arena.submissions.names import check_name

team_command = typer.Typer(
    help="Manage teams and their upload tokens.", no_args_is_help=True, rich_markup_mode=None
)
Name = Annotated[str, typer.Argument(metavar="NAME")]

_TEAMS = (
    Column("team", "{team}", "left"),
    Column("token", lambda row: "issued" if row["has_token"] else "none", "left"),
    Column("nominee", "{nominee}", "left"),
    Column("bots", lambda row: ", ".join(row["bots"]), "left"),
)


@team_command.command()
def add(context: typer.Context, name: Name, style: TextOrJson = TextFormat.table) -> None:
    """Make a team, or take one without a token, and print its new token."""
    check_name(name, "team")
    with database_of(context).writing() as session:
        token = teams.issue_token(session, name)
    note(f"Give this token to team {name}. Only its hash is stored, so it is not shown again.")
    print_json({"team": name, "token": token}) if style == TextFormat.json else say(token)


@team_command.command()
def revoke(context: typer.Context, name: Name) -> None:
    """Make a team's token useless. Its bots stay."""
    database = database_of(context)
    with database.reading() as session:
        teams.find(session, name)
    with database.writing() as session:
        teams.revoke_token(session, name)
    say(f"Team {name} has no token now. `arena team add {name}` issues a new one.")


@team_command.command()
def nominate(
    context: typer.Context,
    name: Name,
    bot: Annotated[
        str | None, typer.Argument(metavar="[BOT]", help="By default its newest.")
    ] = None,
) -> None:
    """Choose the bot that plays for a team under --one-per-team."""
    database = database_of(context)
    with database.reading() as session:
        teams.find(session, name)
    with database.writing() as session:
        teams.nominate(session, teams.find(session, name), bot)
    say(f"Team {name} enters {bot or 'its newest bot'}.")


@team_command.command("list")
def list_teams(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List the teams and their bots."""
    with database_of(context).reading() as session:
        rows = [
            {
                "team": team.name,
                "has_token": bool(team.token_hash),
                "nominee": next(iter(teams.preference(session, team)), None),
                "bots": [bot.name for bot in teams.bots_of(session, team)],
            }
            for team in teams.all_teams(session)
        ]
    print_rows(rows, _TEAMS, style)
