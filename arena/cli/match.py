"""`arena match`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from arena.cli import lineup
from arena.cli.game import fault_report, log_report
from arena.cli.options import Bots, RunOptions, WorkerOptions, database_of
from arena.cli.output import AnyFormat, Column, Format, figure, note, print_rows, say
from arena.cli.progress import progress
from arena.errors import InputError
from arena.ratings.results import PARTS, scores, win_parts
from arena.ratings.shares import Share
from arena.records import GameRecord, Slot
from arena.schedule.stage import MOST_GAMES
from arena.store import games as stored_games
from arena.store import runs
from arena.store.database import Database
from arena.store.repeats import count_repeats
from arena.text import counted
from arena.tournament import director, field
from arena.tournament.field import Entrant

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
    Column("faults", "{faults}"),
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
    settings = run_options.settings(database := database_of(context))
    few = len(bots) < settings.rules.seats()[0]
    remedy = "Add a rival, such as random." if few else "Try `arena tournament`."
    settings.rules.check_seats(len(bots), remedy)
    entrants = lineup.resolve_all(database, bots)
    _check_entrants(database, entrants, unrated)
    with ExitStack() as stack:
        with worker_options.sandbox(database) as sandbox:
            commands = lineup.build_all(sandbox, entrants, settings.limits)
        workers = stack.enter_context(worker_options.start(sandbox.host, entrants, commands, games))
        script = stack.enter_context(_open_transcript(transcript)) if transcript else None
        with database.writing() as session:
            players = [stored.player for stored in field.enrol(session, entrants)]
            run = director.new_run("match", settings, rated=not unrated, planned=games)
            runs.start(session, run)
        specs = (
            settings.spec(Slot(1, 1, game), players)._replace(transcript=bool(script))
            for game in range(1, games + 1)
        )
        advance = stack.enter_context(progress("Playing", games))
        for batch in director.play_and_record(database, run, workers, specs):
            advance(len(batch))
            for game_id, (_, outcome) in batch if script else ():
                for seat, direction, line in outcome.transcript:
                    entry = {"game": game_id, "seat": seat, "direction": direction, "line": line}
                    print(json.dumps(entry), file=script)
    director.finish(database, run)
    with database.reading() as session:
        records = stored_games.stream(session, run.id, True, trace=logs or style == Format.json)
        if style == Format.json:
            _print_records(records, logs)
        else:
            _summarise(records, count_repeats(session, run.id), logs, style)


def _check_entrants(database: Database, entrants: Sequence[Entrant], unrated: bool) -> None:
    # Stored versions of one bot may meet, but two paths cannot both be handed in under one name.
    field.check_distinct({(e.name, e.hash): e for e in entrants if e.is_handed_in}.values())
    with database.reading() as session:
        for entrant in entrants:
            field.check_claim(session, entrant)
            if entrant.disqualified and not unrated:
                raise InputError(
                    f"{entrant.name} is disqualified. Play it with --unrated, or reinstate it with "
                    f"`arena disqualify {entrant.name} --undo`."
                )


def _open_transcript(path: Path) -> TextIO:
    try:
        return path.open("w")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from None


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
    rows: dict[int, dict[str, Any]] = {}
    faults: dict[int, str] = {}
    shares: dict[tuple[int, str], Share] = defaultdict(Share)
    first = games = 0
    for record in records:
        first, games = first or record.id, games + 1
        _add_up(record, rows, shares)
        _keep_first_faults(record, faults)
        if logs:
            tell(f"Game {record.id}\n{log_report(record)}\n")
    for row in rows.values():
        row.update({key: row[key] / games for key in ("place", "score", "points", "cpu_ms")})
    for (seat, name), share in shares.items():
        rows[seat][f"{name}_low"], rows[seat][f"{name}_high"] = share.interval(repeats)
    best_first = sorted(rows.values(), key=lambda row: row["place"])
    print_rows(best_first, _ONE_GAME if games == 1 else _MANY_GAMES, style)
    for report in faults.values():
        tell(f"\n{report}")
    if repeats:
        tell(
            f"\n{counted(repeats, 'game')} only repeated earlier ones, so the intervals stay wide."
        )
    played = f"Game {first}" if games == 1 else f"{counted(games, 'game')}, from game {first} on"
    tell(f"\n{played}. `arena replay {first}` tells it move by move.")


def _add_up(
    record: GameRecord, rows: dict[int, dict[str, Any]], shares: dict[tuple[int, str], Share]
) -> None:
    places = [seat.place for seat in record.outcome.seats]
    won = win_parts(places, [bool(seat.fault) for seat in record.outcome.seats])
    by_seat = zip(record.players, record.outcome.seats, won, scores(places), strict=True)
    for number, (player, seat, wins, score) in enumerate(by_seat):
        row = rows.setdefault(
            number, {"seat": number, "bot": player.name, "version": player.version}
        )
        shares[number, "win_rate"].add(wins / PARTS)
        shares[number, "score"].add(score)
        summed = {"games": 1, "wins": wins / PARTS, "score": score, "place": seat.place}
        summed |= {"points": seat.points, "faults": bool(seat.fault), "cpu_ms": seat.cpu_ms}
        for key, value in summed.items():
            row[key] = row.get(key, 0) + value
        for key, value in (("slowest_ms", seat.slowest_ms), ("peak_mb", seat.peak_kib / 1024)):
            row[key] = max(row.get(key, 0), value)
