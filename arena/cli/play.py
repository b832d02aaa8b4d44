"""`arena play`."""

import sys

import typer

from arena.authoring.person import Person
from arena.cli import lineup
from arena.cli.options import (
    Bots,
    HostOptions,
    RunOptions,
    database_of,
)
from arena.cli.output import say
from arena.records import Player, Slot
from arena.referee.runner import GameRunner
from arena.reports.narration import seat_names


def play_command(
    context: typer.Context, bots: Bots, run_options: RunOptions, host_options: HostOptions
) -> None:
    """Play an unrated game yourself against bots. You have no clock."""
    settings = run_options.settings(database := database_of(context))
    settings.rules.check_seats(len(bots) + 1, "You count as one of them.")
    entrants = lineup.resolve_all(database, bots)
    players = [Player(0, entrant.name, 0, entrant.hash) for entrant in entrants]
    # The last seat is heard last, so no bot's clock runs while the person thinks.
    person = Person(settings.rules, [*seat_names(players), "Player"], sys.stdin, say)
    with host_options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, entrants, settings.limits)
        seats = [commands[entrant.hash] for entrant in entrants]
        GameRunner(sandbox).play(settings.spec(Slot(1, 1, 1), players), [*seats, person])
