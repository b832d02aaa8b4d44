import json
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

from arena.sioux import CARDS, IllegalAction, Position, Rules
from tests.sioux.strategies import any_game

GAMES = list(map(json.loads, Path(__file__).with_name("games.jsonl").read_text().splitlines()))


def after(cards, prey=None, hands=None, **rules):
    """The position after one reveal of `cards`."""
    cards = cards.split()
    state = Position(len(cards), Rules(**rules)).to_state()
    state["prey"] = prey or state["prey"]
    state["hands"] = hands or state["hands"]
    if "hunter" in cards:
        state["hunter"] = cards.index("hunter")
        state["hands"][state["hunter"]].append("hunter")
    position = Position.from_state(state)
    position.step(
        [card if legal else None for card, legal in zip(cards, position.choices(), strict=True)]
    )
    return position


@pytest.mark.parametrize(
    ("cards", "prey"),
    [
        ("13 4 9 raven", [[4], [], [], []]),
        ("12 5 5", [[5, 2], [], []]),
        ("shaman shaman 6", [[], [], []]),
        ("shaman 6 7 8", [[], [], [], [1]]),
        ("hunter 13 13", [[3], [], []]),
        ("hunter raven 13", [[], [3], []]),
        ("hunter raven raven", [[], [], []]),
    ],
)
def test_a_hunt_without_further_choices(cards, prey):
    position = after(cards)
    assert (position.prey, position.phase, position.hunt) == (prey, "hunt", 2)


@pytest.mark.parametrize(("value", "prey"), [("6", [[], [1], []]), ("8", [[1], [], []])])
def test_a_lone_shaman_picks_a_free_value(value, prey):
    position = after("shaman 7 3")
    assert position.choices() == [("6", "8"), (), ()]
    position.step([value, None, None])
    assert position.prey == prey


@pytest.mark.parametrize(
    ("duel", "totals"),
    [
        (None, [2, 5, 0]),
        (["raven", "2", None], [5, 2, 0]),
        (["2", "raven", None], [5, 2, 0]),
        (["raven", "raven", None], [2, 5, 0]),
        (["3", "2", None], [2, 5, 0]),
    ],
)
def test_two_shamans_swap_unless_exactly_one_raven_stops_it(duel, totals):
    position = after("shaman shaman 4", prey=[[5], [2], []])
    position.step(["challenge" if duel else "accept", "accept", None])
    if duel:
        position.step(duel)
    assert position.totals == totals


def test_a_player_without_cards_lays_none_in_a_duel():
    position = after("9 9", [[5], []], [["raven", "2", "9"], ["9"]], raven_wins_prey=True)
    position.step(["challenge", None])
    position.step(["raven", None])
    assert position.totals == [6, 0]
    assert position.hands == [list(CARDS)] * 2


def test_drawing_level_earns_the_smallest_card():
    position = after("10 8 2", prey=[[5], [4, 3], []])
    assert position.choices() == [("1", "decline"), (), ()]
    position.step(["1", None, None])
    assert position.totals == [10, 4, 0]


def test_a_short_supply_pays_what_it_can():
    position = after("13 raven", prey_supply=(1, 0, 0, 2, 0))
    assert (position.prey[0], position.supply) == ([4, 4, 1], [0] * 5)


@pytest.mark.parametrize("actions", [["2"], ["2", "hunter"], ["2", None], ["2", 3]])
def test_an_illegal_step_changes_nothing(actions):
    position = Position(2)
    with pytest.raises(IllegalAction):
        position.step(actions)
    assert position == Position(2)


@pytest.mark.parametrize(
    "options",
    [
        {"target": 0},
        {"target": True},
        {"max_hunts": "9"},
        {"raven_wins_prey": 1},
        {"prey_supply": [1, 2]},
        {"victory_points": [[2, 1]] * 3},
        {"victory_points": 4},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Position(3, Rules.from_json(options))


@pytest.mark.parametrize("game", GAMES, ids=range(len(GAMES)))
def test_reference_game(game):
    position = Position(game["players"], Rules.from_json(game["rules"]))
    events = []
    for move in game["moves"]:
        assert (position.phase, position.totals) == (move["phase"], move["totals"])
        events += position.step(move["actions"])
    assert position.over
    assert game["winters"] == [
        {"hunts": event["hunts"], "totals": event["totals"], "points": event["earned"]}
        for event in events
        if event["type"] == "winter_end"
    ]
    assert (position.points, position.places()) == (game["points"], game["places"])


seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)


def random_actions(position, rng):
    return [rng.choice(legal) if legal else None for legal in position.choices()]


@seeded
@any_game
def test_permuting_the_seats_permutes_the_outcome(players, seed, rules):
    rng = random.Random(seed)
    order = rng.sample(range(players), players)
    position, mirror = Position(players, rules), Position(players, rules)
    while not position.over:
        actions = random_actions(position, rng)
        mirrored = [actions[seat] for seat in order]
        if position.phase == "gift":
            mirrored = [str(order.index(int(a))) if a and a.isdigit() else a for a in mirrored]
        position.step(actions)
        mirror.step(mirrored)
        assert mirror.prey == [position.prey[seat] for seat in order]
    assert mirror.places() == [position.places()[seat] for seat in order]


@seeded
@any_game
def test_cards_are_conserved(players, seed, rules):
    rng = random.Random(seed)
    position = Position(players, rules)
    while not position.over:
        for event in position.events:
            if event["type"] == "winter_start":
                paid = Counter()
            if event["type"] in ("winter_start", "refill"):
                spent = [[] for _ in range(players)]
            elif event["type"] in ("reveal", "duel"):
                for seat, card in enumerate(event["cards"]):
                    spent[seat] += [card] if card else []
            elif event["type"] == "prey":
                paid.update(event["cards"])
        for seat, hand in enumerate(position.hands):
            dealt = [*CARDS, "hunter"] if position.hunter == seat else CARDS
            assert Counter(hand + spent[seat]) == Counter(dealt)
        assert Counter(card for pile in position.prey for card in pile) == paid
        assert position.totals == list(map(sum, position.prey))
        if rules.prey_supply:
            stock = tuple(left + paid[worth] for worth, left in enumerate(position.supply, 1))
            assert stock == rules.prey_supply
        position.step(random_actions(position, rng))


@seeded
@any_game
def test_every_game_ends_and_its_state_rebuilds_it(players, seed, rules):
    rng = random.Random(seed)
    position = Position(players, rules)
    most_steps_a_hunt = 5
    for _ in range(3 * rules.max_hunts * most_steps_a_hunt):
        if position.over:
            break
        rebuilt = Position.from_state(json.loads(json.dumps(position.to_state())))
        copy, actions = position.copy(), random_actions(position, rng)
        assert position.step(actions) == rebuilt.step(actions) == copy.step(actions)
        assert position == rebuilt == copy
    assert position.over
    assert not any(position.choices())


@seeded
@any_game
def test_playing_out_is_stepping_at_random(players, seed, rules):
    stepped, quick, rng = Position(players, rules), Position(players, rules), random.Random(seed)
    events = []
    while not stepped.over:
        events += stepped.step(
            [rng.choice(legal) if legal else None for legal in stepped.choices()]
        )
    assert quick.play_out(random.Random(seed)) == events
    assert quick == stepped
    assert not any(quick.choices())


def test_identical_players_tie_until_the_hunts_run_out():
    position = Position(3)
    while not position.over:
        position.step([legal[0] if legal else None for legal in position.choices()])
    assert (position.hunt, position.places()) == (100, [1, 1, 1])
