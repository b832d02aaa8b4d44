import json
import os
import random
import subprocess
import sys
import tomllib
from unittest import mock

import pytest

from arena.bot import Turn
from arena.sioux import VALUES, Position, Rules
from arena.training import bundled_bot, play_games
from tests.support import ROOT

BOTS = ROOT / "bots"
NAMES = sorted(manifest.parent.name for manifest in BOTS.glob("*/bot.toml"))
ODD_RULES = [
    Rules(target=1),
    Rules(max_hunts=1),
    Rules(target=8, raven_wins_prey=True, prey_supply=(3, 2, 0, 1, 2), max_hunts=16),
    Rules(prey_supply=(0,) * 5, max_hunts=3),
    Rules(target=4, victory_points=((0,) * 5, (0, 1, 2, 3, 4), (1000, 0, 0, 0, 0))),
]


def request(position, seat, events):
    return {
        "type": "turn",
        "id": 1,
        "seat": seat,
        "phase": position.phase,
        "legal": list(position.legal(seat)),
        "state": position.to_state(),
        "events": events,
        "time_left_ms": 10_000,
    }


def decisions(name, rivals, games, rules):
    """Each turn of a bot, with its answer."""
    made = []

    def choose(turn):
        made.append((turn, bundled_bot(name)(turn)))
        return made[-1][1]

    play_games([choose, *rivals], games, seed=7, rules=rules)
    return made


def test_the_bundle_is_complete_and_documented():
    assert len(NAMES) >= 6
    assert {"random", "highest", "boss"} <= set(NAMES)
    page = (ROOT / "docs/bots.md").read_text(encoding="utf-8")
    for name in NAMES:
        manifest = tomllib.loads((BOTS / name / "bot.toml").read_text(encoding="utf-8"))
        assert manifest["name"] == name
        assert manifest["description"]
        assert f"| `{name}` |" in page


@pytest.mark.parametrize(
    ("name", "seats"),
    [
        pytest.param(name, seats, marks=[pytest.mark.slow] * (name == "champion" and seats > 2))
        for name in NAMES
        for seats in (2, 3, 4, 5)
    ],
)
def test_a_bot_plays_legally(name, seats):
    # An illegal action would raise. A copy among the rivals makes for many ties.
    rivals = ["random", name, "gambler", "highest"][: seats - 1]
    for rules in [Rules(), *ODD_RULES]:
        assert decisions(name, rivals, 1, rules)


@pytest.mark.parametrize("name", NAMES)
def test_a_process_repeats_the_game_of_its_seed(name):
    position, rivals = Position(4, Rules(target=10)), random.Random(3)
    rng, memory, events = random.Random(2**52), {}, list(position.events)
    lines, expected = [json.dumps({"type": "start", "id": 0, "seed": 2**52})], ["ready"]
    while not position.over:
        actions = [rivals.choice(legal) if legal else None for legal in position.choices()]
        if actions[1]:
            lines.append(json.dumps(request(position, 1, events)))
            actions[1] = bundled_bot(name)(Turn(json.loads(lines[-1]), rng, memory))
            expected.append(actions[1])
            events = []
        events += position.step(actions)
    # Two games in one process, which has another hash seed. Only the champion needs numpy.
    replies = subprocess.check_output(
        [sys.executable, "-B" if name == "champion" else "-BS", BOTS / name / "bot.py"],
        input="\n".join(lines * 2),
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "1"},
        text=True,
        timeout=60,
    )
    assert [json.loads(reply)["action"] for reply in replies.splitlines()] == expected * 2


def test_highest_plays_high_takes_gifts_and_guards_its_prey():
    # The shaman can be worth 8, but not beside an 8.
    order = [*list(VALUES)[:7], "shaman", *list(VALUES)[7:], "hunter"]
    seen = set()
    for turn, action in decisions("highest", ["random", "gambler", "thief"], 40, Rules()):
        totals, tied = turn.position.totals, turn.position.tied or ()
        costly = any(totals[seat] < totals[turn.seat] for seat in tied)
        seen.add((turn.phase, costly))
        if turn.phase in ("hunt", "shaman"):
            assert action == max(turn.legal, key=order.index)
        elif turn.phase == "gift":
            assert action != "decline"
        elif turn.phase == "challenge":
            assert (action == "challenge") == costly
        else:
            assert (action == "raven") == (costly and "raven" in turn.legal)
    assert len(seen) == 7  # Five phases, two of them both ways.


@pytest.mark.slow
def test_the_boss_beats_three_random():
    # benchmarks/boss.py measures this over 2,000 games.
    assert play_games(["boss", *["random"] * 3], games=12, seed=7).wins[0] >= 0.65


@pytest.mark.parametrize(("shown", "next_card"), [("13 12 11 10", "9"), ("raven 2 3 4", "5")])
def test_the_boss_learns_a_habit(shown, next_card):
    """Far behind, it ties with the leader, whose card it can tell only from earlier hunts."""
    position, rng, memory = Position(2, Rules(target=100)), random.Random(0), {}
    for mine, theirs in zip(["6", "7", "8", "shaman"], shown.split(), strict=True):
        bundled_bot("boss")(Turn(request(position, 0, position.events), rng, memory))
        events = position.step([mine, theirs])
        while position.phase != "hunt":
            events += position.step([legal[0] if legal else None for legal in position.choices()])
        position.events = events
    last = request(position, 0, position.events)
    last["state"]["prey"] = [[], [5] * 18]
    last["state"]["hands"][1] = [other for other in position.hands[1] if other != "raven"]
    assert bundled_bot("boss")(Turn(last, rng, memory)) == next_card


def test_the_boss_bounds_its_search_however_long_the_game():
    steps = 0
    step = Position.step

    def counted(position, actions):
        nonlocal steps
        steps += 1
        return step(position, actions)

    with mock.patch.object(Position, "step", counted):
        made = decisions("boss", ["random"] * 4, 1, Rules(target=1000, max_hunts=200))
    assert len(made) > 500
    assert 5000 < steps < 11_000
