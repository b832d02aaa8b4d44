"""`arena audit`."""

from typing import Annotated

import typer

from arena.audit.pacts import FEWEST_TABLES
from arena.audit.report import Audit, audit
from arena.cli.options import database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say
from arena.errors import InputError
from arena.store import runs
from arena.text import counted, listed


def audit_command(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="By default the newest tournament.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="The season's games, as when there is no tournament.")
    ] = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Look for copied sources, pacts between bots, and bots that decide the first places.

    What it finds is grounds for a look, never proof. It changes nothing.
    """
    if name and everything:
        raise InputError("Audit one tournament or --all games, not both.")
    with database_of(context).reading() as session:
        one = name is not None or (not everything and runs.tournaments(session))
        report = audit(session, runs.find(session, name) if one else None)
    if style == TextFormat.json:
        print_json(report.to_json())
    else:
        _print(report)


def _print(report: Audit) -> None:
    what = f"tournament {report.tournament}" if report.tournament else "the season's rated games"
    say(f"Audit of {what}: {counted(report.games, 'game')}. This is grounds for a look, not proof.")
    say("\nSimilar sources, apart from names, layout, comments, the kits and what most bots share")
    for pair in report.similar:
        say(f"  {listed(pair.bots)}: {pair.similarity:.0%} of the shorter is in the other.")
    say("  They may have a common source. Read them side by side." if report.similar else "  None.")
    say("\nPairs in which one does worse and the other better when they meet")
    for pact in report.pacts:
        say(
            f"  In {counted(pact.met, 'game')} together, {pact.helper} scored {pact.loss:.2f} less "
            f"than usual and {pact.gainer} {pact.gain:.2f} more. Two styles can do that by "
            f"accident: watch games {listed(map(str, pact.games))} with `arena replay`."
        )
    if not report.pairs_judged:
        say(f"  Nothing can be said: no pair has met at {FEWEST_TABLES} different tables.")
    elif not report.pacts:
        say(f"  None stands out among {counted(report.pairs_judged, 'pair')}.")
    say("\nBots without whose games the first three places would differ")
    for each in report.pivotal:
        say(f"  {each.bot}: {', '.join(each.leaders)} would be {', '.join(each.leaders_without)}.")
    if len(report.pivotal) > 3:
        say("  So many mean that the leaders are close. More games would decide them.")
    elif not report.pivotal:
        say("  None.")
