import shutil
import subprocess
import sys

import pytest

from arena.cli.app import COMMANDS
from tests.driver import ANSWERS, QUICK, write_bot


def test_help_lists_every_command_without_loading_them():
    code = "import sys\nfrom arena.cli import main\ntry: main()\nfinally: print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    words = set(ran.stdout.split())
    assert words >= set(COMMANDS)
    assert not words & {"sqlalchemy", "pydantic", "numpy"}


def test_every_command_has_help(arena):
    for command in COMMANDS:
        assert f"Usage: arena {command}" in arena(command, "--help").out


def test_check_gives_the_cure_and_stores_nothing(arena):
    write_bot("writer", "open('notes.txt', 'w'); return turn.legal[0]")
    report = arena.json("check", "writer", status=1)
    (failure,) = [finding for finding in report["findings"] if finding["status"] == "failed"]
    assert "file" in failure["detail"] + failure["cure"]
    assert not (arena.results / "arena.db").exists()


@pytest.mark.slow
def test_compare_stops_early_whatever_the_workers(arena):
    write_bot("weak", "return turn.legal[0]")
    words = ("--field", "random", "gambler", "--seed", "1", "--keep-alive")
    report = arena.json("compare", "patient", "weak", *words, "--workers", 1)
    assert (report["verdict"], report["field"]) == ("better", ["gambler", "random"])
    assert 0 < report["elo_low"] < report["elo"] < report["elo_high"]
    assert report["games"] < 400
    mirrored = arena.json("compare", "weak", "patient", *words, "--workers", 3)
    assert (mirrored["verdict"], mirrored["games"]) == ("worse", report["games"])
    assert arena.export() == []


def test_compare_finds_no_difference_from_a_copy_of_the_folder(arena):
    write_bot("new", name="mine")
    shutil.copytree("new", "old")
    write_bot("new", mark="only a comment changed", name="mine")
    report = arena.json("compare", "new", "old", "--max-games", 20, *QUICK)
    assert (report["verdict"], report["elo"], report["games"]) == ("no difference found", 0, 20)
    assert (report["new"], report["old"]) == ("mine@1", "old")


def test_compare_takes_repeats_for_no_evidence(arena):
    write_bot("low", "return turn.legal[0]")
    write_bot("rival", "return turn.legal[len(turn.legal) // 2]")
    report = arena.json("compare", "highest", "low", "--field", "rival", "--keep-alive", *QUICK)
    assert report["scores"] == [1, 0]
    assert report["verdict"] == "no difference found"
    assert report["games"] - report["repeats"] == 2


def test_a_person_plays_a_whole_game_and_is_asked_again_after_a_slip(arena):
    typed = "\n".join(["fourteen", "", *ANSWERS])
    out = arena("play", "random", "highest", *QUICK, typed=typed).out
    assert "'fourteen' is not one of your choices" in out
    assert "Player plays the raven" in out
    assert "The game is over." in out
    assert arena.export() == []


def test_a_person_can_quit(arena):
    assert "Play a card" in arena("play", "random", typed="quit\n", status=130).out
    assert "input ended" in arena("play", "random", status=2).err


def test_check_says_which_file_it_starts_and_warns_of_a_likelier_one(arena):
    shutil.copy(f"{write_bot('fox')}/bot.py", "fox/bot (1).py")
    build, entry, *_ = arena.json("check", "fox")["findings"]
    assert build["detail"].endswith("It starts bot.py")
    assert entry["status"] == "warning" and "bot (1).py" in entry["detail"]
    assert "bot (1).py" in arena("submit", "fox").err
