import sys
from types import ModuleType

import pytest

from arena.sioux import IllegalAction, Rules
from arena.training import bundled_bot, play_games

SHORT = Rules(target=6, max_hunts=8)


def at_random(turn):
    return turn.rng.choice(turn.legal)


def first(turn):
    return turn.legal[0]


def recording(turns):
    def choose(turn):
        turns.append(turn)
        return at_random(turn)

    return choose


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_the_shares_add_up(count):
    summary = play_games([at_random] * count, games=20, rules=SHORT)
    assert [len(places) for places in summary.places] == [count] * 20
    assert sum(summary.wins) == pytest.approx(1)
    assert sum(summary.scores) == pytest.approx(count / 2)


def test_a_seed_repeats_its_games():
    one, again, other = (play_games([at_random] * 3, 20, seed, SHORT) for seed in (1, 1, 2))
    assert one == again != other


def test_a_shared_place_is_split():
    summary = play_games([first] * 4, games=2, rules=SHORT)
    assert summary == ([0.25] * 4, [0.5] * 4, [[1] * 4] * 2)


def test_results_follow_the_player_from_seat_to_seat():
    seats = []

    def thirteen(turn):
        seats.append(turn.seat)
        return "13"

    summary = play_games([first, thirteen, first], games=4, rules=Rules(max_hunts=1))
    assert seats[::3] == [1, 2, 0, 1]
    assert summary == ([0, 1, 0], [0.25, 1, 0.25], [[2, 1, 2]] * 4)


def test_memory_and_random_numbers_belong_to_one_seat_in_one_game():
    turns = []
    play_games([recording(turns)] * 2, games=3, rules=SHORT)
    assert len({id(turn.memory) for turn in turns}) == len({id(turn.rng) for turn in turns}) == 6


def test_a_player_sees_the_rules_and_every_hunt_once():
    turns = []
    play_games([recording(turns), at_random], games=1, rules=Rules(target=1000, max_hunts=20))
    assert turns[0].position.rules.target == 1000
    assert all(tuple(turn.legal) == turn.position.legal(turn.seat) for turn in turns)
    events = [event for turn in turns for event in turn.events]
    hunts = [(event["winter"], event["hunt"]) for event in events if event["type"] == "reveal"]
    assert len(hunts) >= 58
    assert hunts == [(winter, hunt) for winter in (1, 2, 3) for hunt in range(1, 21)][: len(hunts)]


def test_a_player_cannot_disturb_the_game_or_a_rival():
    def vandal(turn):
        action = at_random(turn)
        for spoiled in (*turn.position.hands, *turn.position.prey, *turn.events, turn.legal):
            spoiled.clear()
        return action

    seen = []
    for rival in (at_random, vandal):
        turns = []
        play_games([rival, recording(turns)], games=2, rules=SHORT)
        seen.append([(turn.position, turn.events) for turn in turns])
    assert seen[0] == seen[1]


def test_a_number_is_taken_for_its_card():
    assert play_games([lambda turn: 13, first], games=1, rules=Rules(max_hunts=1)).wins == [1, 0]


@pytest.mark.parametrize("answer", ["hunter", None, True, ["2"]])
def test_an_illegal_action_names_its_function(answer):
    def confused(turn):
        return answer

    with pytest.raises(IllegalAction, match=r"confused in seat 1 returned .* phase hunt"):
        play_games([first, confused])


def test_a_players_own_exception_passes_through():
    with pytest.raises(ZeroDivisionError):
        play_games([first, lambda turn: 1 / 0])


@pytest.mark.parametrize(
    ("count", "options", "cause"),
    [
        (1, {}, "2 to 5 players"),
        (6, {}, "2 to 5 players"),
        (2, {"games": 0}, "games"),
        (2, {"rules": Rules(target=0)}, "target"),
    ],
)
def test_bad_arguments_are_refused(count, options, cause):
    with pytest.raises(ValueError, match=cause):
        play_games([first] * count, **options)


def test_a_bundled_bot_plays_by_name():
    by_name = play_games(["random", "boss"], games=3, seed=1, rules=SHORT)
    assert by_name == play_games([at_random, bundled_bot("boss")], games=3, seed=1, rules=SHORT)


def test_a_bundled_bots_modules_and_the_callers_do_not_meet(monkeypatch):
    monkeypatch.setitem(sys.modules, "search", mine := ModuleType("search"))
    path = sys.path.copy()
    play_games([bundled_bot.__wrapped__("boss"), first], games=1, rules=SHORT)
    assert (sys.modules["search"], sys.path) == (mine, path)
    assert "habits" not in sys.modules


@pytest.mark.parametrize(
    ("players", "error", "words"),
    [
        (["bos", first], ValueError, "no bundled bot 'bos'. Name one of boss, .*timid; for a bot"),
        (["kits/python", first], ValueError, "no bundled bot"),
        ([None, first], TypeError, "neither a `choose` function nor"),
        ("boss", TypeError, "give a list"),
    ],
)
def test_what_is_no_player_is_refused(players, error, words):
    with pytest.raises(error, match=words):
        play_games(players)
