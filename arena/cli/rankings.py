"""`arena leaderboard`, `arena standings` and `arena head-to-head`."""

import os
from collections.abc import Collection
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InTournament, database_of, scope_of
from arena.cli.output import AnyFormat, Format, note, print_rows, say, warn
from arena.errors import InputError
from arena.ratings.methods import DEFAULT_METHOD, METHODS, MethodName
from arena.records import Player
from arena.reports import listings
from arena.reports.columns import BEST, ELO_INTERVAL, LEADERBOARD, MEETINGS, STAGE, STANDINGS
from arena.reports.grades import grade_rows, ungraded
from arena.reports.leaderboard import ENOUGH_GAMES, latest_rated, leaderboard
from arena.reports.standings import standings, verdict
from arena.store import bots, runs
from arena.store.database import Database


def leaderboard_command(
    context: typer.Context,
    tournament: InTournament = None,
    method: Annotated[
        MethodName,
        typer.Option(help="; ".join(f"{m.name}: {m.summary}" for m in METHODS.values()) + "."),
    ] = MethodName[DEFAULT_METHOD],
    all_versions: AllVersions = False,
    style: AnyFormat = Format.table,
) -> None:
    """Rank the bots by Elo. `best?` is the chance that a bot is truly the strongest."""
    with database_of(context).reading() as session:
        board = leaderboard(session, scope_of(session, tournament), method.value, all_versions)
    whole = board.to_json()
    unknown = (BEST, ELO_INTERVAL) if any(row.elo_low is None for row in board.rows) else ()
    print_rows(whole["rows"], [each for each in LEADERBOARD if each not in unknown], style, whole)
    for warning in board.warnings:
        warn(warning)
    if not board.rows:
        note("No rated games yet. Try `arena match highest random random --games 50`.")
    elif style == Format.table and any(row.provisional for row in board.rows):
        say(
            f"\nA rating is provisional until it rests on {ENOUGH_GAMES} different games. One with "
            "far fewer games than the rest is listed last."
        )


def standings_command(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="By default the newest.")
    ] = None,
    stage: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this stage, with all its bots.")
    ] = None,
    style: AnyFormat = Format.table,
) -> None:
    """Show a tournament's ranking: by mean score, then opponents' score, wins and a seeded lot."""
    print_standings(database_of(context), name, style, stage)


def print_standings(
    database: Database,
    name: str | None,
    style: Format,
    stage: int | None = None,
    warned: Collection[str] = (),
) -> None:
    with database.reading() as session:
        report = standings(database, session, runs.find(session, name), stage)
        whole = report.to_json()
        rows = (
            grade_rows(database, session, report, stage) if style == Format.csv else whole["rows"]
        )
        absent = ungraded(session, report) if style == Format.csv else []
    columns = [each for each in STANDINGS if each != STAGE or len(report.stages) > 1]
    if style == Format.table:
        games = f"{report.games:,} of {report.planned_games:,} games"
        say(f"{report.title}: {report.schedule}, {report.status}, {games}\n")
    print_rows(rows, columns, style, whole)
    if style == Format.table:
        say(f"\n{verdict(report)}")
        say("Score: the mean share of rivals beaten. Ties go by opponents' score, wins, then lot.")
        for what in "references", "disqualified", "withdrawn":
            if whole[what]:
                say(f"{what.capitalize()}: {', '.join(whole[what])}")
        for ruling in report.rulings:
            if ruling.kind != "disqualification" and not ruling.undone_at:
                say(f"Ruling {ruling.id}: {ruling.text} Reason: {ruling.reason}")
        say(f"Seed: {report.seed or '(secret until the end)'}")
        say(f"SHA-256 of the seed: {report.seed_hash}")
    if report.status == "interrupted" and style == Format.table:
        note(f"`arena resume {report.name}` plays the games that are left.")
    if absent:
        note(f"Without a rank, and so without a line: {'; '.join(absent)}.")
    for warning in report.warnings:
        if warning not in warned:
            warn(warning)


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
            from arena.admission.entrants import stored_as  # It loads the sandbox.

            if version := stored_as(database, session, word):
                return version.player
            raise InputError(
                f"{word} has not played as it is now. Try `arena match {word} random`."
            )

        chosen = list(dict.fromkeys(map(find, names or ()))) or everyone
        rows = listings.head_to_head(session, scope, chosen, chosen if chosen[1:] else everyone)
    print_rows([row.to_json() for row in rows], MEETINGS, style)
    if not rows:
        note("They have not met in a rated game.")
