"""What the page of a replay holds, for a game other than Sioux."""

import json
import zlib
from pathlib import Path
from random import Random

import pytest

from arena import plugins
from arena.game import Chance
from arena.records import GameRecord, Limits, Move, Outcome, Player, SeatResult, Slot
from arena.reports.narration import scenes
from arena.rulesets import Play, make_ruleset
from arena.web import frames
from arena.web.changes import Changes
from tests.support import ROOT
from tests.web.hosting import PAGELESS_NERVE, changed, frames_in, readable, text_of
from tests.web.test_site import broken_links

SKIRMISH = (ROOT / "benchmarks/skirmish.py").read_text()
FAILING = """
from arena.game import Narrator

class Failing(Narrator):
    def picture(self, view, names):
        return '<svg viewBox="0 0 1 1"/>' if view["deal"] == 1 else open(__file__ + ".missing")
    def board(self, view, names):
        return None
    def sentence(self, event, names):
        return event["no such field"]

Nerve.narrator = Failing()
"""


def record_of(source, **options):
    """A game between two seats that take their last choice."""
    rules = make_ruleset(plugins.Plugin("game.py", source), **options)
    play, moves = Play(rules, 2, Chance(1)), []
    while not play.state.over:
        moves.append(Move("turn", tuple(each[-1] if each else None for each in play.choices())))
        play.step(moves[-1].actions)
    players = tuple(Player(n, name, 1, "") for n, name in enumerate(("fox", "hare")))
    seats = (SeatResult(1, 1), SeatResult(2, 0))
    outcome = Outcome(seats, {}, tuple(moves), draws=tuple(play.chance.draws))
    return GameRecord(1, None, Slot(1, 1, 1), True, rules, Limits(), False, "", players, outcome)


def shown(record, problems):
    return [*frames_in(f'<script id="frames">{frames.packed(record, problems)}</script>')]


def test_the_changes_give_back_any_text():
    rng, changes, pieces = Random(1), Changes(), []
    words = ["<g>", "</g>", "<rect x='", "M", "\n", "0", "007", "12", "9" * 20, "-1.5", "🦊", "é"]
    parts = rng.choices(words, k=200)
    for _ in range(500):
        at = rng.randrange(len(parts) + 1)
        parts[at : at + rng.randrange(12)] = rng.choices(words, k=rng.randrange(12))
        pieces = changed(pieces, json.loads(json.dumps(changes.to("".join(parts)))))
        assert "".join(pieces) == "".join(parts)


@pytest.mark.parametrize("form", ['<rect x="{}" y="{}"/>', "M{} {}h1v1z", "\nunit {} at {}"])
def test_a_small_change_of_a_large_frame_costs_little(form):
    rng, changes = Random(1), Changes()
    parts = [form.format(rng.randrange(10**6), rng.randrange(10**6)) for _ in range(3000)]
    assert len(zlib.compress("".join(parts).encode())) > 15_000
    assert len(json.dumps(changes.to("".join(parts)))) > 1 << 15
    del parts[100:150]
    parts.insert(1000, form.format(1, 2))
    parts[2000] = form.format(3, 4)
    assert len(json.dumps(changes.to("".join(parts)))) < 150


@pytest.mark.slow
def test_500_turns_of_pictures_are_small():
    record, problems = record_of(SKIRMISH), {}
    content = frames.packed(record, problems)
    found = [*frames_in(f'<script id="frames">{content}</script>')]
    assert (len(found), problems) == (502, {})
    assert min(len(frame.shown) for frame in found) > 35_000
    assert len(content) < 70_000


def test_a_deals_result_stands_above_its_own_cards():
    record = record_of(PAGELESS_NERVE, deals=2)
    found = shown(record, {})
    assert [(each.anchor, each.shown.split("\n")[0], "win (" in each.text) for each in found] == [
        ("move-0", "deal: 1", False),
        ("move-1", "deal: 1", False),
        ("move-2", "deal: 1", True),
        ("move-2", "deal: 2", False),
        ("move-3", "deal: 2", False),
        ("move-4", "deal: 2", True),
        ("result", "deal: 2", False),
    ]
    assert [scene.board for scene in scenes(record)] == [frame.shown for frame in found[:-1]]


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MOST_MOVES", 9), ("MOST_SECONDS", -1), ("MOST_DRAWN", 500), ("MOST_PACKED", 1)],
)
def test_a_replay_stops_at_each_limit_and_says_so(monkeypatch, limit, value):
    monkeypatch.setattr(frames, limit, value)
    *moves, result = shown(record_of(PAGELESS_NERVE, deals=50), problems := {})
    last = int(moves[-1].anchor.removeprefix("move-"))
    assert last < 20
    assert f"stops after {last} of its 100 moves" in problems["length"]
    assert (result.text, result.shown) == ("fox wins with 1 point.", "The end is not shown.")


@pytest.mark.slow
def test_a_game_of_100_000_moves_makes_a_small_page():
    record = record_of(PAGELESS_NERVE.replace("<= 1000", "<= 50_000"), deals=50_000)
    assert len(frames.packed(record, problems := {})) < 500_000
    assert "of its 100,000 moves" in problems["length"]


def test_a_failing_narrator_spoils_neither_page_nor_site(arena, tmp_path):
    Path("game.py").write_text(PAGELESS_NERVE + FAILING)
    arena("--game", "game.py", "match", "random", "random", "--rule", "deals=2", "--seed", 1)
    arena("site", "site")
    page = Path("site/games/1.html").read_text("utf-8")
    first, *_, last = frames_in(page)
    assert (first.is_picture, first.text) == (True, "deal (number: 1).")
    assert (last.is_picture, last.shown[:7]) == (False, "deal: 2")
    for why in "'game.py.missing' (game.py, line", "board must return a string", "no such field":
        assert text_of(page).count(why) == 1
    assert str(tmp_path) not in readable(Path("site/games/1.html"))
    assert not list(broken_links(Path("site")))


def test_the_seats_of_a_bot_that_sits_twice_are_told_apart(arena):
    table = arena("match", "random", "random", "--rule", "target=3", "--seed", 1).out
    assert sorted(line.split()[1] for line in table.splitlines()[2:4]) == ["0", "1"]
    arena("site", "site")
    page = text_of(Path("site/games/1.html").read_text("utf-8"))
    winters, _, result = page.rpartition("Winter by winter")[2].partition(" Result ")
    for part in winters, result, arena("replay", 1).out.rpartition("place")[2]:
        assert "random (seat 0)" in part and "random (seat 1)" in part
