"""Play a recorded game again from its moves and draws, without its bots."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import to_jsonable_python

from arena.errors import GameError
from arena.game import Chance, Event
from arena.plugins import Plugin
from arena.records import GameRecord
from arena.referee.game import final_places, forfeit_event, referee
from arena.referee.seat import Ending, Forfeit, Request, Seat
from arena.rulesets import Play, Refused


class Step(NamedTuple):
    """What one move brought about. The first step is the deal, and has no move."""

    move: int | None
    events: list[Event]
    """As a spectator may know them, forfeits included."""
    play: Play
    """The game as it stands, until the next step is taken."""


def steps(record: GameRecord) -> Iterator[Step]:
    play = _deal(record)
    yield Step(None, [*play.events(None), *_forfeits(record, None)], play)
    for index, move in enumerate(record.outcome.moves):
        play.step(list(move.actions))
        yield Step(index, [*_forfeits(record, index), *play.events(None)], play)


def _deal(record: GameRecord) -> Play:
    return Play(record.rules, len(record.players), Chance(draws=record.outcome.draws))


def _forfeits(record: GameRecord, move: int | None) -> list[Event]:
    return [
        forfeit_event(number, seat.fault)
        for number, seat in enumerate(record.outcome.seats)
        if seat.fault and seat.fault.move == move
    ]


def discrepancy(record: GameRecord) -> str | None:
    """The first thing in the record that its moves do not bear out."""
    try:
        if len(record.players) not in record.rules.seats():
            return f"its game is not for {len(record.players)} seats"
        return _discrepancy(record, _deal(record))
    except GameError as error:
        return f"it cannot be replayed. {error}".removesuffix(".")


def _discrepancy(record: GameRecord, play: Play) -> str | None:
    outcome = record.outcome
    for index, (phase, actions) in enumerate(outcome.moves):
        if play.over:
            return f"move {index} comes after the end"
        choices = play.choices()
        if phase != play.phase:
            return f"move {index} is stored as '{phase}', but the phase is '{play.phase}'"
        if len(actions) != play.seats:
            return f"move {index} is illegal: it is for {len(actions)} seats"
        for seat, (action, legal) in enumerate(zip(actions, choices, strict=True)):
            is_open = legal and play.game.open_actions  # What was sent is not recorded.
            if action is None if is_open else action not in (legal or (None,)):
                return f"move {index} is illegal: seat {seat} cannot choose {action!r}"
        play.step(list(actions))
    if not play.over:
        return "its moves stop before the game is over"
    points, summary = play.points(), to_jsonable_python(play.summary())
    places = final_places(points, [bool(seat.fault) for seat in outcome.seats])
    for what, stored, replayed in (
        ("points", [seat.points for seat in outcome.seats], points),
        ("places", [seat.place for seat in outcome.seats], places),
        ("draws", [*outcome.draws], play.chance.draws),
        # A game may have added to its summary since.
        *((key, value, summary.get(key)) for key, value in outcome.summary.items()),
    ):
        if to_jsonable_python(stored) != replayed:
            return f"its {what} are stored as {stored}, but its moves give {replayed}"
    return None


def discrepancy_under(plugin: Plugin, record: GameRecord) -> str | None:
    """The same with other code than that which played it."""
    again = record._replace(rules=record.rules._replace(plugin=plugin))
    if problem := discrepancy(again):
        return problem
    # A game need not accept an action in the form in which it records it. If it did, it still must.
    refusal = _first_refusal(again)
    return refusal if refusal and not _first_refusal(record) else None


def _first_refusal(record: GameRecord) -> str | None:
    """The first recorded action that a game with open actions would not take from a bot."""
    moves = record.outcome.moves if record.rules.game.open_actions else ()
    for index, (move, before) in enumerate(zip(moves, steps(record), strict=False)):
        for seat, action in enumerate(move.actions):
            try:
                verdict = action if action is None else before.play.accept(seat, action)
            except GameError as error:
                verdict = Refused(error.args[0].removesuffix("."))
            if isinstance(verdict, Refused):
                return f"move {index} is illegal for seat {seat}: {verdict.reason}"
    return None


def seat_input(record: GameRecord, seed: bytes, seat: int) -> list[bytes]:
    """The very lines that a seat was sent, made again by the referee from the game's seed."""
    seats = [_RecordedSeat(record, number) for number in range(len(record.players))]
    referee(seats, seed, record.rules, record.limits, recorded=record.outcome)
    return seats[seat].heard


class _RecordedSeat(Seat):
    def __init__(self, record: GameRecord, number: int) -> None:
        result = record.outcome.seats[number]
        self._actions = [move.actions[number] for move in record.outcome.moves]
        self._clock, self._fault = iter(result.time_left), result.fault
        self.heard: list[bytes] = []

    def time_left_ms(self) -> int:
        return next(self._clock)

    def ask(self, request: Request) -> None:
        super().ask(request)
        self.heard.append(request.line)

    def answer(self) -> str | Forfeit:
        if self._fault and self._fault.move == self.request.move:
            return Forfeit(self._fault.kind, self._fault.detail)
        return "ready" if self.request.move is None else str(self._actions[self.request.move])

    def finish(self, ending: Ending) -> None:
        self.heard.append(ending.line)
