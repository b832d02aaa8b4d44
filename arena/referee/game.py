"""Run one game between seats."""

import random
from collections.abc import Sequence

from pydantic_core import to_json

from arena.messages import PROTOCOL
from arena.records import Fault, Limits, Move, Outcome, SeatResult, Winter, derive_number
from arena.referee.seat import Forfeit, Request, Seat
from arena.sioux import Event, Position, Rules

_TURN = (
    b'{"type":"turn","id":%d,"legal":%b,"phase":"%b","seat":%d,"time_left_ms":%d,'
    b'"state":%b,"events":[%b]}\n'
)
_END = b'{"type":"end","places":%b,"state":%b,"events":[%b]}\n'


def referee(seats: Sequence[Seat], seed: bytes, rules: Rules, limits: Limits) -> Outcome:
    """Play a whole game. The outcome has no figures of time, memory or output."""
    return _Game(seats, seed, rules, limits).play()


def final_places(points: Sequence[int], forfeited: Sequence[bool]) -> list[int]:
    """Places by points, with all who forfeited sharing the place below all who finished."""
    finished = [score for score, out in zip(points, forfeited, strict=True) if not out]
    return [
        1 + (len(finished) if out else sum(other > score for other in finished))
        for score, out in zip(points, forfeited, strict=True)
    ]


def winters_in(events: Sequence[Event]) -> list[Winter]:
    return [
        Winter(event["hunts"], event["totals"], event["earned"])
        for event in events
        if event["type"] == "winter_end"
    ]


class _Game:
    def __init__(self, seats: Sequence[Seat], seed: bytes, rules: Rules, limits: Limits) -> None:
        self._seats, self._seed, self._limits = seats, seed, limits
        self._position = Position(len(seats), rules)
        self._rules_tail = b',"rules":%b}' % to_json(rules.to_json())
        self._moves: list[Move] = []
        self._winters: list[Winter] = []
        self._faults: dict[int, Fault] = {}
        self._stand_ins: dict[int, random.Random] = {}
        # Events are serialised once; each seat has a mark for how many it has been sent.
        self._news: list[bytes] = []
        self._told = [0] * len(seats)
        self._time_left: list[list[int]] = [[] for _ in seats]

    def play(self) -> Outcome:
        position = self._position
        self._publish(position.events)
        self._greet()
        while not position.over:
            phase, winter = position.phase, position.winter
            actions = self._collect(position.choices())
            self._moves.append(Move(phase, tuple(actions)))
            events = position.step(actions)
            self._publish(events)
            if position.winter != winter or position.over:
                self._winters += winters_in(events)
        return self._conclude()

    def _greet(self) -> None:
        for number, seat in enumerate(self._seats):
            start = {
                "type": "start",
                "id": 0,
                "legal": ["ready"],
                "protocol": PROTOCOL,
                "game": "sioux",
                "seat": number,
                "players": len(self._seats),
                "seed": derive_number(self._seed, "seat", number),
                "rules": self._position.rules.to_json(),
                "limits": self._limits._asdict(),
            }
            seat.ask(Request(0, ("ready",), None, to_json(start) + b"\n"))
        for number, seat in enumerate(self._seats):
            if isinstance(answer := seat.answer(), Forfeit):
                self._forfeit(number, answer, None)

    def _collect(self, choices: list[tuple[str, ...]]) -> list[str | None]:
        """Ask every seat that has a choice before listening to any."""
        move, state, phase = len(self._moves), self._state(), self._position.phase.encode()
        seats, stand_ins, news, told = self._seats, self._stand_ins, self._news, self._told
        for number, legal in enumerate(choices):
            if legal and number not in stand_ins:
                clock = self._time_left[number]
                clock.append(left := seats[number].time_left_ms())
                events = b",".join(news[told[number] :])
                told[number] = len(news)
                line = _TURN % (len(clock), to_json(legal), phase, number, left, state, events)
                seats[number].ask(Request(len(clock), legal, move, line))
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
            actions[number] = stand_ins[number].choice(legal)
        return actions

    def _forfeit(self, number: int, forfeit: Forfeit, move: int | None) -> None:
        self._faults[number] = Fault(forfeit.kind, move, forfeit.detail)
        self._stand_ins[number] = random.Random(derive_number(self._seed, "stand-in", number))
        self._publish([{"type": "forfeit", "seat": number, "kind": forfeit.kind}])

    def _conclude(self) -> Outcome:
        numbers, points = range(len(self._seats)), self._position.points
        places = final_places(points, [number in self._faults for number in numbers])
        state = self._state()
        for number, seat in enumerate(self._seats):
            if number not in self._faults:
                events = b",".join(self._news[self._told[number] :])
                seat.finish(_END % (to_json(places), state, events), len(self._moves))
        results = tuple(
            SeatResult(places[n], points[n], self._faults.get(n), time_left=(*self._time_left[n],))
            for n in numbers
        )
        return Outcome(results, tuple(self._winters), tuple(self._moves))

    def _publish(self, events: list[Event]) -> None:
        if events:
            self._news.append(to_json(events)[1:-1])

    def _state(self) -> bytes:
        return to_json(self._position._view())[:-1] + self._rules_tail
