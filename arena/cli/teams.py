"""`arena team`."""

import io
from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from arena.appeals.proposals import to_remove, to_set_deadline
from arena.classroom.enrolling import enrol
from arena.classroom.headings import parse_titles
from arena.classroom.roster import read_roster
from arena.cli.options import DryRun, Headings, database_of, parse_deadline
from arena.cli.output import (
    AnyFormat,
    Format,
    TextFormat,
    TextOrJson,
    note,
    print_csv,
    print_json,
    print_rows,
    say,
    warn,
    write_private,
)
from arena.cli.rulings import Reason, carry_out
from arena.errors import InputError
from arena.reports.columns import Column, remark
from arena.reports.listings import team_rows
from arena.store import teams, uploads
from arena.store.eligibility import Eligibility
from arena.submissions.names import check_title
from arena.text import counted

team_command = typer.Typer(
    help="Manage teams, their tokens and deadlines.", no_args_is_help=True, rich_markup_mode=None
)
Name = Annotated[str, typer.Argument(metavar="NAME")]

_TEAMS = (
    Column("team", "{team}", "left"),
    remark("name", lambda row: "" if row["title"] == row["team"] else row["title"]),
    Column("token", lambda row: "issued" if row["has_token"] else "none", "left"),
    Column("nominee", "{nominee}", "left"),
    Column("bots", lambda row: ", ".join(row["bots"]), "left"),
    remark("deadline", "{deadline}"),
    Column("pseudonym", "{pseudonym}", "left"),
)


@team_command.command()
def add(context: typer.Context, name: Name, style: TextOrJson = TextFormat.table) -> None:
    """Make a team, or take one without a token, and print its new token."""
    check_title(name, "team")
    with database_of(context).writing() as session:
        if why := Eligibility(session).against_team(name):
            raise InputError(why)
        token, name = teams.issue_token(session, name), teams.find(session, name).name
    note(f"Give this token to team {name}. Only its hash is stored, so it is not shown again.")
    print_json({"team": name, "token": token}) if style == TextFormat.json else say(token)


@team_command.command("import")
def import_teams(
    context: typer.Context,
    roster: Annotated[Path, typer.Argument(metavar="FILE", help="A roster, as CSV or xlsx.")],
    out: Annotated[
        Path, typer.Option("--out", "--output", metavar="FILE", help="Where to write the tokens.")
    ] = Path("tokens.csv"),
    heading: Headings = None,
) -> None:
    """Enrol a roster, and write a token for each team without one into a file for a mail merge."""
    listed = read_roster(roster, parse_titles(heading or ()))
    with database_of(context).writing() as session:
        (enrolled, warnings), is_removed = enrol(session, listed), Eligibility(session).is_removed
        tokens = {
            team.id: teams.new_token(team)
            for _, team in enrolled
            if not (team.token_hash or is_removed(team))
        }
        rows = [
            {"id": person.key, "name": person.name, "address": person.address, "team": team.name}
            | {"team_title": team.title, "token": tokens[team.id], "pseudonym": team.pseudonym}
            for person, team in enrolled
            if team.id in tokens
        ]
        if rows:  # Before the commit, so that no token is issued that nobody has.
            print_csv(rows, text := io.StringIO())
            write_private(out, text.getvalue().encode("utf-8-sig"))  # As Excel needs.
    for warning in warnings:
        warn(warning)
    if others := [person.name or person.key for person, team in enrolled if team.id not in tokens]:
        why = "got no token, as the team has one already or is removed"
        note(fill(f"{counted(len(others), 'line')} of the roster {why}: {'; '.join(others)}.", 100))
    where = f". Send each team its own from {out}, then delete that file" if rows else ""
    say(
        f"Read {counted(len(enrolled), 'line')}, and issued {counted(len(tokens), 'token')}{where}."
    )


@team_command.command()
def revoke(
    context: typer.Context,
    name: Name,
    drop: Annotated[bool, typer.Option("--drop", help="Also drop its queued uploads.")] = False,
) -> None:
    """Make a team's token useless. Its bots stay."""
    database = database_of(context)
    with database.reading() as session:
        name = teams.find(session, name).name
    with database.writing() as session:
        teams.revoke_token(session, name)
        queued = [each for each in uploads.waiting(session) if each.team == name]
        for each in queued if drop else ():
            uploads.drop(session, each.id)
    say(f"Team {name} has no token now. `arena team add {name}` issues a new one.")
    fate = "Dropped" if drop else "Still queued"
    for each in queued:
        say(f"{fate}: upload {each.id}, {each.filename}, of {each.received_at}.")
    if queued and not drop:
        say(f"What is queued will be judged, unless you run `arena team revoke {name} --drop`.")


@team_command.command()
def remove(
    context: typer.Context,
    name: Name,
    reason: Reason = "",
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a team and its bots out of the contest, and their names off every page.

    Its token ends, and its games stay under a placeholder. `arena undo` brings it back.
    """
    carry_out(to_remove(database_of(context), name), reason, style, dry_run, needs_reason=False)


@team_command.command()
def deadline(
    context: typer.Context,
    name: Name,
    time: Annotated[str, typer.Argument(metavar="TIME", help="Such as 2030-05-17T18:00+02:00.")],
    reason: Reason = "",
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Give a team its own deadline, for uploads and for what `arena import` calls late."""
    moment = parse_deadline(time)
    carry_out(to_set_deadline(database_of(context), name, moment), reason, style, dry_run)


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
        teams.nominate(session, team := teams.find(session, name), bot)
        objection = Eligibility(session).against_nominee(team)
    say(objection or f"Team {name} enters {bot or 'its newest bot'}.")


@team_command.command("list")
def list_teams(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List the teams and their bots."""
    with database_of(context).reading() as session:
        print_rows(team_rows(session), _TEAMS, style)
