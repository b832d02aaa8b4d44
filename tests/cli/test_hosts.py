"""The command on unusual machines, in unusual folders and with unusual files."""

import os
from pathlib import Path

import pytest

from arena.sandbox.sandbox import Host
from tests.driver import QUICK, write_bot

NOT_TEXT = os.fsdecode(b"caf\xe9")


def test_the_way_of_macos_plays_the_same_games(arena, monkeypatch):
    match = ("match", write_bot("Zoë's bot"), "thief", "--games", 2, "--seed", "x", *QUICK)
    arena(*match, "--no-sandbox")
    monkeypatch.setattr(Host, "detect", lambda cache, *_: Host(cache, "none", portable=True))
    arena(*match, "--no-sandbox")
    moves = [game["moves"] for game in arena.export()]
    assert moves[:2] == moves[2:]


def test_an_entrys_files_in_the_working_folder_are_never_imported(arena):
    for name in ("copy", "pickle", "signal", "typing", "multiprocess"):
        Path(f"{name}.py").write_text("open('imported', 'w')")
    process = arena.start("match", "random", "thief", *QUICK)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert not Path("imported").exists()


def test_a_name_that_is_not_utf8_is_refused_and_such_a_folder_is_fine(arena, monkeypatch):
    monkeypatch.chdir(write_bot(f"{NOT_TEXT}/fox", mark="-"))
    arena("match", ".", "random", *QUICK)
    for words in (
        "match X random",
        "check X",
        "resume X",
        "standings X",
        "head-to-head X",
        "games --bot X",
        "leaderboard --tournament X",
        "disqualify X",
        "team add X",
        "tournament random thief --name X",
    ):
        assert "caf" in arena(*words.replace("X", NOT_TEXT).split(), status=2).err, words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + ".a" * 20_000 + " = 1", "over 32 parts"),
        ("[" + '"a".' * 20_000 + "a]", "over 32 parts"),
        ("seed = 0x" + "f" * 5000, "over 100 digits"),
        ("[rules]\ntarget = " + "9" * 5000, "over 100 digits"),
        ('field = ["a\\u0000*"]', "NUL"),
        ("[rules]\ntarget = " + "[" * 200 + "]" * 200, "nested over 32 deep"),
        ('field = ["*/*/*/*/*/*"]', "simpler pattern"),
    ],
    ids=range(7),
)
def test_a_hostile_event_file_is_refused(text, cause, arena):
    Path("event.toml").write_text(text)
    assert cause in arena("tournament", "--config", "event.toml", status=2).err


def test_an_endless_event_file_is_refused(arena):
    assert "over 1 MB" in arena("tournament", "--config", "/dev/zero", status=2).err


def test_verify_does_not_vouch_for_a_file_that_is_cut_short_or_empty(arena):
    assert "nothing was verified" in arena("verify").out
    arena("match", "random", "thief", *QUICK)
    database = arena.results / "arena.db"
    os.truncate(database, database.stat().st_size // 2)
    said = arena("verify", status=1).err
    assert "cut short. Restore a backup" in said and "arena verify" not in said
    os.truncate(database, 0)
    assert "is empty" in arena("verify", status=1).err
