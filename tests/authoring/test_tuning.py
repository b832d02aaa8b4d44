"""Parameters, and the commands and the call that measure a bot."""

import csv
import io
import json
import os
import random
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from arena.ratings.shares import Share
from arena.tuning import score
from tests.driver import QUICK, write_bot
from tests.support import blocks, needs

PICKY = (
    "import os; print(os.environ.get('BOT_PICK'), os.environ.get('BOT_MOOD')); "
    "return turn.legal[int(os.environ.get('BOT_PICK', 0))]"
)


def told(arena):
    """What each bot of the last game first printed."""
    seats = arena.export("--logs")[-1]["seats"]
    return {f"{s['bot']}@{s['version']}": s["log"].partition("\n")[0] for s in seats}


@pytest.mark.slow
def test_each_setting_is_a_player_of_its_own(arena):
    write_bot("fox", PICKY)
    arena("match", "fox", "fox:pick=-1", "fox:PICK=1,mood=calm", *QUICK)
    assert told(arena) == {
        "fox@1": "None None",
        "fox.pick--1@1": "-1 None",
        "fox.mood-calm.pick-1@1": "1 calm",
    }
    # A setting is the same by its name, by another spelling, and from the stored bot.
    for word in ("fox.mood-calm.pick-1", "fox@1:mood=calm,pick=1"):
        arena("match", word, "random", *QUICK)
        assert told(arena)["fox.mood-calm.pick-1@1"] == "1 calm"
    write_bot("fox", PICKY, mark="changed")
    arena("tournament", "fox:pick=-1", "fox:mood=Very wild!", "--table-size", 2, *QUICK)
    wild, changed = sorted(told(arena).items())
    assert changed == ("fox.pick--1@2", "-1 None")
    assert wild[1] == "None Very wild!" and len(wild[0]) == len("fox.12345678@1")
    arena("verify")


def test_a_file_holds_the_setting_that_is_handed_in(arena):
    Path(write_bot("fox", PICKY), "bot-parameters.json").write_text('{"pick": 1, "mood": true}')
    arena("match", "fox", "fox:pick=0", *QUICK)
    assert told(arena) == {"fox@1": "1 true", "fox.pick-0@1": "0 true"}


@pytest.mark.slow
def test_a_compiled_bot_is_built_once_for_all_its_settings(arena):
    needs("cc")
    arena("new", "fox", "--language", "c")
    source = Path("fox/bot.c").read_text()
    report = 'fprintf(stderr, "%s\\n", getenv("BOT_DEPTH")); return run('
    includes = "#include <stdio.h>\n#include <stdlib.h>\n"
    Path("fox/bot.c").write_text(includes + source.replace("return run(", report))
    arena("match", "fox:depth=1", "fox:depth=2", *QUICK)
    assert told(arena) == {"fox.depth-1@1": "1", "fox.depth-2@1": "2"}
    assert len(list(arena.results.rglob("bot.c"))) == 1


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("fox:pikc=1", "none of its files mentions the parameter 'pikc'. Check the spelling"),
        ("fox:pick=1,mood", "'mood' has no value"),
        ("fox:pick=1,PICK=2", "'PICK' is given twice"),
        ("fox:pick=", "must be a number, true, false, or 1 to 200"),
        ("fox:a-b=1", "cannot be a parameter's name"),
        ("wolf:pick=1", "no bot or path 'wolf'"),
    ],
)
def test_a_bad_setting_is_explained(arena, word, words):
    write_bot("fox", PICKY)
    assert words in arena("match", word, "random", status=2).err


@pytest.mark.parametrize("text", ["[1]", "{", '{"pick": null}', '{"LD_PRELOAD=x": 1}'])
def test_a_bad_file_of_parameters_is_refused(arena, text):
    Path(write_bot("fox", PICKY), "bot-parameters.json").write_text(text)
    assert "parameter" in arena("match", "fox", "random", status=2).err


