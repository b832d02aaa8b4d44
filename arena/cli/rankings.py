"""`arena leaderboard` and `arena standings`."""

from collections.abc import Collection
from itertools import groupby
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InSeason, InTournament, database_of, scope_of
from arena.cli.output import AnyFormat, Format, note, print_rows, say, warn
from arena.ratings.methods import DEFAULT_METHOD, METHODS, MethodName
from arena.reports import seats, unsettled
from arena.reports.columns import (
    BEST,
    BY_SEAT,
    COULD_RANK,
    ELO_INTERVAL,
    LEADERBOARD,
    STAGE,
    games_so_far,
    of_standings,
    points_in,
)
from arena.reports.grades import grade_rows, ungraded
from arena.reports.leaderboard import ENOUGH_GAMES, leaderboard
from arena.reports.models import Standings
from arena.reports.opponents import with_advice
from arena.reports.standings import standings
from arena.reports.verdict import places_said
from arena.schedule import is_race
from arena.store import runs, seasons
from arena.store.database import Database
from arena.text import counted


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
    if board.seats_differ and board.seats and style == Format.table:
        say(f"\n{seats.said(board.seats)}")
    for warning in board.warnings:
        warn(with_advice(warning))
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
    """Show a tournament's ranking: by mean score, then opponents' score, wins and a seeded lot.

    In a game that is ranked by points, mean points come first.
    """
    print_standings(database_of(context), name, style, stage)


def print_standings(
    database: Database,
    name: str | None,
    style: Format,
    stage: int | None = None,
    warned: Collection[str] = (),
) -> None:
    with database.reading() as session:
        report = standings(database, session, run := runs.find(session, name), stage)
        whole = report.to_json()
        rows = (
            grade_rows(database, session, report, stage) if style == Format.csv else whole["rows"]
        )
        absent = ungraded(session, report) if style == Format.csv else []
        is_over = run.finished_at and report.stage == len(run.stages)
        is_open = is_over and run.stages[-1].get("settle") and report.open_places
        next_step = unsettled.advice(session, run) if is_open else None
    if style == Format.table:
        _print_for_people(report)
    else:
        if style != Format.json:  # These formats hold nothing but the table.
            note(_in_words(report))
        every = of_standings(points_in(report))
        columns = [each for each in every if each != STAGE or len(report.stages) > 1]
        print_rows(rows, columns, style, whole)
    if report.status == "interrupted" and style == Format.table:
        note(f"`arena resume {report.name}` plays the games that are left.")
    if next_step:
        note(next_step)
    if absent:
        note(f"Without a rank, and so without a line: {'; '.join(absent)}.")
    for warning in map(with_advice, report.warnings):
        if warning not in warned:
            warn(warning)


def _in_words(report: Standings) -> str:
    return f"{report.verdict.text}\n{places_said(report)}".strip()


def _print_for_people(report: Standings) -> None:
    say(_in_words(report))
    games = counted(report.games, "game")
    if not report.finished_at:
        games = f"{games_so_far(report.games, report.planned_games, report.stages)} games"
    say(f"\n{report.title}: {report.schedule}, {report.status}, {games}\n")
    every = of_standings(points := points_in(report))
    for number, rows in groupby(report.rows, lambda row: row.stage):
        is_out = number < report.stage
        if len(report.stages) > 1:
            say(f"Out after stage {number}, by their games in it" if is_out else f"Stage {number}")
        columns = [c for c in every if c != STAGE and not (is_out and c == COULD_RANK)]
        columns += [points.by_seat if points else BY_SEAT] if report.seats_differ else []
        print_rows([row.to_json() for row in rows], columns, Format.table)
        say()
    if report.seats_differ and report.seats:
        say(seats.said(report.seats))
    if points:
        say("Points: the mean of a game, by which bots rank. A forfeit gets the lowest possible.")
    ties = "score, opponents' score" if points else "opponents' score"
    say(f"Score: the mean share of rivals beaten. Ties go by {ties}, wins, then lot.")
    if any(map(is_race, report.stages)):
        say("In a race, a game counts only for the bots whose places were still open.")
    if any(each.get("same_deals") for each in report.stages):
        say("Each deal is played in every rotation of the seats.")
    for what in "references", "disqualified", "withdrawn":
        if names := getattr(report, what):
            say(f"{what.capitalize()}: {', '.join(names)}")
    for ruling in report.rulings:
        if ruling.kind != "disqualification" and not ruling.undone_at:
            reason = f" Reason: {ruling.reason}" if ruling.reason else ""
            say(f"Ruling {ruling.id}: {ruling.text}{reason}")
    say(f"Seed: {report.seed or '(secret until the end)'}")
    say(f"SHA-256 of the seed: {report.seed_hash}")
