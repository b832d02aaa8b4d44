"""`arena plugin check`."""

import pytest

from arena import game_calls
from arena.authoring.hostile_values import hostile_values, shown
from tests.games.writing import flawed_game, write_game
from tests.support import NERVE

slow = pytest.mark.slow
# Its action is an object such as {"to": [1, 2]}, or the same as text.
ORDERS = """
import json
from arena.game import Game, State


class Board(State):
    def __init__(self):
        self.cells, self.turn = [[0] * 3 for _ in range(3)], 0

    def choices(self):
        return [[json.dumps({"to": [n, 1]}) for n in range(3)]] * 2

    def accept(self, seat, action):
        try:
            order = json.loads(action) if isinstance(action, str) else action
        except RecursionError:
            raise ValueError("too deep")
        to = order.get("to") if isinstance(order, dict) else None
        if not (isinstance(to, list) and len(to) == 2):
            raise ValueError("no place")
        if not all(type(n) is int and n in range(3) for n in to):
            raise ValueError("off the board")
        return json.dumps({"to": to})

    def step(self, actions):
        for seat, action in enumerate(actions):
            x, y = json.loads(action)["to"]
            self.cells[x][y] = seat + 1
        self.turn += 1
        self.over = self.turn == 4

    def view(self, seat):
        return {"cells": self.cells}

    def points(self):
        return [sum(self.cells, []).count(seat + 1) for seat in range(2)]


class Orders(Game):
    name = "orders"
    open_actions = True

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        return Board()
"""


def failure(arena, game):
    (finding,) = arena.json("plugin", "check", game, "--games", 6, status=1)["findings"]
    assert finding["status"] == "failed"
    return finding["name"], finding["detail"]


def findings(arena, game):
    found = arena.json("plugin", "check", game, "--games", 6)["findings"]
    return {each["name"]: each["status"] for each in found}


@pytest.mark.parametrize(
    ("old", "new", "name", "expected"),
    [
        pytest.param("self.deal == self.deals", "False", "endless", "not over after", marks=slow),
        ("self.chance.shuffled(DECK)", "__import__('random').sample(DECK, 10)", "replay", "no rep"),
        ('"staying": self.staying', '"staying": set(self.staying)', "JSON", "view of seat 0"),
        ("seat == self.to_speak[0]", "seat == self.to_speak[0] != 2", "actions", "no seat has"),
        ('("fold", "stay")', "(0, 1)", "actions", "is offered (0, 1)"),
        ('name = "nerve"', 'name = "nerve"; hidden = False', "hidden", "different things"),
        ("sum(stakes)\n", "1 / 0\n", "exception", "ZeroDivisionError: division by zero ("),
        ("return self.chips\n", "return self.chips[1:]\n", "exception", "1 entries for 2 seats"),
        ("range(2, 9)", "range(1, 9)", "exception", "seat_counts must be"),
        pytest.param("range(2, 9)", "[2, 3]", "exception", "must be a range", marks=slow),
    ],
)
def test_the_check_names_what_a_game_breaks(arena, old, new, name, expected):
    promise, detail = failure(arena, write_game(NERVE, (old, new)))
    assert promise == name and expected in detail


@pytest.mark.parametrize(
    ("accident", "name", "expected"),
    [
        ("os.abort()", "crash", "The game climb crashed in `step`"),
        pytest.param("sum(range(10**10))", "endless", "The game climb hung in `step`", marks=slow),
    ],
)
def test_it_survives_an_accident_that_only_a_stubborn_seat_meets(
    arena, monkeypatch, accident, name, expected
):
    monkeypatch.setattr(game_calls, "LONGEST_CALL", 0.3)
    promise, detail = failure(arena, flawed_game("step", accident))
    assert promise == name and "always takes its" in detail and expected in detail


@slow
def test_it_survives_a_crash_at_import(arena):
    promise, detail = failure(arena, flawed_game(at_import="os._exit(0)"))
    assert promise == "crash" and "game.py crashed as it was loaded" in detail


@slow
def test_even_the_order_of_a_set_of_two_is_found(arena):
    game = flawed_game("", "pass", ('[["rest", "climb"]]', '[list({"rest", "climb"})]'))
    assert failure(arena, game)[0] == "set order"


@slow
def test_points_that_differ_too_little_to_be_stored_get_a_warning(arena):
    tiny = ("return self.heights", "return [n * 1e-9 for n in self.heights]")
    assert findings(arena, flawed_game("", "pass", tiny))["tiny points"] == "warning"


