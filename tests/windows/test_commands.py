"""The commands on Windows, in folders with spaces and accents."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from arena.cli.app import COMMANDS
from tests.driver import ANSWERS, QUICK, Arena, write_bot, write_field
from tests.games.writing import write_game
from tests.support import NERVE
from tests.web.hosting import Server

pytestmark = pytest.mark.slow
PLAY = ("--no-sandbox", "--start-ms", 60_000, "--move-ms", 30_000, "--game-ms", 300_000, *QUICK)
EACH_IN_TURN = """
import json, sys
from arena.cli import main
for sys.argv[1:] in json.load(sys.stdin):
    try:
        main()
    except SystemExit as end:
        assert not end.code, sys.argv
"""


def in_one_process(windows, *commands):
    """It saves seconds of imports for each. Returns what they print."""
    process = windows.python("-c", EACH_IN_TURN)
    out, err = process.communicate(json.dumps([[*map(str, each)] for each in commands]).encode())
    assert process.returncode == 0, err.decode()
    return out.decode()


def test_an_entrant_writes_checks_and_improves_a_bot(windows):
    assert 'arena check "Renée bot" --no-sandbox' in windows("new", "Renée bot").out
    assert windows.json("check", "Renée bot", *PLAY)["ok"]
    said = in_one_process(
        windows,
        ("compare", "Renée bot", "thief", "--field", "random", "--max-games", 2, *PLAY),
        ("score", "Renée bot", "--field", "random", "--games", 2, *PLAY),
        ("submit", "Renée bot", *PLAY),
    )
    assert "Renee-bot" in said
    keys = "\r\n".join(ANSWERS)
    assert "The game is over" in windows("play", "random", *PLAY, typed=keys).out
    assert windows.processes() == []


def test_a_tournament_is_the_same_as_on_linux_and_every_report_reads_it(windows, arena):
    field = write_field(2)
    write_bot(field[0], "print('żółw ✓'); return turn.legal[0]", author="Łucja")
    cup = (
        "--schedule",
        "round-robin",
        "--table-size",
        2,
        "--rounds",
        2,
        "--seed",
        "x",
        "--workers",
        2,
        *PLAY,
    )
    windows("tournament", r"entries\*", *cup)
    arena("tournament", *field, *cup)
    assert windows.games() == arena.games()

    reports = ["leaderboard", "standings", "head-to-head", "games", "tournaments", "rulings"]
    reports += ["bots --format csv", "verify", "replay 1", "logs 1", "analyse b00"]
    reports += ["audit", "queue", "site pages", "backup copy.db", "sources out", "feedback notes"]
    reports += [
        "input 1 --seat 0",
        "team list",
        "plugin list",
        *(f"{name} --help" for name in COMMANDS),
    ]
    said = in_one_process(windows, *map(str.split, reports))
    assert "żółw ✓" in said and "Łucja" in said and "\r" not in said
    assert Path("pages/index.html").exists()


def test_it_fails_closed_without_the_flag(windows):
    said = windows("match", "random", "random", status=1).err
    assert "needs Linux" in said and "--no-sandbox" in said
    assert windows.stored_games() == 0


def test_the_doctor_tries_the_languages_that_are_there(windows):
    found = {each["name"]: each for each in windows.json("doctor", status=1)["findings"]}
    assert all(found[name]["ok"] for name in ("Python", "numpy", "JavaScript")), found
    assert "needs Linux" in found["in use"]["detail"]
    assert "go.dev" in found["Go"]["detail"] and "apt " not in str(found)


def test_a_laptop_joins_a_contest_hands_in_and_debugs_a_game_of_it(windows, tmp_path):
    host = Arena(tmp_path / "host/results")
    host("plugin", "new", tmp_path / "host/bluff")
    host.apply("game = 'bluff/game.py'\nrules.deals = 2\ntitle = 'Żubr Cup'")
    server = Server(host, rules=())
    try:
        token = server.team("reds")
        assert "Żubr Cup" in windows("join", server.url, "--token", token, typed="y\r\n").out
        said = windows("new", "fox").out + windows("submit", "fox").out
        assert "check fox --no-sandbox" in said and "Stored fox@1 for team reds" in said
        host("match", "fox", "random")
        asked = [("replay", 1), ("logs", 1), ("input", 1, "--seat", 0)]
        at_home = "".join(windows(*words, "--remote").out for words in asked)
        assert at_home == "".join(host(*words).out for words in asked)
    finally:
        host.stop_all()
    assert "WSL2" in windows("serve", status=1).err


def test_a_game_is_written_and_checked_as_the_arena_says(windows):
    said = windows("plugin", "new", r"my games\nim").out
    assert 'arena plugin check "my games\\nim"' in said
    assert windows.json("plugin", "check", r"my games\nim", "--games", 5)["ok"]


def test_a_laptop_joins_a_game_that_is_a_folder_and_plays_it(windows, tmp_path):
    host = Arena(tmp_path / "host/results")
    host("plugin", "new", tmp_path / "host/isle", "--template", "grid")
    with open(tmp_path / "host/isle/maps.py", "a") as file:
        file.write("print('Drawing the maps')")
    host.apply("game = 'isle'\nrules.turns = 5")
    server = Server(host, rules=())
    try:
        windows("join", server.url, "--token", server.team("reds"), "--yes")
    finally:
        host.stop_all()
    windows("new", "fox")
    assert windows.json("check", "fox", "--no-sandbox")["ok"]
    (record,) = windows.json("match", "fox", "random", "--no-sandbox")
    assert [seat["fault"] for seat in record["seats"]] == [None, None]


def test_a_game_that_ends_its_process_is_named(windows):
    game = write_game(NERVE, ("seat = self.to_speak.pop(0)", "__import__('os')._exit(3)"))
    said = windows("--game", game, "match", "random", "random", "--no-sandbox", status=1).err
    assert "The game nerve crashed in `step` (exit status 3)" in said


def test_names_that_windows_cannot_store_stay_in_the_build_and_are_named(windows):
    names = ["data/C:out.txt", "data/NUL.txt", "what?.txt", "data./x", "BOT.PY/x"]
    for number, name in enumerate(names):
        with zipfile.ZipFile(f"odd{number}.zip", "w") as archive:
            archive.writestr("bot.py", "")
            archive.writestr(name, "")
    said = windows("check", "odd*.zip", *PLAY, status=1).out
    assert all(name in said for name in names), said
    assert len(re.findall("Rename", said)) >= len(names)
    assert not list(Path().rglob("*out.txt"))
