"""Bad manners that are no fault: the bot plays on, and the game is the one it would have been."""

import pytest

from arena.records import log_text
from tests.sandbox.rig import BACKENDS, ZOO, under

BOTS = sorted(path.stem for path in (ZOO / "harmless").glob("*.py"))


def play(rig, name):
    return rig.play(rig.from_zoo(f"harmless/{name}.py"), rig.rival)


@pytest.fixture(scope="module")
def proper_moves(rigs):
    rig = rigs("none")
    return rig.play(rig.rival, rig.rival).moves


@under(*BACKENDS, "portable")
@pytest.mark.parametrize("name", BOTS)
def test_plays_on_without_a_fault(rig, name, proper_moves):
    outcome = play(rig, name)
    assert [seat.fault for seat in outcome.seats] == [None, None]
    assert outcome.moves == proper_moves
    assert outcome.seats[1].log == ()
    assert outcome.sandbox == rig.host.backend


def test_a_long_log_keeps_its_head_and_tail(rig):
    log = log_text(play(rig, "megabytes_on_stderr").seats[0].log)
    assert log.startswith("first words\n")
    assert log.endswith("chatter\nlast words\n")
    assert "bytes left out]" in log
    assert 64 << 10 < len(log) < 65 << 10


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("debug_prints", "thinking about my next action...\n"),
        ("debug_prints_of_json", '{"best": {"id": 1, "action": "13"}}\n'),
        ("invalid_utf8", "\ufffd\ufffd garbage\n"),
    ],
)
def test_prints_go_to_the_log(rig, name, words):
    assert words in log_text(play(rig, name).seats[0].log)
