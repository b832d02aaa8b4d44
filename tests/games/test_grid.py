"""What `arena plugin new` writes, and the promises of its grid game. That has its own tests too."""

import copy
import json
import re
import shlex
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random

import pytest

from arena import game_code
from arena.assets import ANY_GAME
from arena.authoring.templates import Template, first_commands
from arena.game import Chance
from arena.reports.pictures import drawn
from tests.support import needs
from tests.web.hosting import MARKUP

GRID = ANY_GAME / "grid"
CELLS = list(product(range(24), repeat=2))
ORDERS = ["N", "E", "S", "W", "hold"]
VALUES = [
    *(None, True, 1, -1.5, 10**400, [], {}, ["N", "E", "S"], [["N"]], {"1": {"1": "N"}}),
    *("", " ", "n", "HOLD", "1", "4", "01", "canary", "\0", "\ud800", "N" * 60_000, "{}"),
    *("N E S", "N E", "N E S W", "N canary S", " n\te\nhold "),
]


@pytest.fixture(scope="module")
def game():
    return game_code.find(str(GRID)).plugin().game


def wander(game, seats, seed, **options):
    """The state after each turn. Crews mostly keep their heading, and so run into their rivals."""
    state, rng = game.start(seats, game.defaults | options, Chance(seed)), Random(seed)
    orders = [["hold"] * state.rules["crews"]] * seats
    while not state.over:
        orders = [[rng.choice([old] * 5 + ORDERS) for old in each] for each in orders]
        state.step([" ".join(each) for each in orders])
        yield state


def apart(a, b):
    return sum(min(abs(i - j), 24 - abs(i - j)) for i, j in zip(a, b, strict=True))


def in_sight(state, seat):
    """Worked out from the rules page, and not by the game's code."""
    crews = {crew.cell for crew in state.crews if crew.seat == seat}
    wires, reach = state.view(None)["wires"], state.rules["sight"]
    near = {cell for cell in CELLS for crew in crews if apart(cell, crew) <= reach}
    return near | {(x, y) for x, y in CELLS if wires[y][x] == "ABCD"[seat]}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_nothing_in_the_fog_bears_on_a_view_or_an_example(game, seats):
    rng = Random(seats)
    for state in wander(game, seats, seed=seats):
        if state.turn % 10:
            continue
        seat, other = rng.randrange(seats), copy.deepcopy(state)
        hidden = sorted(set(CELLS) - in_sight(state, seat))
        for cell in hidden:
            other.land[cell] = rng.choice(".#123")
            other.wires[cell] = other.live[cell] = (seat + 1) % seats
        for crew in other.crews:
            crew.cell = rng.choice(hidden) if crew.cell in hidden else crew.cell
        other.news = []
        view = state.view(seat)
        assert (view, state.choices()) == (other.view(seat), other.choices())
        assert [(x, y) for x, y in CELLS if view["land"][y][x] == "?"] == hidden


def test_events_are_about_what_a_seat_has_just_seen_and_name_no_attacker(game):
    kinds, before = set(), None
    for state in wander(game, 4, seed=1, sight=2, crews=6):
        views = [state.view(seat) for seat in range(4)]
        for seat in range(4) if before else ():
            for event in state.events(seat):
                x, y = event["x"], event["y"]
                assert event["seat"] == seat
                assert {before[seat]["land"][y][x], views[seat]["land"][y][x]} != {"?"}
                if event["type"] == "broken":
                    assert set(event) == {"type", "seat", "x", "y"}
                if event["type"] == "blocked":
                    rivals = [each for each in before[seat]["crews"] if each["seat"] != seat]
                    assert any(apart((x, y), (each["x"], each["y"])) <= 1 for each in rivals)
                assert f"({x}, {y})" in game.narrator.sentence(event, "abcd")
                kinds.add(event["type"])
        before = views
    assert kinds == {"lit", "dark", "cut", "broken", "blocked"}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_seats_that_give_the_same_orders_fare_exactly_alike(game, seats):
    state, rng = game.start(seats, game.defaults, Chance(seats)), Random(seats)
    while not state.over:
        orders = " ".join(rng.choices(ORDERS[:4], k=3))
        for _ in range(4):
            state.step([orders] * seats)
    assert len(set(state.points())) == 1
    assert state.points()[0] > 0


