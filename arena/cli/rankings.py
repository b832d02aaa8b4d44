"""`arena leaderboard`, `arena standings` and `arena head-to-head`."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InTournament, database_of, scope_of
from arena.cli.output import AnyFormat, Column, Format, figure, note, print_rows, say, warn
from arena.errors import InputError
from arena.records import Player
from arena.reports import listings
from arena.reports.leaderboard import SETTLED_GAMES, latest_rated, leaderboard
from arena.reports.standings import standings
from arena.store import bots, runs
from arena.store.database import Database
from arena.text import chance
from arena.tournament import field


class Method(StrEnum):
    fitted = "fitted"
    classic = "classic"


_WHO = (
    Column("#", "{rank}"),
    Column("bot", "{bot}", "left"),
    Column("version", "{version}"),
    Column("team", "{team}", "left", optional=True),
)
_WINS = Column("wins", lambda row: figure(row["wins"]))
_ELO = Column("Elo", "{elo:.0f}")
_CERTAINTY = (
    Column("95% interval", "{elo_low:.0f} to {elo_high:.0f}"),
    Column("best?", lambda row: chance(row["chance_first"])),
)
_RECORD = (
    Column("games", "{games}"),
    _WINS,
    Column("faults", "{faults}"),
    Column("note", lambda row: "provisional" * row["provisional"], "left", optional=True),
)
_STANDING = (
    Column("score", "{score:.3f}"),
    Column("opponents", "{opponents:.3f}"),
    _WINS,
    Column("games", "{games}"),
    Column("byes", lambda row: str(row["byes"] or ""), optional=True),
    Column("faults", "{faults}"),
    Column("tie-break", "{decided_by}", "left", optional=True),
)
_MEETINGS = (
    Column("bot", "{bot}@{version}", "left"),
    Column("against", "{opponent}@{opponent_version}", "left"),
    Column("games", "{games}"),
    Column("ahead", "{wins}"),
    Column("level", "{draws}"),
    Column("behind", "{losses}"),
    Column("score", "{score:.3f}"),
)


def leaderboard_command(
    context: typer.Context,
    tournament: InTournament = None,
    method: Annotated[
        Method, typer.Option(help="Fit to all games at once, or update game by game.")
    ] = Method.fitted,
    all_versions: AllVersions = False,
    style: AnyFormat = Format.table,
) -> None:
    """Rank the bots by Elo. `best?` is the chance that a bot is truly the strongest."""
    fitted = method == Method.fitted
    with database_of(context).reading() as session:
        scope = scope_of(session, tournament)
        board = leaderboard(session, scope, "fitted" if fitted else "classic", all_versions)
    rows = board["rows"]
    print_rows(rows, (*_WHO, _ELO, *(_CERTAINTY if fitted else ()), *_RECORD), style, board)
    for warning in board["warnings"]:
        warn(warning)
    if not rows:
        note("No rated games yet. Try `arena match highest random random --games 50`.")
    elif style == Format.table and any(row["provisional"] for row in rows):
        say(f"\nA rating is provisional until it rests on {SETTLED_GAMES} different games.")


def standings_command(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="By default the newest.")
    ] = None,
    style: AnyFormat = Format.table,
) -> None:
    """Show a tournament's ranking: by mean score, then opponents' score, wins and a seeded lot."""
    print_standings(database_of(context), name, style)


def print_standings(database: Database, name: str | None, style: Format) -> None:
    with database.reading() as session:
        report = standings(database, session, runs.find(session, name))
    stage = [Column("stage", "{stage}")] if len(report["stages"]) > 1 else []
    if style == Format.table:
        games = f"{report['games']:,} of {report['planned_games']:,} games"
        say(f"{report['name']}: {report['schedule']}, {report['status']}, {games}\n")
    print_rows(report["rows"], (*_WHO, *stage, *_STANDING), style, report)
    if style == Format.table:
        say(
            "\nScore: the mean share of rivals beaten. Ties go by opponents' score, wins, then lot."
        )
        if report["disqualified"]:
            say(f"Disqualified: {', '.join(report['disqualified'])}")
        say(f"Seed: {report['seed'] or '(secret until the end)'}")
        say(f"SHA-256 of the seed: {report['seed_hash']}")


def head_to_head_command(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...")] = None,
    tournament: InTournament = None,
    style: AnyFormat = Format.table,
) -> None:
    """Show how often bots finished ahead of each other in rated games.

    With one BOT, its record against every rival; with several, among them; with none, among all.
    """
    database = database_of(context)
    with database.reading() as session:
        scope = scope_of(session, tournament)
        everyone = [each.player for each in latest_rated(session, scope)]
        rated = {player.name.lower(): player for player in everyone}

        def find(word: str) -> Player:
            if not os.path.exists(word):
                return rated.get(word.lower()) or bots.find(session, word).player
            entrant = field.resolve(database, session, word)
            for stored in bots.versions_of(session, entrant.name):
                if stored.player.hash == entrant.hash:
                    return stored.player
            raise InputError(
                f"{word} has not played as it is now. Try `arena match {word} random`."
            )

        chosen = list(dict.fromkeys(map(find, names or ()))) or everyone
        rows = listings.head_to_head(session, scope, chosen, chosen if chosen[1:] else everyone)
    print_rows(rows, _MEETINGS, style)
    if not rows:
        note("They have not met in a rated game.")
