import doctest
import json
import os
import random
import re
import subprocess
import sys

import pytest

import arena.batch
import arena.bot
import arena.rl
import arena.sioux
import arena.training
from arena.bot import Turn
from arena.sioux import Position, Rules
from tests.support import ROOT

REFERENCE = (ROOT / "docs/library.md").read_text(encoding="utf-8")


def start(seed=1):
    return {"type": "start", "id": 0, "legal": ["ready"], "seed": seed}


def turn(number=1, position=None, seat=0):
    position = position or Position(3)
    return {
        "type": "turn",
        "id": number,
        "seat": seat,
        "phase": position.phase,
        "legal": list(position.legal(seat)),
        "state": position.to_state(),
        "events": position.events,
        "time_left_ms": 9000,
    }


def command(source):
    # Without site-packages, as only the standard library may be counted on in the sandbox.
    return {
        "args": [sys.executable, "-S", "-c", source],
        "env": {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": ""},
        "text": True,
    }


def bot(*body):
    lines = ["from arena.bot import run", "def choose(turn):", *(f"  {line}" for line in body)]
    return "\n".join([*lines, "run(choose)"])


def talk(source, *messages):
    lines = [message if isinstance(message, str) else json.dumps(message) for message in messages]
    return subprocess.run(
        **command(source), input="\n".join(lines) + "\n", capture_output=True, timeout=60
    )


def actions(finished):
    return [json.loads(line)["action"] for line in finished.stdout.splitlines()]


def test_every_request_is_answered_and_nothing_else():
    unknown = {"type": "weather", "snow": True}
    finished = talk(bot("return turn.legal[-1]"), start(), "", unknown, turn(7), {"type": "end"})
    assert finished.returncode == 0
    assert list(map(json.loads, finished.stdout.splitlines())) == [
        {"id": 0, "action": "ready"},
        {"id": 7, "action": "shaman"},
    ]


def test_a_reply_arrives_while_stdin_is_open():
    source = "import signal; signal.alarm(60)\n" + bot("return '2'")  # Fail, rather than hang.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(**command(source), **pipes) as process:
        for request, action in [(start(), "ready"), (turn(), "2")]:
            print(json.dumps(request), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["action"] == action


def test_prints_go_to_the_log():
    finished = talk(bot("print('hm', end='')", "return '2'"), start(), turn())
    assert (actions(finished), finished.stderr) == (["ready", "2"], "hm")


def test_each_game_has_its_own_memory_and_random_numbers():
    source = bot(
        "turn.memory['turns'] = turn.memory.get('turns', 0) + 1",
        "return [turn.memory['turns'], turn.rng.random()]",
    )
    games = [message for seed in (5, 6, 5) for message in (start(seed), turn(1), turn(2))]
    expected = []
    for rng in map(random.Random, (5, 6, 5)):
        expected += ["ready", [1, rng.random()], [2, rng.random()]]
    assert actions(talk(source, *games)) == expected


def test_an_exception_ends_the_bot_with_its_traceback():
    finished = talk(bot("return 1 / 0"), start(), turn())
    assert (finished.returncode, actions(finished)) == (1, ["ready"])
    assert "ZeroDivisionError" in finished.stderr


def test_a_turn_rebuilds_the_position_once():
    position = Position(3, Rules(target=9, prey_supply=(1, 2, 3, 4, 5)))
    position.step(["7", "shaman", "3"])
    request = json.loads(json.dumps(turn(position=position, seat=1)))
    asked = Turn(request, random.Random(0), {})
    assert (asked.seat, asked.phase, asked.legal) == (1, "shaman", ["6", "8"])
    assert (asked.events, asked.time_left_ms) == (position.events, 9000)
    assert asked.position == position == Position.from_request(request)
    assert asked.position is asked.position


@pytest.mark.parametrize(
    ("module", "allowed"),
    [
        ("arena.bot", "arena(.bot|.sioux.*)?"),
        ("arena.training", "arena(.bot|.sioux.*|.training.*|.assets)?"),
    ],
)
def test_the_library_imports_only_the_standard_library(module, allowed):
    # Here site-packages is in reach, so that an optional import of pydantic or numpy would show.
    source = f"import sys; old = set(sys.modules); import {module}; print(*set(sys.modules) - old)"
    imported = subprocess.check_output([sys.executable, "-c", source], cwd=ROOT, text=True).split()
    foreign = [name for name in imported if name.split(".")[0] not in sys.stdlib_module_names]
    assert module in foreign
    assert [name for name in foreign if not re.fullmatch(allowed, name)] == []


def examples(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", REFERENCE, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


def test_the_reference_shows_real_output():
    text = "\n".join(examples("pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, "library.md", None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("source", examples("python"), ids=lambda _: "bot")
def test_the_bot_in_the_reference_plays(source):
    assert actions(talk(source, start(), turn()))[1] in turn()["legal"]
    namespace = {"__name__": "example"}
    exec(source, namespace)
    arena.training.play_games([namespace["choose"]] * 2, games=1, rules=Rules(target=8))


def test_the_reference_covers_every_public_name():
    names = [*arena.bot.__all__, *arena.sioux.__all__, *arena.training.__all__]
    names += [*arena.batch.__all__, *arena.rl.__all__]
    names += [
        name for kind in (Turn, Position, arena.batch.Batch) for name in dir(kind) if name[0] != "_"
    ]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", REFERENCE)] == []
