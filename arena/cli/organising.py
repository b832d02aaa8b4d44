"""`arena disqualify`, `arena verify` and `arena doctor`."""

import os
from itertools import islice
from typing import Annotated

import typer

from arena.cli.options import BotsPython, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say
from arena.cli.progress import progress
from arena.errors import HostError
from arena.reports.leaders import changes, leaders
from arena.store import bots, games, rating_tables
from arena.text import counted, one_line
from arena.tournament import field
from arena.tournament.verify import problems

_MOST_PROBLEMS = 1000


def disqualify_command(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    reason: Annotated[str, typer.Option(help="Kept with the bot, and not published.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Reinstate it.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the effect.")] = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a bot, in all its versions, out of later pairings, the standings and the ratings.

    Nothing is deleted, and its rivals keep their results against each other.
    """
    database = database_of(context)
    with database.reading() as session:
        word = field.resolve(database, session, bot).name if os.path.exists(bot) else bot
        name = bots.find(session, word).player.name
    with database.writing(keep=not dry_run) as session:
        before = leaders(database, session, name)
        if bots.set_disqualified(session, name, None if undo else one_line(reason)):
            rating_tables.rebuild(session)
        effects = changes(before, leaders(database, session, name))
    if style == TextFormat.json:
        print_json({"bot": name, "dry_run": dry_run, "leaders": [e.to_json() for e in effects]})
        return
    say("\n".join(map(str, effects)))
    if dry_run:
        say("Nothing was changed. Leave out --dry-run to do it.")
    elif undo:
        say(f"{name} is not disqualified, and its games count.")
    else:
        say(f"{name} is disqualified. `arena disqualify {name} --undo` reinstates it.")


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
        some = "At least " * (len(found) == _MOST_PROBLEMS) + counted(len(found), "difference")
        say(f"\n{some}. If only ratings differ, `arena verify --rebuild` mends them.")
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
                say("\n" * bool(area) + (area := finding.area).capitalize())
            status = "ok" if finding.ok else "FAILED" if finding.required else "missing"
            say(f"  {status:8}{finding.name}: {finding.detail}")
    ok = all(finding.ok for finding in findings if finding.required)
    if style == TextFormat.json:
        print_json({"ok": ok, "findings": [finding._asdict() for finding in findings]})
    else:
        say(f"\nThis machine {'can' if ok else 'cannot'} confine bots.")
    raise typer.Exit(0 if ok else 1)
