"""The referee with scripted seats: no process, no clock."""

import json
import random
from itertools import groupby

import pytest

from arena.records import Limits
from arena.referee.game import final_places, referee
from arena.referee.seat import Forfeit
from arena.rulesets import make_ruleset
from arena.sioux import Position, Rules
from protocol.messages import End, Start, Turn

GIVES_UP = Forfeit("crash", "it was told to")


class Scripted:
    """Chooses at random, except for the request ids in `script`."""

    def __init__(self, seed, script=None, calls=None):
        self._random, self._script = random.Random(seed), script or {}
        self._calls = [] if calls is None else calls
        self.requests, self.lines = [], []

    @property
    def messages(self):
        return [json.loads(line) for line in self.lines]

    def time_left_ms(self):
        return 1000 - len(self.requests)

    def ask(self, request):
        self._calls.append(("ask", request.move))
        self.requests.append(request)
        self.lines.append(request.line)

    def answer(self):
        request = self.requests[-1]
        self._calls.append(("hear", request.move))
        return self._script.get(request.id, self._random.choice(request.legal))

    def finish(self, ending):
        self.lines.append(ending.line)


def play(seats, seed=b"seed"):
    return referee(seats, seed, make_ruleset(), Limits())


def table(size, scripts=None, calls=None):
    return [Scripted(number, (scripts or {}).get(number), calls) for number in range(size)]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_all_are_asked_before_any_is_heard(size):
    calls = []
    outcome = play(table(size, calls=calls))
    moves = [None, *range(len(outcome.moves))]
    expected = [(verb, move) for move in moves for verb in ("ask", "hear")]
    assert [call for call, _ in groupby(calls)] == expected


def test_nothing_sent_depends_on_a_choice_not_yet_revealed():
    original = table(4)
    play(original)
    for request in original[0].requests[1:30]:
        variants = []
        for choice in (request.legal[0], request.legal[-1], GIVES_UP):
            seats = table(4, {0: {request.id: choice}})
            play(seats)
            sent = (each for seat in seats for each in seat.requests)
            variants.append([each.line for each in sent if (each.move or 0) <= request.move])
        assert variants[0] == variants[1] == variants[2]


@pytest.mark.parametrize("size", [2, 5])
def test_every_message_is_one_line_that_fits_its_model(size):
    seats = table(size, {1: {5: GIVES_UP}})
    play(seats)
    for line in seats[0].lines:
        assert line.index(b"\n") == len(line) - 1
        message = json.loads(line)
        model = {"start": Start, "turn": Turn, "end": End}[message["type"]]
        assert model.model_validate(message).model_dump() == message


def test_each_seat_hears_every_event_once_and_the_moves_replay_the_game():
    seats = table(4)
    outcome = play(seats)
    position = Position(4, Rules())
    events = list(position.events)
    for move in outcome.moves:
        events += position.step(move.actions)
    assert position.over
    assert [seat.points for seat in outcome.seats] == list(position.points)
    for seat, result in zip(seats, outcome.seats, strict=True):
        _, *turns, end = seat.messages
        assert [event for message in (*turns, end) for event in message["events"]] == events
        assert [turn["id"] for turn in turns] == list(range(1, len(turns) + 1))
        assert tuple(turn["time_left_ms"] for turn in turns) == result.time_left
        assert end["places"] == [each.place for each in outcome.seats]


def test_each_seat_of_each_game_has_a_seed_of_its_own():
    seeds = set()
    for game in (b"one", b"two", b"one"):
        play(seats := table(4), game)
        seeds |= {seat.messages[0]["seed"] for seat in seats}
    assert len(seeds) == 8


@pytest.mark.parametrize("request_id", [0, 1, 7])
def test_a_stand_in_finishes_the_game_of_a_seat_that_forfeits(request_id):
    seats = table(3, {1: {request_id: GIVES_UP}})
    outcome = play(seats)
    last_request = seats[1].requests[-1]
    assert (last_request.id, seats[1].lines[-1]) == (request_id, last_request.line)
    assert outcome.seats[1].fault == ("crash", last_request.move, "it was told to")
    assert len(outcome.summary["winters"]) == 3
    assert len({move.actions[1] for move in outcome.moves[7:]}) > 5
    news = [event for message in seats[0].messages[1:] for event in message["events"]]
    assert news.count({"type": "forfeit", "seat": 1, "kind": "crash"}) == 1


def test_the_stand_in_follows_the_games_seed():
    def moves(seed):
        return play(table(2, {0: {0: GIVES_UP}}), seed).moves

    assert moves(b"one") == moves(b"one") != moves(b"two")


def test_a_game_that_all_forfeit_still_ends():
    outcome = play(table(3, {number: {number: GIVES_UP} for number in range(3)}))
    assert [seat.place for seat in outcome.seats] == [1, 1, 1]


@pytest.mark.parametrize(
    ("points", "forfeited", "places"),
    [
        ([9, 20, 9, 5], [], [2, 1, 2, 4]),
        ([24, 6, 12, 18], [0], [4, 3, 2, 1]),
        ([24, 6, 12, 18], [0, 2], [3, 2, 3, 1]),
        ([24, 6, 6], [0], [3, 1, 1]),
    ],
)
def test_forfeits_share_the_place_below_all_who_finished(points, forfeited, places):
    assert final_places(points, [seat in forfeited for seat in range(len(points))]) == places
