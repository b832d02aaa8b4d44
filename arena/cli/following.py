"""Make a command follow the stored contest, and say where its flags do not."""

from collections.abc import Collection
from typing import Annotated

import typer

from arena.cli.output import note, warn
from arena.contest.differences import dropped, overrides
from arena.contest.settings import ContestSettings, Values
from arena.store import contest, seasons
from arena.store.database import Database
from arena.store.held_game import plugin_of
from arena.text import listed

Pseudonyms = Annotated[
    bool | None,
    typer.Option(
        "--pseudonyms/--no-pseudonyms",
        help="Hide the names of teams, bots and authors.  [default: as the contest says, or no]",
        show_default=False,
    ),
]
GUARDS = ("deadline", "pseudonyms")
TERMS = ("rules", "limits", "table_size")


def follow(
    database: Database,
    flags: Values,
    watched: Collection[str] = (),
    rated: bool = False,
    in_event: Collection[str] = (),
) -> ContestSettings:
    """The settings for this run. `rated` is for a command whose games should count for Elo.

    It warns if the last server had `watched` settings that these lack. A stored contest has the
    last word, unless it leaves entries open or names in view where that server did not.
    """
    with database.reading() as session:
        plugin, stored = plugin_of(session), contest.stored(session)
        settings = contest.in_force(session, flags)
        rules, limits = settings.ruleset(plugin), settings.all_limits()
        counts = seasons.counting(session, rules, limits) is not None
        last = contest.last_server(session)
    remedy = "store the contest so that every command follows it: `arena contest new FILE`"
    if stored:
        watched = [key for key in GUARDS if key in watched and not getattr(settings, key)]
        remedy = "set that in the contest's file and apply it"
    if lost := dropped(last, flags, settings.filled(plugin), watched):
        warn(
            f"The last server ran with {listed(lost)}, and this command does not. Give the same "
            f"again, or {remedy}."
        )
    if stored is None:
        return settings
    for override in overrides(stored, flags, in_event):
        note(f"For this run, {override}.")
    if rated and not counts:
        note(
            f"Games under other rules or limits do not count in the Elo of season {stored.season}."
        )
    return settings
