"""`arena replay`, `arena logs` and `arena input`: one stored game."""

import sys
from collections.abc import Iterator
from textwrap import fill
from typing import Annotated

import typer

from arena.cli.options import GameId, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say, table
from arena.errors import HostError, InputError
from arena.host_paths import without_paths
from arena.records import GameRecord, log_text
from arena.referee.replay import discrepancy, seat_input, steps
from arena.remote.membership import has_joined
from arena.reports.columns import Column
from arena.reports.narration import narrated, primer, seat_names, story, told
from arena.store import games
from arena.store.seeds import spec_of
from arena.text import decimal, move_name, quoted

_LAST_LINES, _LAST_CHARACTERS = 12, 1500
_SEAT = typer.Option("--seat", "--bot", metavar="SEAT", help="A seat's number from 0, or its bot.")
Remote = Annotated[
    bool, typer.Option("--remote", help="A game on the server that `arena join` has set up.")
]
_RESULT = (
    Column("place", "{place}"),
    Column("bot", "{name}", "left"),
    Column("points", "{points}"),
    Column("forfeit", "{forfeit}", "left", optional=True),
)


def replay_command(
    context: typer.Context,
    game: GameId,
    remote: Remote = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Tell a game move by move. JSON is its record, with every event and its sentence."""
    record, _ = _readable(context, game, remote, logs=False)
    names = seat_names(record.players)
    if style == TextFormat.json:
        print_json({**record.to_json(), "events": told(record)})
        return
    where = f", round {record.slot.round} of {record.tournament}" if record.tournament else ""
    say(f"Game {record.id}{where}: {', '.join(names)}\n")
    if introduction := primer(record.rules):
        say(fill(introduction, 96))
    say("\n".join(story(record)))
    rows = [
        {**seat._asdict(), "name": name, "forfeit": seat.fault and seat.fault.detail}
        for name, seat in zip(names, record.outcome.seats, strict=True)
    ]
    print(f"\n{table(sorted(rows, key=lambda row: row['place']), _RESULT)}")
    if (lowest := record.rules.lowest_points) is not None and any(row["fault"] for row in rows):
        say(f"\nA forfeit counts as {decimal(lowest)} points, whatever its stand-in scored.")


def logs_command(
    context: typer.Context,
    game: GameId,
    seat: Annotated[str | None, _SEAT] = None,
    remote: Remote = False,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Show what the bots printed in a game, beside the moves that they printed it for."""
    record, seats = _readable(context, game, remote)
    seats = seats if seat is None else [_seat_number(record, seat, seats)]
    if style == TextFormat.table:
        # A server's game may need a secret map, or code that is not here.
        say(log_report(record, seats, replays=not (remote and discrepancy(record))))
        return
    whole = record.to_json(logs=True)["seats"]
    pieces = [[{"move": m, "text": text} for m, text in each.log] for each in record.outcome.seats]
    print_json([{"seat": n, **whole[n], "pieces": pieces[n]} for n in seats])


def input_command(
    context: typer.Context,
    game: GameId,
    seat: Annotated[str | None, _SEAT] = None,
    remote: Remote = False,
) -> None:
    """Print the exact lines that a seat was sent in a game, to pipe into its bot.

    For example: arena input 7 --seat 0 | python mybot/bot.py
    """
    record, seats = _readable(context, game, remote)
    number = _seat_number(record, seat, seats)
    if remote:
        from arena.remote.games import fetch_input

        lines = fetch_input(database_of(context), game, number)
    else:
        with database_of(context).reading() as session:
            lines = seat_input(record, spec_of(session, record).seed, number)
    sys.stdout.buffer.writelines(lines)


def fault_report(record: GameRecord, number: int) -> str:
    """Why a seat forfeited, and the end of its log."""
    seat = record.outcome.seats[number]
    text = without_paths(log_text(seat.log))
    tail = "\n".join(text[-_LAST_CHARACTERS:].rstrip().split("\n")[-_LAST_LINES:])
    report = f"Game {record.id}: {_forfeit(record, number)}"
    return f"{report} Its last output:\n{quoted(tail)}" if tail else report


def log_report(record: GameRecord, seats: list[int] | None = None, replays: bool = True) -> str:
    names = seat_names(record.players)
    entries: dict[int | None, list[str]] = {}
    for number in seats or range(len(names)):
        result = record.outcome.seats[number]
        for move, text in result.log:
            entries.setdefault(move, []).append(quoted(without_paths(text), f"{names[number]} "))
        if result.fault:
            entries.setdefault(result.fault.move, []).append(f"  {_forfeit(record, number)}")
    lines = [
        line
        for move, title in _titles(record, replays)
        if move in entries
        for line in (title, *entries[move])
    ]
    nothing = f"Nothing was printed in game {record.id}, or newer logs have taken its place."
    return "\n".join(lines) or nothing


def _titles(record: GameRecord, replays: bool) -> Iterator[tuple[int | None, str]]:
    names, moves = seat_names(record.players), record.outcome.moves
    yield None, "At the start"
    views = (step.play.view(None) for step in steps(record)) if replays else ()
    moments = (narrated(record.rules.game, None, "moment", view) for view in views)
    for index, move in enumerate(moves):
        chosen = ", ".join(f"{n} {a}" for n, a in zip(names, move.actions, strict=True) if a)
        moment = next(moments, "")
        yield index, f"{move_name(index).capitalize()}{f' ({moment})' if moment else ''}: {chosen}"
    yield len(moves), "After the end"


def _forfeit(record: GameRecord, number: int) -> str:
    fault = record.outcome.seats[number].fault
    assert fault
    who = seat_names(record.players)[number]
    return f"{who} forfeited at {move_name(fault.move)} ({fault.kind}): {fault.detail}."


def _load(context: typer.Context, game: int) -> GameRecord:
    with database_of(context).reading() as session:
        try:
            record = games.get(session, game, logs=True)
        except InputError as error:
            hint = " For a game on the server, add --remote." if has_joined(context.obj) else ""
            raise InputError(f"{error}{hint}") from None
    if problem := discrepancy(record):
        raise HostError(f"Game {game} is damaged: {problem}. `arena verify` checks the rest.")
    return record


def _readable(
    context: typer.Context, game: int, remote: bool, logs: bool = True
) -> tuple[GameRecord, list[int]]:
    """The game, and the seats whose log and input may be read."""
    if remote:
        from arena.remote.games import fetch  # httpx takes long to import.

        return fetch(database_of(context), game, logs)
    record = _load(context, game)
    return record, [*range(len(record.players))]


def _seat_number(record: GameRecord, word: str | None, among: list[int]) -> int:
    """`word` may be left out if there is only one to choose."""
    if word is None and len(among) == 1:
        return among[0]
    players = {number: record.players[number] for number in among}
    for by_number in (True, False):
        for number, player in players.items():
            if word in ([str(number)] if by_number else [player.name, player.label]):
                return number
    seats = ", ".join(f"{number} ({player.name})" for number, player in players.items())
    if word is None:
        raise InputError(f"Name one of these seats with --seat: {seats}.")
    if len(among) < len(record.players):
        raise InputError(f"'{word}' is not your team's seat in game {record.id}. It had {seats}.")
    raise InputError(f"Game {record.id} has no seat '{word}'. Its seats are {seats}.")
