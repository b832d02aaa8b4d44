"""`arena disqualify`, `arena withdraw` and `arena undo`."""

import sys
from typing import Annotated, Any

import typer

from arena.appeals import proposals
from arena.appeals.proposals import Effect, Proposal, checked_reason
from arena.cli.options import DryRun, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is published with the ruling.")]
_Bot = Annotated[str, typer.Argument(metavar="BOT")]


def carry_out(
    proposal: Proposal,
    reason: str,
    style: TextFormat,
    dry_run: bool,
    needs_reason: bool = True,
    **fields: Any,
) -> None:
    """Its effect is shown first. At a terminal, the organiser is then asked."""
    reason = checked_reason(reason, needed=needs_reason and not dry_run)
    asks = style == TextFormat.table and not dry_run and sys.stdin.isatty() and sys.stdout.isatty()
    effect = proposal.weigh(reason, keep=not (dry_run or asks))
    if style == TextFormat.json:
        print_json(fields | effect.to_json(dry_run))
        return
    _show(effect, dry_run)
    if asks and (ruling := effect.ruling):
        verb = f"Undo ruling {ruling.id}" if ruling.undone_at else "Make this ruling"
        typer.confirm(f"{ruling.text} {verb}?", abort=True)
        effect = proposal.weigh(reason, keep=True)
    if dry_run or not (ruling := effect.ruling):
        say("Nothing was changed.")
    elif ruling.undone_at:
        say(f"Ruling {ruling.id} is undone.")
    else:
        say(f"Ruling {ruling.id}: {ruling.text} To undo it: arena undo {ruling.id}")


def _show(effect: Effect, dry_run: bool) -> None:
    say("\n".join([*map(str, effect.leaders), *effect.notes]))
    if dry_run and (ruling := effect.ruling):
        what = f"This would undo ruling {ruling.id}" if ruling.undone_at else "The ruling would be"
        say(f"{what}: {ruling.text}")


def disqualify_command(
    context: typer.Context,
    bot: _Bot,
    reason: Annotated[str, typer.Option(help="Kept with the ruling, and not published.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Reinstate it.")] = False,
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a bot, in all its versions, out of later pairings, the standings and the ratings.

    Nothing is deleted, and its rivals keep their results against each other.
    """
    found = proposals.find_bot(database := database_of(context), bot)
    if undo:
        proposal = proposals.to_reinstate(database, found)
    else:
        proposal = proposals.to_disqualify(database, found, reason)
    effect, name = proposal.weigh("", keep=not dry_run), found.player.name
    if style == TextFormat.json:
        print_json({"bot": name} | effect.to_json(dry_run))
        return
    _show(effect, dry_run)
    if dry_run:
        say("Nothing was changed. Leave out --dry-run to do it.")
    elif undo or not (made := effect.ruling):
        say(f"{name} is not disqualified, and its games count.")
    else:
        say(f"Ruling {made.id}: {made.text} `arena disqualify {name} --undo` reinstates it.")


def withdraw_command(
    context: typer.Context,
    bot: _Bot,
    reason: Reason = "",
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only from this one, even a finished one.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Undo that withdrawal.")] = False,
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Let a bot leave without blame: unfinished tournaments, and all games to come.

    It loses its rank there, but keeps its rating, and its games still count for its rivals.
    """
    found = proposals.find_bot(database := database_of(context), bot)
    proposal = proposals.to_withdraw(database, found, tournament, undo)
    carry_out(proposal, reason, style, dry_run, bot=found.player.name)


def undo_command(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="N", help="As `arena rulings` lists it.")],
    reason: Reason = "",
    dry_run: DryRun = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Take a ruling back. It stays on the list, marked as undone."""
    carry_out(proposals.to_undo(database_of(context), number), reason, style, dry_run)
