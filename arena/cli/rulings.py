"""`arena disqualify`, `arena withdraw`, `arena rulings` and `arena undo`."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import typer
from sqlmodel import Session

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
from arena.errors import InputError
from arena.reports.leaders import changes, leaders
from arena.reports.rulings import ruling_row, ruling_rows
from arena.store import bots, rulings, runs
from arena.store.database import Database
from arena.store.schema import Ruling, Run
from arena.text import one_line
from arena.tournament import field

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is published with the ruling.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the effect.")]
_Bot = Annotated[str, typer.Argument(metavar="BOT")]

_LONGEST_REASON = 500
_RULINGS = (
    Column("#", "{id}"),
    Column("made", "{made_at}", "left"),
    Column("ruling", "{text}", "left"),
    Column("reason", "{reason}", "left"),
    Column(
        "undone",
        lambda row: f"{row['undone_at'] or ''} {row['undone_for'] or ''}".strip(),
        "left",
        optional=True,
    ),
)


def checked_reason(text: str) -> str:
    if not 0 < len(reason := one_line(text)) <= _LONGEST_REASON:
        raise InputError(
            f"A ruling needs a reason of at most {_LONGEST_REASON} characters, which is "
            'published. Give it as --reason "...".'
        )
    return reason


@dataclass
class Decision:
    """Something that the organiser is about to rule."""

    database: Database
    touched: Sequence[Run]
    """The tournaments whose leaders it may change."""
    apply: Callable[[Session], Ruling | None]
    notes: Callable[[Session], list[str]] = lambda _: []

    def carry_out(self, style: TextFormat, dry_run: bool, **fields: Any) -> None:
        """Its effect is shown first. At a terminal, the organiser is then asked."""
        as_text = style == TextFormat.table
        asks = as_text and not dry_run and sys.stdin.isatty() and sys.stdout.isatty()
        report = self.weigh(keep=not (dry_run or asks), show=as_text)
        if asks:
            typer.confirm("Make this ruling?", abort=True)
            report = self.weigh(keep=True, show=False)
        if not as_text:
            print_json(
                fields | {"dry_run": dry_run} | report | ({"ruling": None} if dry_run else {})
            )
        elif dry_run:
            say("Nothing was changed.")
        elif (ruling := report["ruling"]) and not ruling["undone_at"]:
            say(f"Ruling {ruling['id']}: {ruling['text']} To undo it: arena undo {ruling['id']}")
        elif ruling:
            say(f"Ruling {ruling['id']} is undone.")

    def weigh(self, keep: bool, show: bool) -> dict[str, Any]:
        with self.database.writing(keep) as session:
            before = leaders(self.database, session, self.touched)
            ruling = self.apply(session)
            effects = changes(before, leaders(self.database, session, self.touched))
            notes = self.notes(session)
            if show:
                say("\n".join([*map(str, effects), *notes]))
            return {
                "leaders": [each.to_json() for each in effects],
                "notes": notes,
                "ruling": ruling and ruling_row(session, ruling).to_json(),
            }


def _find(database: Database, session: Session, word: str) -> str:
    name = field.resolve(database, session, word).name if os.path.exists(word) else word
    return bots.find(session, name).player.name


def disqualify_command(
    context: typer.Context,
    bot: _Bot,
    reason: Annotated[str, typer.Option(help="Kept with the bot, and not published.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Reinstate it.")] = False,
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a bot, in all its versions, out of later pairings, the standings and the ratings.

    Nothing is deleted, and its rivals keep their results against each other.
    """
    database = database_of(context)
    with database.reading() as session:
        name = _find(database, session, bot)
        touched = runs.entered_by(session, name)

    def apply(session: Session) -> None:
        if undo:
            rulings.reinstate(session, name)
        else:
            rulings.disqualify(session, name, one_line(reason))

    report = Decision(database, touched, apply).weigh(not dry_run, style == TextFormat.table)
    if style == TextFormat.json:
        print_json({"bot": name, "dry_run": dry_run, "leaders": report["leaders"]})
    elif dry_run:
        say("Nothing was changed. Leave out --dry-run to do it.")
    elif undo:
        say(f"{name} is not disqualified, and its games count.")
    else:
        say(f"{name} is disqualified. `arena disqualify {name} --undo` reinstates it.")


def withdraw_command(
    context: typer.Context,
    bot: _Bot,
    reason: Reason = "",
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only from this one, even a finished one.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Undo its latest withdrawal.")] = False,
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Let a bot leave without blame: unfinished tournaments, and all games to come.

    It loses its rank there, but keeps its rating, and its games still count for its rivals.
    """
    database, reason = database_of(context), checked_reason(reason)
    with database.reading() as session:
        name = _find(database, session, bot)
        run = None if tournament is None else runs.find(session, tournament)
        touched, standing = (
            runs.entered_by(session, name),
            rulings.in_force(session, "withdrawal", name),
        )
    if undo:
        if standing is None:
            raise InputError(f"{name} has not withdrawn. `arena rulings` lists the rulings.")
        undo_command(context, standing.id, reason, dry_run, style)
        return
    kept = [
        f"It keeps its rank in {each.name}, which has finished. To change that, add --tournament."
        for each in touched
        if each.finished_at and not run
    ]
    decision = Decision(
        database, touched, lambda s: rulings.withdraw(s, name, run, reason), lambda _: kept
    )
    decision.carry_out(style, dry_run, bot=name)


def undo_command(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="N", help="As `arena rulings` lists it.")],
    reason: Reason = "",
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a ruling back. It stays on the list, marked as undone."""
    database = database_of(context)
    with database.reading() as session:
        wanted = rulings.get(session, number)
        touched = [
            r for r in runs.tournaments(session) if wanted in rulings.every_ruling(session, r)
        ]
    reason = checked_reason(reason)

    def apply(session: Session) -> Ruling:
        if wanted.facts.get("versions") and runs.status(database, touched[0]) == "running":
            raise InputError(f"{touched[0].name} is being played. Wait for it, or stop it.")
        rulings.undo(session, ruling := rulings.get(session, number), reason)
        return ruling

    Decision(database, touched, apply).carry_out(style, dry_run)


def rulings_command(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List every ruling, the oldest first, as the public sees them."""
    with database_of(context).reading() as session:
        rows = [each.to_json() for each in ruling_rows(session)]
    print_rows(rows, _RULINGS, style)
    if not rows:
        note("There has been no ruling.")
