"""`arena leaderboard` and `arena standings`."""

from collections.abc import Collection
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InSeason, InTournament, database_of, scope_of
from arena.cli.output import AnyFormat, Format, note, print_rows, say, warn
from arena.ratings.methods import DEFAULT_METHOD, METHODS, MethodName
from arena.reports.columns import BEST, ELO_INTERVAL, LEADERBOARD, STAGE, STANDINGS
from arena.reports.grades import grade_rows, ungraded
from arena.reports.leaderboard import ENOUGH_GAMES, leaderboard
from arena.reports.standings import standings, verdict
from arena.store import runs, seasons
from arena.store.database import Database


def leaderboard_command(
    context: typer.Context,
    tournament: InTournament = None,
    season: InSeason = None,
    method: Annotated[
        MethodName,
        typer.Option(help="; ".join(f"{m.name}: {m.summary}" for m in METHODS.values()) + "."),
    ] = MethodName[DEFAULT_METHOD],
    all_versions: AllVersions = False,
    style: AnyFormat = Format.table,
) -> None:
    """Rank the bots by Elo. `best?` is the chance that a bot is truly the strongest."""
    with database_of(context).reading() as session:
        scope, names = scope_of(session, tournament, season), seasons.names(session)
        board = leaderboard(session, scope, method.value, all_versions)
    if scope in names and (others := [name for key, name in names.items() if key != scope]):
        note(f"Season {names[scope]}. --season shows another: {', '.join(others)}.")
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