def test_any_json_value_is_played_or_refused_in_the_games_own_words(game):
    state, refusals = game.start(2, game.defaults, Chance(0)), set()
    objects = [{key: value} for key in VALUES if isinstance(key, str) for value in VALUES]
    for action in [*VALUES, *objects]:
        try:
            record = state.accept(0, action)
        except ValueError as error:
            refusals.add(re.sub(r"crew \d", "crew N", str(error)))
        else:
            assert state.accept(1, record) == record
            state.step([record, record])
    assert state.turn > 0
    assert refusals == {
        'the orders must be an object such as {"1": "N"}, or text',
        'orders as text need one word for each crew, as in "N E S"',
        "each key of the orders must be a crew's id: 1, 2, 3",
        'the order for crew N must be "N", "E", "S", "W" or "hold"',
    }


def test_a_picture_is_valid_with_any_name_and_marks_what_has_just_happened(game):
    names = [MARKUP, "王" * 50, "فريق", ""]
    state = next(s for s in wander(game, 4, seed=1) if any(e["type"] == "cut" for e in s.news))
    view = json.loads(json.dumps(state.view(None)))
    picture = drawn(game, view, names)
    assert "&lt;/script&gt;" in picture
    assert f">{max(view['scores'])}<" in picture
    assert picture != drawn(game, view | {"news": []}, names)


def test_the_rules_page_gives_the_true_defaults_and_names_every_field(game):
    page = game.rules_page.read_text()
    links = set(re.findall(r'\[(\d+)\]\(#options "(\w+)"\)', page))
    assert links == {(str(value), option) for option, value in game.defaults.items()}
    assert all(f"`{field}`" in page for field in next(wander(game, 2, seed=0)).view(0))


@pytest.mark.parametrize(
    ("folder", "name"), [("Île aux ours", "ile-aux-ours"), ("!", "livewire"), ("1", "1")]
)
def test_the_game_is_named_after_its_folder(arena, folder, name):
    arena("plugin", "new", folder, "--template", "grid")
    assert game_code.find(folder).plugin().game.name == name
    assert Path(folder, "bots/sparky/bot.py").is_file()


@pytest.mark.parametrize("folder", ["sioux", "openspiel:x", "-x", "~"])
def test_a_folder_that_could_mean_something_else_is_printed_as_a_path(folder):
    check, _ = first_commands(Path(folder), "name", Template.cards)
    assert shlex.split(check)[-1] == f"./{folder}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "folder"),
    [("cards", "random"), ("grid", "random"), ("grid", "sioux"), ("grid", "my games/Żubr's 島")],
)
def test_the_printed_commands_work(arena, template, folder):
    said = arena("plugin", "new", folder, "--template", template).out
    check, match = (shlex.split(line) for line in said.splitlines()[-2:])
    short = "--rule", "turns=2" if template == "grid" else "deals=2"
    assert "is ready" in arena(*check[1:], *short, "--games", 1).out
    records = arena.json(*match[1:], *short, "--seed", "s" * 32)
    assert len(records) == 10
    assert not any(seat["fault"] for record in records for seat in record["seats"])


@pytest.mark.slow
def test_a_new_grid_game_passes_its_own_tests(arena):
    arena("plugin", "new", "random", "--template", "grid")
    pytest_itself = Path(sys.executable).with_name("pytest")
    ran = subprocess.run([pytest_itself, "-q"], cwd="random", capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.slow
def test_every_map_has_all_its_towns_within_reach(game):
    for seats, seed in product([2, 3, 4], range(100)):
        state = game.start(seats, game.defaults, Chance(seed))
        reached = state.stations[:1]
        unreached = {cell for cell in CELLS if state.land[cell] not in "#S"}
        for x, y in reached:
            around = {
                ((x + dx) % 24, (y + dy) % 24) for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]
            }
            reached += around & unreached
            unreached -= around
        assert len(state.towns.keys() & set(reached)) == 24, (seats, seed)


@pytest.mark.slow
@pytest.mark.parametrize("bots", [("sparky", "kit"), ("kit", "random")])
def test_sparky_beats_the_kit_and_the_kit_beats_random(arena, bots):
    arena("--game", GRID, "new", "kit")
    records = arena.json("--game", GRID, "match", *bots, "--games", 12, "--seed", "s" * 32)
    assert not any(seat["fault"] for record in records for seat in record["seats"])
    assert sum(record["seats"][0]["place"] == 1 for record in records) >= 10


@pytest.mark.slow
def test_a_bot_in_c_gives_its_own_orders_as_text(arena):
    needs("gcc")
    arena("--game", GRID, "new", "plain", "--language", "c")
    bot = Path("plain/bot.c")
    bot.write_text(re.sub(r"return turn->legal.*", 'return "n  hold W";', bot.read_text()))
    arena("--game", GRID, "match", "plain", "random", "--rule", "turns=2", "--seed", "s" * 32)
    (record,) = arena.export()
    assert [move["actions"][0] for move in record["moves"]] == ["N hold W"] * 2
