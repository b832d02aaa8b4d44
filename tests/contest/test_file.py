"""Writing, checking, storing and showing a contest's file."""

import json
import time
import tomllib
from pathlib import Path

import pytest

from arena.contest.settings import ContestSettings
from tests.driver import Arena

EVERYTHING = '''\
title = "Frühjahr \\"2027\\" 杯"
about = """
# Welcome
A back\\\\slash, and \\""" quotes.
"""
season = 2027
deadline = 2030-05-17T18:00:00+02:00
pseudonyms = true
table_size = 3
pace = 5
upload_mb = 64
uploads_per_hour = 2
bots_per_team = 1
challenges_per_hour = 0

[rules]
target = 30

[limits]
move_ms = 200

[sign_up]
open = true
code = 1234

[[news]]
date = 2030-05-01
text = "**Go**"
'''


@pytest.fixture
def berlin(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_a_new_file_names_every_key_and_can_be_applied_as_it_is(arena):
    arena("contest", "new", "cup.toml")
    text = Path("cup.toml").read_text("utf-8")
    assert [key for key in ContestSettings.model_fields if key not in text] == []
    assert not arena.results.exists()
    assert (
        arena("contest", "apply", "cup.toml").out
        == f"A new contest is stored in {arena.results}.\n"
    )
    assert arena("contest", "apply", "cup.toml").out == "Nothing has changed.\n"
    assert not arena.json("contest", "show")["sign_up"]["open"]


def test_a_new_file_replaces_none(arena):
    Path("cup.toml").write_text("mine")
    assert "Name a new file" in arena("contest", "new", "cup.toml", status=2).err
    assert Path("cup.toml").read_text() == "mine"


def test_a_new_file_starts_from_the_games_so_far(arena):
    terms = ("--table-size", 2, "--rule", "target=7", "--move-ms", 300)
    arena("tournament", "random", "thief", "--rounds", 1, *terms)
    arena("contest", "new", "cup.toml")
    written = tomllib.loads(Path("cup.toml").read_text("utf-8"))
    assert (written["rules"]["target"], written["limits"]["move_ms"]) == (7, 300)
    assert written["table_size"] == 2
    arena("contest", "apply", "cup.toml")
    assert len(arena.json("leaderboard")["rows"]) == 2


def test_what_is_shown_can_be_applied_again_anywhere(arena):
    arena.apply(EVERYTHING)
    shown = arena.json("contest", "show")
    assert shown["about"] == '# Welcome\nA back\\slash, and """ quotes.'
    assert (shown["season"], shown["sign_up"]["code"]) == ("2027", "1234")
    assert shown["limits"] == {"move_ms": 200, "game_ms": 10000, "start_ms": 5000, "memory_mb": 512}
    other = Arena(Path("other").absolute())
    other.apply(arena("contest", "show").out)
    assert other.json("contest", "show") == shown


def test_apply_says_what_has_changed_and_a_dry_run_stores_nothing(arena):
    assert "would be stored" in arena.apply("", "--dry-run").out
    assert not arena.results.exists()
    arena.apply("pace = 5")
    edited = 'limits.move_ms = 200\nnews = [{date = 2030-05-01, text = "Go"}]'
    told = json.loads(arena.apply(edited, "--dry-run", "--format", "json").out)
    assert {"key": "limits.move_ms", "before": 1000, "after": 200} in told["changes"]
    assert arena.apply(edited).out.splitlines() == [
        f"The contest in {arena.results} has changed:",
        "  pace from 5 to 60",
        "  news: 1 item added, 0 removed",
        "  limits.move_ms from 1000 to 200",
    ]


@pytest.mark.parametrize(
    "written",
    [
        "2030-05-17T18:00:00+02:00",
        "2030-05-17T18:00+02:00",
        "2030-05-17 16:00:00Z",
        "2030-05-17T18:00:00",
        '"2030-05-17T18:00+02:00"',
        '"2030-05-17 18:00"',
    ],
)
def test_a_deadline_is_one_moment_however_it_is_written(arena, berlin, written):
    arena.apply(f"deadline = {written}")
    assert arena.json("contest", "show")["deadline"] == "2030-05-17T16:00:00Z"


@pytest.mark.parametrize(
    ("moment", "cause"),
    [("2030-03-31T02:30", "clocks go forward"), ("2030-10-27T02:30", "clocks go back")],
)
def test_a_time_that_the_clocks_skip_or_repeat_is_refused(arena, berlin, moment, cause):
    arena("team", "add", "otters")
    assert cause in arena.apply(f"deadline = {moment}", status=2).err
    assert cause in arena("serve", "--port", 0, "--deadline", moment, status=2).err
    assert cause in arena("team", "deadline", "otters", moment, "--reason", "Ill", status=2).err
    arena.apply(f"deadline = {moment}+01:00")


def test_a_teams_deadline_in_a_mistyped_year_is_shown_as_written(arena):
    arena("team", "add", "otters")
    told = arena("team", "deadline", "otters", "0203-05-17T18:00Z", "--reason", "Ill").out
    assert "0203-05-17T18:00:00Z" in told


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# no rules, nor anything else", "has no setting"),
        ("titel = 'Cup'", "title"),
        ("title = ''", "1 to 200 characters"),
        ('title = "\\u001b[2J"', "control codes"),
        ("title = Cup", "line 2"),
        ("title =\u00a0'Cup'", "invisible (U+00A0)"),
        ("deadline = 2030-05-17", "time of day"),
        ("deadline = 'Friday'", "not a date and time"),
        ("pseudonyms = 'perhaps'", "pseudonyms"),
        ("table_size = 8", "table_size"),
        ("upload_mb = 129", "128"),
        ("upload_mb = 0.5", "a whole number, not 0.5"),
        ("pseudonyms = True", "small letters"),
        ("pace = 1\npace = 2", "twice"),
        ("move_ms = 200", "Move it under [limits]"),
        ("[sign_up]\ndeadline = 2030-05-17T18:00Z", "Move it above the first"),
        ("[rules]\ntable_size = 2", "'rules.table_size' is in the wrong place. Move it above"),
        ("[rules]\nmove_ms = 200", "Move it under [limits]"),
        ("seed = 'abc'", "give it to the command as --seed"),
        ("game = 'absent.py'", "absent.py"),
        ("rules.targett = 30", "target"),
        ("rules.target = 2030-05-17", "cannot hold a date"),
        ("limits.move_ms = 0", "move_ms"),
        ("sign_up.max_teams = 0", "max_teams"),
        ("[[news]]\ntext = 'Go'", "date"),
    ],
)
def test_a_bad_file_names_its_mistake_and_changes_nothing(arena, text, cause):
    assert cause in arena.apply(text, status=2).err
    assert not (arena.results / "arena.db").exists()
    arena.apply("title = 'Cup'")
    before = arena.json("contest", "show")
    assert "contest.toml" in arena.apply(text, status=2).err
    assert arena.json("contest", "show") == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_is_read(arena, encoding):
    Path("cup.toml").write_text('title = "Größe"\nabout = """\na\nb"""\n', encoding, newline="\r\n")
    arena("contest", "apply", "cup.toml")
    shown = arena.json("contest", "show")
    assert (shown["title"], shown["about"]) == ("Größe", "a\nb")


def test_a_change_that_everybody_sees_at_once_comes_with_a_warning(arena):
    assert arena.apply("pseudonyms = true\ndeadline = 2100-01-01T00:00Z").err == ""
    said = arena.apply("deadline = 2001-01-01T00:00Z", "--dry-run").err
    assert "shows the real names" in said
    assert "closes sign-up and uploads" in said


def test_without_a_contest_show_says_how_to_make_one(arena):
    assert "arena contest new" in arena("contest", "show", status=2).err


def test_the_game_is_found_from_the_files_folder_and_is_remembered(arena):
    arena("plugin", "new", "cup/nerve")
    Path("cup/cup.toml").write_text('game = "nerve/game.py"')
    refusal = arena("--game", "sioux", "contest", "apply", "cup/cup.toml", status=2).err
    assert "Make them agree" in refusal
    arena("contest", "apply", "cup/cup.toml")
    (game,) = arena.json("match", "random", "random")
    assert "winters" not in game
    arena.apply('game = "sioux"', status=2)
