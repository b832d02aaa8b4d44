"""Every flag that a command takes does something, and none is dropped or misread."""

import json
import re
import threading
from pathlib import Path
from unittest.mock import ANY

import pytest
import typer

from arena.admission import check
from arena.cli.app import build
from tests.driver import QUICK, write_bot
from tests.web.hosting import Server

RELEASED = json.loads(Path(__file__).with_name("released_flags.json").read_text())


def flags_by_command(command, path="arena"):
    yield path, {name for each in command.params for name in each.opts if name[0] == "-"}
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags_by_command(inner, f"{path} {name}")


@pytest.mark.parametrize("release", RELEASED)
def test_every_released_command_and_flag_is_still_there(release):
    today = dict(flags_by_command(typer.main.get_command(build())))
    for command, flags in RELEASED[release].items():
        assert set(flags.split()) <= today[command], command


@pytest.mark.parametrize(
    ("words", "field"),
    [
        ("aa --field random thief", ["random", "thief"]),
        ("--field random aa", ["random"]),
        ("--field random thief --table-size 2 aa", ["random", "thief"]),
        ("--field random --field thief aa", ["random", "thief"]),
        ("aa --field=random thief", ["random", "thief"]),
        ("aa --field random --table-size 2 thief", ["random", "thief"]),
    ],
)
def test_score_tells_the_bot_from_its_field(arena, words, field):
    write_bot("aa")
    found = arena.json("score", *words.split(), "--games", 1, *QUICK)
    assert (found["bot"], found["field"]) == ("aa", field)


@pytest.mark.parametrize(
    "words",
    [
        "score --field random thief aa",
        "compare --field random thief aa highest",
        "compare aa --field random thief highest",
    ],
)
def test_a_field_without_a_clear_end_is_refused(arena, words):
    assert "ambiguous" in arena(*words.split(), status=2).err


@pytest.mark.slow
def test_games_of_several_bots_are_those_with_all_of_them(arena):
    crasher = write_bot("crasher", "raise ValueError")
    for table in ("random thief", "random timid", "thief timid", f"{crasher} random thief"):
        arena("match", *table.split(), *QUICK)

    def found(words):
        return [game["id"] for game in arena.json("games", *words.split())]

    assert found("--bot random --bot thief") == found("--bot thief --bot random@1") == [4, 1]
    assert found("--bot random --bot crasher --faults") == [4]
    assert found("--bot random --bot thief --faults") == []
    assert found("--bot crasher --bot thief --losses") == [4]
    server = Server(arena, "--no-uploads")
    assert [game["id"] for game in server.get("games?bot=random&bot=thief")["rows"]] == [4, 1]


TELLS_ITS_SEED = """\
import json, sys
sys.exit(f"seed {json.loads(input())['seed']}")
"""
FAILS_WHEN_REUSED = """\
import json, sys
games = 0
for line in sys.stdin:
    request = json.loads(line)
    games += request["type"] == "start"
    assert games < 2 or request["type"] != "turn", "a second game"
    if "legal" in request:
        print(json.dumps({"id": request["id"], "action": request["legal"][0]}), flush=True)
"""
WAYS_IN = ["check entries/ann.py", "submit entries/ann.py", "import entries"]


def said(arena, words, *flags):
    ran = arena(*words.split(), *QUICK, *flags, status=ANY)
    return ran.out + ran.err


@pytest.mark.parametrize("words", WAYS_IN)
def test_a_check_has_the_seed_that_is_given_or_else_a_fixed_one(arena, words):
    Path("entries").mkdir()
    Path("entries/ann.py").write_text(TELLS_ITS_SEED)
    flags = ((), (), ("--seed", 1), ("--seed", 1), ("--seed", 2))
    seeds = [re.search(r"seed \d+", said(arena, words, *each))[0] for each in flags]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3] != seeds[4]


@pytest.mark.parametrize("words", WAYS_IN)
def test_a_check_keeps_the_bot_alive_if_asked(arena, words):
    Path("entries").mkdir()
    Path("entries/ann.py").write_text(FAILS_WHEN_REUSED)
    assert "forfeited" not in said(arena, words)
    assert "forfeited" in said(arena, words, "--keep-alive")


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("words", ["check entries/*", "import entries"])
def test_as_many_bots_are_checked_at_once_as_there_are_workers(arena, monkeypatch, words, workers):
    for name in "ann", "bob", "cat":
        write_bot(f"entries/{name}")
    together, threads, rehearse = threading.Barrier(workers), set(), check.rehearse

    def meeting(*arguments):
        if threading.current_thread() not in threads:
            threads.add(threading.current_thread())
            together.wait(60)
        return rehearse(*arguments)

    monkeypatch.setattr(check, "rehearse", meeting)
    arena(*words.split(), "--workers", workers, *QUICK)
    assert len(threads) == workers


@pytest.mark.parametrize("words", ["bots --results here", "contest show --game=sioux"])
def test_a_flag_of_the_whole_arena_after_the_command_is_shown_its_place(arena, words):
    assert "goes before the command" in arena(*words.split(), status=2).err
