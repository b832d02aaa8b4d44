"""`arena play`."""

import sys

import typer

from arena.admission.entrants import resolve_all
from arena.authoring.person import play_with_person
from arena.cli.options import Bots, database_to_play
from arena.cli.output import say
from arena.cli.playing import HostOptions, RunOptions
from arena.records import Slot
from arena.referee.guarded import GuardedRunner


def play_command(
    context: typer.Context, bots: Bots, run_options: RunOptions, host_options: HostOptions
) -> None:
    """Play an unrated game yourself against bots. You have no clock."""
    settings = run_options.settings(database := database_to_play(context))
    settings.rules.check_seats(len(bots) + 1, "You count as one of them.")
    entrants = resolve_all(database, bots)
    spec = settings.spec(Slot(1, 1, 1), [entrant.guest for entrant in entrants])
    with host_options.machine(database).open(settings) as venue:
        seats = [venue.commands[entrant.hash] for entrant in venue.build(entrants)]
        with GuardedRunner(venue.sandbox) as runner:
            runner.call(settings.rules, play_with_person, spec, seats, read=_read, say=say)


def _read() -> str:
    print("> ", end="", flush=True)
    return sys.stdin.readline()
