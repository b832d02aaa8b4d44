"""Games whose actions no list could hold."""

import json
from pathlib import Path

import pytest

from arena.referee.output import read_open_answer
from arena.rulesets import DEEPEST_ACTION
from arena.submissions.languages import LANGUAGES
from tests.games.writing import write_game

AUCTION = """
import json, time
from arena.game import Game, State


class Bids(State):
    def __init__(self):
        self.spent, self.turn = [0, 0], 0

    def choices(self):
        return [['{"bid": 1}', '{"bid": 2}']] * 2

    def accept(self, seat, action):
        if isinstance(action, str):
            action = json.loads(action)
        if not isinstance(action, dict) or type(action.get("bid")) is not int:
            raise ValueError("send an object with a whole bid")
        if not 0 <= action["bid"] <= 10**6:
            raise ValueError("a bid is from 0 to a million.")
        return f"{action.pop('bid')} coins{action.get('say', '')}"

    def step(self, actions):
        self.spent = [n + int(each.split()[0]) for n, each in zip(self.spent, actions)]
        self.turn += 1
        self.over = self.turn == 3

    def view(self, seat):
        return {"spent": self.spent}

    def points(self):
        return self.spent


class Auction(Game):
    name = "auction"
    open_actions = True

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        return Bids()
"""


def sender(name, action, pause=0):
    """A bot that sends this text as its action in every turn."""
    Path(name).write_text(
        "import json, sys, time\n"
        "for request in map(json.loads, sys.stdin):\n"
        f"    action = {action!r} if request['type'] == 'turn' else '\"ready\"'\n"
        f"    time.sleep({pause})\n"
        """    print('{"id": %d, "action": %s}' % (request.get("id", 0), action), flush=True)\n"""
    )
    return name


def nested(depth):
    return '{"bid": 5, "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def test_any_json_is_recorded_as_the_game_words_it_and_replays(arena):
    game, bot = write_game(AUCTION), sender("rich.py", '{"bid": 70000}')
    (record,) = arena.json("--game", game, "match", bot, "random", "--transcript", "lines")
    assert [move["actions"][0] for move in record["moves"]] == ["70000 coins"] * 3
    assert {move["actions"][1] for move in record["moves"]} <= {"1 coins", "2 coins"}
    assert record["seats"][0]["points"] == 210000
    heard = arena("input", 1, "--seat", 0).out.splitlines()
    sent = map(json.loads, Path("lines").read_text().splitlines())
    assert heard == [
        each["line"] for each in sent if (each["seat"], each["direction"]) == (0, "to")
    ]
    assert json.loads(heard[0])["open_actions"] is True
    assert arena.json("verify")["ok"]


def test_each_wrong_action_costs_its_bot_the_game_with_a_reason(arena):
    too_deep = "its action had more than 32 lists or objects inside each other"
    cases = {
        '{"bid": -1}': ("illegal", "a bid is from 0 to a million"),
        "null": ("illegal", "send an object with a whole bid"),
        '{"bid": 1, "x": NaN}': ("illegal", "its action held NaN or an infinite number"),
        '{"bid": 1, "x": 1e999}': ("illegal", "its action held NaN or an infinite number"),
        nested(DEEPEST_ACTION + 1): ("illegal", too_deep),
        nested(30_000): ("illegal", too_deep),
        json.dumps('{"bid": 1, "say": "\\ud800"}'): (
            "illegal",
            "its action holds half of a surrogate pair",
        ),
        json.dumps("x" * 70_000): ("flood", "it printed a line of more than 64 KiB on stdout"),
    }
    edits = ("range(2, 3)", "range(8, 9)"), ("]] * 2", "]] * 8"), ("[0, 0], 0", "[0] * 8, 0")
    game = write_game(AUCTION, *edits)
    bots = [sender(f"b{number}.py", action) for number, action in enumerate(cases)]
    (record,) = arena.json("--game", game, "match", *bots)
    faults = [(seat["fault"]["kind"], seat["fault"]["detail"]) for seat in record["seats"]]
    assert faults == list(cases.values())
    assert {each for move in record["moves"] for each in move["actions"]} <= {"1 coins", "2 coins"}
    assert '{"bid": -1}' in arena("logs", 1).out
    assert arena.json("verify")["ok"]


def test_a_reply_that_cannot_be_read_is_not_left_to_time_out(arena):
    bots = sender("huge.py", "9" * 5000), sender("halved.py", '"\\ud800 "')
    (record,) = arena.json("--game", write_game(AUCTION), "match", *bots)
    for seat in record["seats"]:
        assert seat["fault"]["detail"].startswith("its reply could not be read as JSON: ")


def test_a_reply_that_is_sent_early_has_the_same_limit(arena):
    replies = f'{{"id": 0, "action": "ready"}}\n{{"id": 1, "action": {nested(99)}}}'
    Path("early.py").write_text(f"input()\nprint({replies!r}, flush=True)\ninput()\ninput()")
    (record,) = arena.json("--game", write_game(AUCTION), "match", "early.py", "random")
    assert "more than 32 lists" in record["seats"][0]["fault"]["detail"]


@pytest.mark.parametrize(
    "action", [nested(DEEPEST_ACTION), json.dumps('"\\' + "[" * 99), json.dumps([[]] * 99)]
)
def test_only_nesting_counts_as_depth(action):
    answer = read_open_answer(b'{"id": 1, "action": %b}' % action.encode())
    assert answer.action == json.loads(action)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("<= 10**6", "<= 0", "accept refuses its own example"),
        ('return f"{', 'return 5 or f"{', "accept must return a string"),
        ("def accept", "def acept", "needs State.accept"),
    ],
)
def test_a_mistake_in_accept_is_never_a_bots(arena, old, new, expected):
    game = write_game(AUCTION, (old, new))
    assert expected in arena("--game", game, "match", "random", "random", status=1).err
    assert arena.stored_games() == 0


@pytest.mark.slow
def test_a_slow_accept_is_on_nobodys_clock(arena):
    game = write_game(
        AUCTION, ("        if isinstance(a", "        time.sleep(1.2)\n        if isinstance(a")
    )
    bots = sender("quick.py", '{"bid": 1}'), sender("slower.py", '{"bid": 2}', pause=0.1)
    (record,) = arena.json("--game", game, "match", *bots, "--no-sandbox")
    assert [seat["fault"] for seat in record["seats"]] == [None, None]


def test_the_check_gives_the_games_reason_and_a_person_may_try_again(arena):
    game = ("--game", write_game(AUCTION))
    assert arena.json(*game, "check", sender("rich.py", '{"bid": 9}'))["ok"]
    told = arena(*game, "check", sender("poor.py", '{"bid": -9}'), status=1).out
    assert "a bid is from 0 to a million" in told
    assert '{"bid": -9}' in told
    typed = 'lots\n{"bid": -1}\n{"bid": 1}\n{"bid": 400}\n{"bid": 5000}\n'
    told = arena(*game, "play", "random", typed=typed).out
    assert "That is not legal: a bid is from 0 to a million. Try again" in told
    assert "5401" in told


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kit_plays_the_examples(arena, language):
    game = ("--game", write_game(AUCTION))
    arena(*game, "new", "fox", "--language", language)
    (record,) = arena.json(*game, "match", "fox", "random")
    assert [seat["fault"] for seat in record["seats"]] == [None, None]
