"""Run one game between seats."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from arena.errors import GameError
from arena.game import Chance, Event, State
from arena.messages import PROTOCOL
from arena.records import Fault, Limits, Move, Outcome, SeatResult, derive_number
from arena.referee.seat import Cause, Ending, Forfeit, Request, Seat
from arena.rulesets import Play, Refused, Ruleset

Interpose = Callable[[Sequence[Seat], State], Sequence[Seat]]
"""Puts other seats in the place of a table's own. They may look at the whole state."""

_TURN = (
    b'{"type":"turn","id":%d,"legal":%b,"phase":%b,"seat":%d,"time_left_ms":%d,'
    b'"state":%b,"events":[%b]}\n'
)
_END = b'{"type":"end","places":%b,"state":%b,"events":[%b]}\n'


def referee(
    seats: Sequence[Seat],
    seed: bytes,
    rules: Ruleset,
    limits: Limits,
    interpose: Interpose | None = None,
    recorded: Outcome | None = None,
) -> Outcome:
    """Play a whole game. The outcome has no figures of time, memory or output.

    With `recorded`, chance and the stand-ins do as they did in that game.
    """
    chance = Chance(derive_number(seed, "chance"), recorded.draws if recorded else None)
    play = Play(rules, len(seats), chance)
    seats = interpose(seats, play.state) if interpose else seats
    try:
        return _Referee(seats, seed, play, recorded).run(rules, limits)
    except PydanticSerializationError as error:
        raise GameError(f"A view or an event of {play.game.name} is not JSON: {error}.") from None


def final_places(points: Sequence[float], forfeited: Sequence[bool]) -> list[int]:
    """Places by points, with all who forfeited sharing the place below all who finished."""
    finished = [score for score, out in zip(points, forfeited, strict=True) if not out]
    return [
        1 + (len(finished) if out else sum(other > score for other in finished))
        for score, out in zip(points, forfeited, strict=True)
    ]


def forfeit_event(seat: int, fault: Fault) -> Event:
    """All that rivals learn of a fault."""
    return {"type": "forfeit", "seat": seat, "kind": fault.kind}


def _encode(value: object) -> bytes:
    return to_json(value, inf_nan_mode="null")


class _News:
    """The events that some seats may know, each serialised once."""

    def __init__(self) -> None:
        self.events: list[Sequence[Event]] = []
        self.encoded: list[bytes] = []

    def add(self, events: Sequence[Event]) -> None:
        if events:
            self.events.append(events)
            self.encoded.append(_encode(events)[1:-1])


class _Referee:
    def __init__(
        self, seats: Sequence[Seat], seed: bytes, play: Play, recorded: Outcome | None
    ) -> None:
        self._seats, self._seed, self._play, self._recorded = seats, seed, play, recorded
        self._hidden, self._open = play.game.hidden, play.game.open_actions
        self._moves: list[Move] = []
        self._causes: dict[int, str | None] = {}
        self._faults: dict[int, Fault] = {}
        self._stand_ins: dict[int, random.Random] = {}
        # Where nothing is hidden, all seats share seat 0's news. Each has a mark for what it knows.
        self._audiences = [_News() for _ in range(len(seats) if self._hidden else 1)]
        self._news = self._audiences * (len(seats) // len(self._audiences))
        self._told = [0] * len(seats)
        self._time_left: list[list[int]] = [[] for _ in seats]

    def run(self, rules: Ruleset, limits: Limits) -> Outcome:
        play = self._play
        self._publish()
        self._greet(rules, limits)
        while not play.over:
            actions = self._collect(play.choices())
            self._moves.append(Move(play.phase, tuple(actions)))
            play.step(actions)
            self._publish()
        return self._conclude()

    def _greet(self, rules: Ruleset, limits: Limits) -> None:
        for number, seat in enumerate(self._seats):
            start = {
                "type": "start",
                "id": 0,
                "legal": ["ready"],
                "protocol": PROTOCOL,
                "game": rules.game.name,
                "seat": number,
                "players": len(self._seats),
                "seed": derive_number(self._seed, "seat", number),
                "rules": rules.options,
                "limits": limits._asdict(),
            }
            if self._open:
                start["open_actions"] = True
            seat.ask(Request(0, ("ready",), None, _encode(start) + b"\n"))
        for number, seat in enumerate(self._seats):
            if isinstance(answer := seat.answer(), Forfeit):
                self._forfeit(number, answer, None)

    def _collect(self, choices: Sequence[Sequence[str]]) -> list[str | None]:
        """Ask every seat that has a choice before listening to any."""
        seats, stand_ins, told, move = self._seats, self._stand_ins, self._told, len(self._moves)
        phase, state = self._play.phase, b""
        named = to_json(phase)
        for number, legal in enumerate(choices):
            if legal and number not in stand_ins:
                if self._hidden or not state:
                    state = _encode(view := self._play.view(number))
                clock, news, since = self._time_left[number], self._news[number], told[number]
                clock.append(left := seats[number].time_left_ms())
                events, told[number] = b",".join(news.encoded[since:]), len(news.encoded)
                line = _TURN % (len(clock), to_json(legal), named, number, left, state, events)
                request = Request(len(clock), legal, move, line, phase, view, news.events[since:])
                if self._open:
                    request = request._replace(accept=partial(self._accept, number, legal))
                seats[number].ask(request)
        if self._open:  # No clock may run while the game judges another seat's action.
            for seat in seats:
                seat.wait()
        actions: list[str | None] = [None] * len(seats)
        for number, legal in enumerate(choices):
            if not legal:
                continue
            if number not in stand_ins:
                answer = seats[number].answer()
                if isinstance(answer, str):
                    actions[number] = answer
                    continue
                self._forfeit(number, answer, move)
            if self._recorded:
                actions[number] = self._recorded.moves[move].actions[number]
            else:
                actions[number] = self._play.played(number, stand_ins[number].choice(legal))
        return actions

    def _accept(self, number: int, examples: Sequence[str], action: Any) -> str | Forfeit:
        if action in examples:  # It has only done as it was told.
            return self._play.played(number, action)
        verdict = self._play.accept(number, action)
        if isinstance(verdict, Refused):
            return Forfeit("illegal", verdict.reason, Cause.REFUSED)
        return verdict

    def _forfeit(self, number: int, forfeit: Forfeit, move: int | None) -> None:
        fault = self._faults[number] = Fault(forfeit.kind, move, forfeit.detail)
        self._causes[number] = forfeit.cause and forfeit.cause.name
        self._stand_ins[number] = random.Random(derive_number(self._seed, "stand-in", number))
        for news in self._audiences:
            news.add([forfeit_event(number, fault)])

    def _conclude(self) -> Outcome:
        play = self._play
        numbers, points, summary = range(len(self._seats)), play.points(), play.summary()
        places = final_places(points, [number in self._faults for number in numbers])
        _encode(summary)  # It will have to be stored.
        for number, seat in enumerate(self._seats):
            if number not in self._faults:
                news, since = self._news[number], self._told[number]
                events = b",".join(news.encoded[since:])
                line = _END % (to_json(places), _encode(play.view(number)), events)
                seat.finish(Ending(line, len(self._moves), places, points, news.events[since:]))
        results = tuple(
            SeatResult(
                places[n],
                points[n],
                self._faults.get(n),
                time_left=(*self._time_left[n],),
                cause=self._causes.get(n),
            )
            for n in numbers
        )
        return Outcome(results, summary, tuple(self._moves), draws=tuple(play.chance.draws))

    def _publish(self) -> None:
        for number, news in enumerate(self._audiences):
            news.add(self._play.events(number))
