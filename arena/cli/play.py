"""`arena play`."""

import sys

import typer

from arena.admission.entrants import resolve_all
from arena.authoring.person import Person
from arena.cli.options import Bots, database_to_play
from arena.cli.output import say
from arena.cli.playing import HostOptions, RunOptions
from arena.records import Slot
from arena.referee.runner import GameRunner
from arena.reports.narration import seat_names


def play_command(
    context: typer.Context, bots: Bots, run_options: RunOptions, host_options: HostOptions
) -> None:
    """Play an unrated game yourself against bots. You have no clock."""
    settings = run_options.settings(database := database_to_play(context))
    settings.rules.check_seats(len(bots) + 1, "You count as one of them.")
    entrants = resolve_all(database, bots)
    players = [entrant.guest for entrant in entrants]
    # The last seat is heard last, so no bot's clock runs while the person thinks.
    person = Person(settings.rules, [*seat_names(players), "Player"], sys.stdin, say)
    with host_options.machine(database).open(settings) as venue:
        seats = [venue.commands[entrant.hash] for entrant in venue.build(entrants)]
        GameRunner(venue.sandbox).play(settings.spec(Slot(1, 1, 1), players), [*seats, person])