def test_a_path_that_looks_like_a_setting_is_a_path(arena):
    write_bot("run:lr=1", name="fox")
    assert arena.json("score", "run:lr=1", "--games", 1, *QUICK)["bot"] == "fox"


@pytest.mark.slow
def test_the_library_scores_a_setting_as_the_command_does(arena, monkeypatch):
    monkeypatch.setenv("ARENA_RESULTS", str(arena.results))
    write_bot("fox", PICKY)
    high = score("fox", {"pick": np.int64(-1)}, field=["timid"], games=8, seed=3, options=QUICK)
    same = ("--field", "timid", "--games", 8, "--seed", 3, *QUICK)
    assert high._asdict().items() <= arena.json("score", "fox:pick=-1", *same).items()
    assert 0 < high.score_low < high.score <= high.score_high
    assert high.score > arena.json("score", "fox:pick=0", *same)["score"]
    assert "forfeited 8 games" in arena("score", "fox:pick=99", *same).err
    assert arena.export() == []
    with pytest.raises(ValueError, match="mentions the parameter 'pikc'"):
        score("fox", {"pikc": 1})
    with pytest.raises(ValueError, match="without commas"):
        score("fox", {"mood": "a,pick=1"})


@pytest.mark.slow
def test_a_match_has_intervals_that_repeats_do_not_narrow(arena):
    def widths(*bots):
        ran = arena("match", *bots, "--games", 20, "--seed", 1, "--format", "csv", *QUICK)
        rows = list(csv.DictReader(io.StringIO(ran.out)))
        assert all(
            float(r["score_low"]) <= float(r["score"]) <= float(r["score_high"]) for r in rows
        )
        return [float(row["win_rate_high"]) - float(row["win_rate_low"]) for row in rows], ran.err

    assert max(widths("random", "gambler")[0]) < 0.45
    wide, notes = widths("highest", write_bot("low", "return turn.legal[0]"))
    assert min(wide) > 0.7 and "19 games only repeated" in notes


@pytest.mark.parametrize("values", [(0, 1), (0, 1 / 3, 2 / 3, 1), (1,) * 19 + (0,)])
def test_an_interval_holds_the_true_mean_19_times_in_20(values):
    rng, truth, held = random.Random(0), sum(values) / len(values), 0
    for _ in range(600):
        share = Share()
        for value in rng.choices(values, k=60):
            share.add(value)
        low, high = share.interval()
        held += low <= truth <= high
    assert 0.925 < held / 600 < 0.99


@pytest.mark.slow
def test_compare_tells_its_estimate_as_it_goes_and_on_ctrl_c(arena):
    twins = write_bot("one"), write_bot("other")
    process = arena.start("compare", *twins, "--max-games", 100_000, "--format", "json")
    line = next(line for line in process.stderr if line.startswith("Comparing: "))
    assert "Elo after" in line and "at most 100,000" in line and "left" not in line
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130 and "estimate so far" in err
    assert json.loads(out)["games"] > 0


def test_a_person_can_ask_for_help_and_type_1_for_the_raven(arena):
    out = arena("play", "timid", typed="help\n?\n1\nquit\n", status=130).out
    assert out.count("In each hunt everyone shows a card") == 3
    assert "not one of your choices" not in out
    assert "Player plays the raven" in " ".join(out.split())


@pytest.mark.slow
def test_the_tuning_page_runs_as_it_stands(arena, monkeypatch):
    monkeypatch.setenv("ARENA_RESULTS", str(arena.results))
    names, said = iter(["fox.py", "tune.py"]), []
    for language, text in blocks("docs/tuning.md"):
        if language == "python":
            Path(next(names)).write_text(text)
        for program, *words in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "python":
                said.append(subprocess.check_output([sys.executable, *words], text=True))
            else:
                said.append(arena(*words).out)
    assert "fox.greed-0.9@1" in said[0] and "fox.greed-0.9 scores" in said[1]
    assert said[2].startswith("{'greed': ")
