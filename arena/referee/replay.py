"""Play a recorded game again from its moves, without its bots."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.records import GameRecord
from arena.referee.game import final_places, referee, winters_in
from arena.referee.seat import Forfeit, Request
from arena.sioux import Event, IllegalAction, Position


class Step(NamedTuple):
    """What one move brought about. The first step is the deal, and has no move."""

    move: int | None
    events: list[Event]
    winter: int
    hunt: int
    """Where the game stands afterwards."""


def steps(record: GameRecord) -> Iterator[Step]:
    """Every event of the game, forfeits included, as the bots were told them."""
    position = Position(len(record.players), record.rules)
    yield Step(None, position.events + _forfeits(record, None), position.winter, position.hunt)
    for index, move in enumerate(record.outcome.moves):
        events = position.step(move.actions)
        yield Step(index, _forfeits(record, index) + events, position.winter, position.hunt)


def _forfeits(record: GameRecord, move: int | None) -> list[Event]:
    return [
        {"type": "forfeit", "seat": number, "kind": seat.fault.kind}
        for number, seat in enumerate(record.outcome.seats)
        if seat.fault and seat.fault.move == move
    ]


def discrepancy(record: GameRecord) -> str | None:
    """The first thing in the record that its moves do not bear out."""
    outcome, winters = record.outcome, []
    try:
        position = Position(len(record.players), record.rules)
    except ValueError as error:
        return str(error)
    for index, (phase, actions) in enumerate(outcome.moves):
        if phase != position.phase:
            return f"move {index} is stored as '{phase}', but the phase is '{position.phase}'"
        try:
            winters += winters_in(position.step(actions))
        except IllegalAction as error:
            return f"move {index} is illegal: {error}"
    if not position.over:
        return "its moves stop before the game is over"
    places = final_places(position.points, [bool(seat.fault) for seat in outcome.seats])
    for what, stored, replayed in (
        ("points", [seat.points for seat in outcome.seats], position.points),
        ("places", [seat.place for seat in outcome.seats], places),
        ("winters", [[*winter] for winter in outcome.winters], [[*winter] for winter in winters]),
    ):
        if stored != replayed:
            return f"its {what} are stored as {stored}, but its moves give {replayed}"
    return None


def seat_input(record: GameRecord, seed: bytes, seat: int) -> list[bytes]:
    """The very lines that a seat was sent, made again by the referee from the game's seed."""
    seats = [_RecordedSeat(record, number) for number in range(len(record.players))]
    referee(seats, seed, record.rules, record.limits)
    return seats[seat].heard


class _RecordedSeat:
    def __init__(self, record: GameRecord, number: int) -> None:
        result = record.outcome.seats[number]
        self._actions = [move.actions[number] for move in record.outcome.moves]
        self._clock, self._fault = iter(result.time_left), result.fault
        self._move: int | None = None
        self.heard: list[bytes] = []

    def time_left_ms(self) -> int:
        return next(self._clock)

    def ask(self, request: Request) -> None:
        self._move = request.move
        self.heard.append(request.line)

    def answer(self) -> str | Forfeit:
        if self._fault and self._fault.move == self._move:
            return Forfeit(self._fault.kind, self._fault.detail)
        return "ready" if self._move is None else str(self._actions[self._move])

    def finish(self, line: bytes, moves: int) -> None:
        self.heard.append(line)
