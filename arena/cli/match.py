"""`arena match`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import Bots, database_to_play
from arena.cli.output import AnyFormat, Format, note, print_rows, say
from arena.cli.playing import RunOptions, SameDeals, WorkerOptions
from arena.cli.replay import fault_report, log_report
from arena.records import GameRecord, Player
from arena.reports.columns import BY_SEAT, Column, of_points
from arena.reports.match import SeatRecord
from arena.schedule.stage import MOST_GAMES
from arena.store.games import stream
from arena.store.repeats import count_repeats
from arena.text import counted, figure
from arena.tournament.match import Seating, play_match

_SEAT = Column("seat", "{seat}")
_WHO = (_SEAT, Column("bot", "{bot}@{version}", "left"))
_USAGE = (
    Column("CPU ms", "{cpu_ms:.0f}"),
    Column("slowest ms", "{slowest_ms}"),
    Column("peak MB", lambda row: f"{row['peak_mb']:.0f}" if row["peak_mb"] else "", optional=True),
)
_ONE_GAME = (Column("place", "{place:.0f}"), *_WHO, Column("points", "{points:g}"), *_USAGE)
_WINS = Column("wins", lambda row: f"{figure(row['wins'])} ({row['wins'] / row['games']:.0%})")
_SCORE = Column("score", "{score:.3f}")
_FORFEITS = Column("forfeits", "{faults}")
_MANY_GAMES = (
    *_WHO,
    _WINS,
    Column("95%", "{win_rate_low:.0%} to {win_rate_high:.0%}"),
    _SCORE,
    Column("95%", "{score_low:.2f} to {score_high:.2f}"),
    Column("points", "{points:.1f}"),
    _FORFEITS,
    *_USAGE,
)


def match_command(
    context: typer.Context,
    bots: Bots,
    run_options: RunOptions,
    worker_options: WorkerOptions,
    games: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_GAMES, metavar="N", help="How many.  [default: 1, or one rotation]"
        ),
    ] = None,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots on by a seat after each game.")
    ] = False,
    same_deals: SameDeals = False,
    unrated: Annotated[bool, typer.Option("--unrated", help="Leave the ratings alone.")] = False,
    logs: Annotated[bool, typer.Option("--logs", help="Show what the bots printed.")] = False,
    transcript: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save every line sent and received.")
    ] = None,
    style: AnyFormat = Format.table,
) -> None:
    """Play games at one table, with the bots seated in the order given. A bot may sit twice."""
    settings = run_options.settings(database := database_to_play(context), rated=not unrated)
    seating = Seating(rotate or same_deals, len(bots) if same_deals else 1)
    count = games or (len(bots) if seating.rotates else 1)
    if short := -count % seating.rotations:
        count += short
        note(f"Each deal takes {len(bots)} games, so the match has {count:,}.")
    machine = worker_options.machine(database)
    run = play_match(machine, settings, bots, count, seating, not unrated, transcript)
    with database.reading() as session:
        records = stream(session, run.id, True, trace=logs or style == Format.json)
        if style == Format.json:
            _print_records(records, seating, logs)
        else:
            repeats = count_repeats(session, run.id)
            _summarise(records, seating, repeats, run.lowest_points, logs, style)


def _print_records(records: Iterable[GameRecord], seating: Seating, logs: bool) -> None:
    faults: dict[int, str] = {}
    for number, record in enumerate(records):
        print("," if number else "[", json.dumps(record.to_json(logs)), sep="")
        _keep_first_faults(record, seating, faults)
    print("]")
    for report in faults.values():
        note(report)


def _seats(record: GameRecord, seating: Seating) -> list[int]:
    """Where each bot sat, in the order given."""
    seated = seating.by_seat(record.slot.game, len(record.players))
    return [seated.index(bot) for bot in range(len(seated))]


def _keep_first_faults(record: GameRecord, seating: Seating, faults: dict[int, str]) -> None:
    for bot, seat in enumerate(_seats(record, seating)):
        if record.outcome.seats[seat].fault and bot not in faults:
            faults[bot] = fault_report(record, seat)


def _summarise(
    records: Iterable[GameRecord],
    seating: Seating,
    repeats: int,
    lowest_points: float | None,
    logs: bool,
    style: Format,
) -> None:
    tell = say if style == Format.table else note
    overall = defaultdict[int, SeatRecord](lambda: SeatRecord(seating.rotations, lowest_points))
    faults: dict[int, str] = {}
    first = games = 0
    players: Sequence[Player] = ()
    for record in records:
        first, games, players = first or record.id, games + 1, players or record.players
        for bot, seat in enumerate(_seats(record, seating)):
            overall[bot].add(record.outcome.seats, seat)
        _keep_first_faults(record, seating, faults)
        if logs:
            tell(f"Game {record.id}\n{log_report(record)}\n")
    rows: list[dict[str, Any]] = [
        {"seat": bot, "bot": each.name, "version": each.version} | overall[bot].figures(repeats)
        for bot, each in enumerate(players)
    ]
    columns: Sequence[Column] = _ONE_GAME if games == 1 else _MANY_GAMES
    points = None if lowest_points is None or games == 1 else of_points(rows)
    if points:
        columns = (*_WHO, points.mean, points.interval, _WINS, _SCORE, _FORFEITS, *_USAGE)
    if seating.rotates and games > 1:
        columns = [
            *(each for each in columns if each != _SEAT),
            points.by_seat if points else BY_SEAT,
        ]
        for bot, row in enumerate(rows):
            row["seats"] = [each.to_json() for each in overall[bot].by_seat()]
    rows.sort(key=lambda row: -row["points"] if points else row["place"])
    print_rows(rows, columns, style)
    if points:
        tell("\nThis game is ranked by mean points. Wins, score and Elo count only places.")
    for report in faults.values():
        tell(f"\n{report}")
    if repeats:
        tell(
            f"\n{counted(repeats, 'game')} only repeated earlier ones, so the intervals stay wide."
        )
    played = f"Game {first}" if games == 1 else f"{counted(games, 'game')}, from game {first} on"
    tell(f"\n{played}. `arena replay {first}` tells it move by move.")