@slow
@pytest.mark.parametrize(
    ("points", "how"),
    [
        ("[20 - n for n in self.heights]", "always takes its"),
        # Neither chance nor a stubborn seat gets there: it must rest once, and then only climb.
        ("[20 - n % 27 for n in self.heights]", "played to lose"),
    ],
)
def test_play_that_ends_below_the_lowest_points_is_found(arena, points, how):
    by_points = ('name = "climb"', 'name = "climb"; ranked_by = "points"')
    game = flawed_game("", "pass", by_points, ("return self.heights", f"return {points}"))
    promise, detail = failure(arena, game)
    assert promise == "lowest points" and how in detail


@slow
def test_a_careful_accept_passes(arena):
    assert findings(arena, write_game(ORDERS)) == {"games": "ok", "accept": "ok"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("type(n) is int and ", "", 'sends {"to": [1.0, 1]}: The game orders failed: TypeError'),
        pytest.param(
            "except RecursionError", "except KeyError", 'sends "<[ × 30,000>"', marks=slow
        ),
        pytest.param("n in range(3) for", "n < 3 for", "IndexError", marks=slow),
        pytest.param("n in range(3) for", "n in range(2) for", "its own example", marks=slow),
        pytest.param(
            'raise ValueError("no place")', "__import__('os').abort()", "sends null", marks=slow
        ),
        pytest.param(
            'raise ValueError("no place")',
            "self.turn += 1; raise ValueError",
            "changed the game",
            marks=slow,
        ),
    ],
)
def test_the_value_that_breaks_accept_is_reported(arena, old, new, expected):
    assert expected in failure(arena, write_game(ORDERS, (old, new)))[1]


@slow
def test_a_value_that_fails_against_only_one_of_a_rivals_examples_is_found(arena):
    fails = 'assert self.turn or {a[8:12] for a in actions} != {"0, 0", "2, 1"}; self.turn += 1'
    assert " against [" in failure(arena, write_game(ORDERS, ("self.turn += 1", fails)))[1]


def test_a_long_value_is_shown_exactly_but_briefly():
    assert shown({"a": "x" * 500 + "y"}) == '{"a": "<x × 500>y"}'


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ('sparring = ["random", "ace"]', "`sparring` names 'ace', but the game's bots are random"),
        pytest.param('ranked_by = "score"', '`ranked_by` must be "places" or', marks=slow),
        pytest.param('kits = Path("kits")', "`kits` is kits, which is not a folder", marks=slow),
    ],
)
def test_a_member_without_a_usable_value_is_named(arena, member, expected):
    game = write_game(NERVE, ('name = "nerve"', f'name = "nerve"; {member}'))
    promise, detail = failure(arena, game)
    assert promise == "members" and expected in detail


@slow
def test_sioux_passes_the_check(arena):
    assert arena.json("plugin", "check", "sioux", "--games", 8)["ok"]


@slow
def test_a_picture_that_cannot_be_shown_is_named(arena):
    drawing = (
        "from arena.game import Narrator\nclass Drawing(Narrator):\n"
        "    def picture(self, view, names): return '<svg viewBox=\"0 0 1 1\"><script/></svg>'\n"
        "Nerve.narrator = Drawing()\n"
    )
    (finding,) = arena.json("plugin", "check", write_game(NERVE + drawing), status=1)["findings"]
    assert (finding["name"], "element <script>" in finding["detail"]) == ("picture", True)


@slow
@pytest.mark.parametrize(
    ("old", "new", "status", "expected"),
    [
        ("def points(", "def over(self): ...\n\n    def points(", 1, "`over` is a method"),
        ('name = "nerve"', 'name = "nerve"; rank_by = "points"', 0, "Did you mean `ranked_by`?"),
        ('Path(__file__).with_name("rules.md")', 'Path("r.md")', 1, 'parent / "r.md"'),
        ("self.deal += 1", "Path('nowhere').read_text()", 1, "game.py, line 22)"),
    ],
)
def test_a_beginners_slip_is_named(arena, old, new, status, expected):
    game = write_game(NERVE, (old, new))
    assert expected in arena("plugin", "check", game, "--games", 1, status=status).out


def test_orders_in_a_text_are_also_tried_one_by_one():
    tried = list(hostile_values(["ES", "N hold", "3,0"]))
    wanted = [[], "S"], ["N", {}], {"1": "N", "2": []}, [3, -1]
    assert [each for each in wanted if each not in tried] == []
