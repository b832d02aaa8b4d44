"""`arena match`."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import Bots, database_of
from arena.cli.output import AnyFormat, Format, note, print_rows, say
from arena.cli.playing import RunOptions, WorkerOptions
from arena.cli.replay import fault_report, log_report
from arena.records import GameRecord
from arena.reports.columns import Column, Row
from arena.reports.match import SeatRecord
from arena.schedule.stage import MOST_GAMES
from arena.store.games import stream
from arena.store.repeats import count_repeats
from arena.text import counted, figure
from arena.tournament.match import play_match

_WHO = (Column("seat", "{seat}"), Column("bot", "{bot}@{version}", "left"))
_USAGE = (
    Column("CPU ms", "{cpu_ms:.0f}"),
    Column("slowest ms", "{slowest_ms}"),
    Column("peak MB", "{peak_mb:.0f}"),
)
_ONE_GAME = (Column("place", "{place:.0f}"), *_WHO, Column("points", "{points:g}"), *_USAGE)
_MANY_GAMES = (
    *_WHO,
    Column("wins", lambda row: f"{figure(row['wins'])} ({row['wins'] / row['games']:.0%})"),
    Column("95%", "{win_rate_low:.0%} to {win_rate_high:.0%}"),
    Column("score", "{score:.3f}"),
    Column("95%", "{score_low:.2f} to {score_high:.2f}"),
    Column("points", "{points:.1f}"),
    Column("forfeits", "{faults}"),
    *_USAGE,
)


def match_command(
    context: typer.Context,
    bots: Bots,
    run_options: RunOptions,
    worker_options: WorkerOptions,
    games: Annotated[int, typer.Option(min=1, max=MOST_GAMES, metavar="N", help="How many.")] = 1,
    unrated: Annotated[bool, typer.Option("--unrated", help="Leave the ratings alone.")] = False,
    logs: Annotated[bool, typer.Option("--logs", help="Show what the bots printed.")] = False,
    transcript: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save every line sent and received.")
    ] = None,
    style: AnyFormat = Format.table,
) -> None:
    """Play games at one table, with the bots seated in the order given. A bot may sit twice."""
    settings = run_options.settings(database := database_of(context), rated=not unrated)
    run = play_match(
        worker_options.machine(database), settings, bots, games, not unrated, transcript
    )
    with database.reading() as session:
        records = stream(session, run.id, True, trace=logs or style == Format.json)
        if style == Format.json:
            _print_records(records, logs)
        else:
            _summarise(records, count_repeats(session, run.id), logs, style)


def _print_records(records: Iterable[GameRecord], logs: bool) -> None:
    faults: dict[int, str] = {}
    for number, record in enumerate(records):
        print("," if number else "[", json.dumps(record.to_json(logs)), sep="")
        _keep_first_faults(record, faults)
    print("]")
    for report in faults.values():
        note(report)


def _keep_first_faults(record: GameRecord, faults: dict[int, str]) -> None:
    for number, seat in enumerate(record.outcome.seats):
        if seat.fault and number not in faults:
            faults[number] = fault_report(record, number)


def _summarise(records: Iterable[GameRecord], repeats: int, logs: bool, style: Format) -> None:
    tell = say if style == Format.table else note
    seats: defaultdict[int, SeatRecord] = defaultdict(SeatRecord)
    faults: dict[int, str] = {}
    first = games = 0
    for record in records:
        first, games, players = first or record.id, games + 1, record.players
        for number in range(len(players)):
            seats[number].add(record.outcome.seats, number)
        _keep_first_faults(record, faults)
        if logs:
            tell(f"Game {record.id}\n{log_report(record)}\n")
    rows: list[Row] = [
        {"seat": number, "bot": each.name, "version": each.version} | seats[number].figures(repeats)
        for number, each in enumerate(players)
    ]
    best_first = sorted(rows, key=lambda row: row["place"])
    print_rows(best_first, _ONE_GAME if games == 1 else _MANY_GAMES, style)
    for report in faults.values():
        tell(f"\n{report}")
    if repeats:
        tell(
            f"\n{counted(repeats, 'game')} only repeated earlier ones, so the intervals stay wide."
        )
    played = f"Game {first}" if games == 1 else f"{counted(games, 'game')}, from game {first} on"
    tell(f"\n{played}. `arena replay {first}` tells it move by move.")
