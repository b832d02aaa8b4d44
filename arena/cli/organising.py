"""`arena rename`, `arena backup`, `arena verify` and `arena doctor`."""

import os
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import BotsPython, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say
from arena.cli.progress import progress
from arena.errors import HostError, InputError
from arena.store import bots, contest, game_changes, games, rating_tables, runs, teams
from arena.submissions.names import check_name, check_title, is_name
from arena.text import counted
from arena.tournament.verify import problems

_MOST_PROBLEMS = 1000


def rename_command(
    context: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    team: Annotated[bool, typer.Option("--team", help="OLD is a team.")] = False,
    tournament: Annotated[bool, typer.Option("--tournament", help="OLD is a tournament.")] = False,
    season: Annotated[bool, typer.Option("--season", help="OLD is a season.")] = False,
    display: Annotated[
        bool,
        typer.Option("--display", help="NEW is a display name, though it could be a short one."),
    ] = False,
) -> None:
    """Rename a bot, which keeps its versions and games; or a season, a team or a tournament.

    For the last two, a NEW that cannot be a short name becomes the display name.
    """
    if team + tournament + season > 1:
        raise InputError("Give only one of --team, --tournament and --season.")
    if display and not (team or tournament):
        raise InputError("Give either --team or --tournament. A bot has only a short name.")
    if season:
        with database_of(context).writing() as session:
            contest.rename_season(session, old, check_title(new, "season"))
        say(f"{old} is now called {new}. If the contest's file names it, change it there too.")
        return
    check_title(new, "team or tournament") if team or tournament else check_name(new)
    name, title = (new, None) if is_name(new) and not display else (None, new)
    with database_of(context).writing() as session:
        if team:
            teams.rename(
                session, teams.find(session, old), name, title and check_title(title, "team")
            )
        elif tournament:
            runs.rename(
                session, runs.find(session, old), name, title and check_title(title, "tournament")
            )
        else:
            bots.rename(session, old, new)
    say(f"{old} is now {'called' if name else 'shown as'} {new}.")


def backup_command(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="It must not exist yet.")],
) -> None:
    """Copy all results, sources and people into one file, even while games are played."""
    if os.path.lexists(file):
        raise InputError(f"{file} exists. Name a new file, so that nothing is overwritten.")
    game_changes.keep_pages(database := database_of(context))
    database.back_up(file.absolute())
    say(f"Wrote {file}. To use it, copy it into an empty results folder as arena.db.")


def verify_command(
    context: typer.Context,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="First rebuild the stored ratings from the games.")
    ] = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Replay every stored game through the engine, recompute the ratings, and name what differs.

    The exit status is 1 if anything does.
    """
    database = database_of(context)
    if database.is_blank():
        raise HostError(
            f"{database.path} is empty. If it once held results, restore a backup; if not, there "
            "is nothing to verify."
        )
    if not database.path.exists() and (copy := max(database.folder.glob("*.db"), default=None)):
        raise HostError(
            f"There is no {database.path}. If {copy.name} is a backup, give it that name."
        )
    if rebuild and database.path.exists():
        with database.writing() as session:
            rating_tables.rebuild(session)
    with database.reading() as session:
        total = games.count(session)
        with progress("Verifying", total) as advance:
            found = list(islice(problems(session, lambda: advance(1)), _MOST_PROBLEMS))
    if style == TextFormat.json:
        print_json({"ok": not found, "games": total, "problems": found})
    elif found:
        say("\n".join(found))
        some = ("At least " if len(found) == _MOST_PROBLEMS else "") + counted(
            len(found), "difference"
        )
        say(f"\n{some}. If only ratings differ, `arena verify --rebuild` fixes them.")
    elif not database.path.exists():
        say(f"There are no results in {database.folder}, so nothing was verified.")
    else:
        say(f"Replayed {counted(total, 'game')}. Results, ratings and sources all agree.")
    raise typer.Exit(1 if found else 0)


def doctor_command(
    context: typer.Context,
    python: BotsPython = None,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Try each protection and each language for real, and say how to get what is missing.

    The exit status is 1 if a protection does not hold. A missing language is no failure.
    """
    from arena.doctor import examine

    findings, area = [], None
    for finding in examine(python, context.obj):
        findings.append(finding)
        if style == TextFormat.table:
            if finding.area != area:
                say(("\n" if area else "") + (area := finding.area).capitalize())
            status = "ok" if finding.ok else "FAILED" if finding.required else "missing"
            say(f"  {status:8}{finding.name}: {finding.detail}")
    ok = all(finding.ok for finding in findings if finding.required)
    if style == TextFormat.json:
        print_json({"ok": ok, "findings": [finding._asdict() for finding in findings]})
    else:
        say(f"\nThis machine {'can' if ok else 'cannot'} confine bots.")
    raise typer.Exit(0 if ok else 1)
