"""Commands follow the stored contest, and say when they do not."""

from pathlib import Path

import pytest

from tests.classroom.downloads import write_moodle
from tests.driver import QUICK, write_bot
from tests.web.hosting import Server, give, source, text_of

FIELD = ("random", "thief", "highest", "timid")
CUP = "table_size = 2\nlimits.move_ms = 200\n"
SLOW = "import time; time.sleep(0.3); return turn.legal[0]"


def terms(games):
    return {(len(g["seats"]), g["rules"]["target"], g["limits"]["move_ms"]) for g in games}


def rated_games(arena):
    return sum(row["games"] for row in arena.json("leaderboard")["rows"])


def test_a_tournament_has_the_contests_tables_rules_and_limits(arena):
    arena.apply(CUP)
    assert "overrides" not in arena("tournament", *FIELD, "--rounds", 1).err
    assert terms(arena.export()) == {(2, 6, 200)}


def test_a_match_seats_whom_it_is_given(arena):
    arena.apply(CUP)
    assert terms(arena.json("match", *FIELD[:3])) == {(3, 6, 200)}
    assert rated_games(arena) == 3


@pytest.mark.parametrize("command", ["check", "submit"])
def test_a_bot_is_checked_under_the_contests_limits(arena, command):
    arena.apply("limits.move_ms = 50")
    ran = arena(command, write_bot("slow", SLOW), status=1)
    assert "50 ms" in ran.out + ran.err


@pytest.mark.parametrize("command", ["check", "submit"])
def test_a_bot_is_checked_at_the_contests_tables(arena, command):
    Path("wary.py").write_bytes(
        source().replace(b"    if ", b'    assert request.get("players") != 3\n    if ')
    )
    arena.apply("table_size = 3")
    ran = arena(command, "wary.py", status=1)
    assert "AssertionError" in ran.out + ran.err


@pytest.mark.slow
def test_the_organiser_hears_of_a_late_bot_and_of_a_team_with_time_left(arena):
    arena.apply(f"{CUP}deadline = 2001-01-01T00:00Z")
    assert "deadline was 2001" in arena("submit", write_bot("lutra"), "--team", "otters").err
    arena("team", "deadline", "otters", "2100-01-01T00:00Z", "--reason", "Ill")
    assert "deadline" not in arena("submit", write_bot("lontra"), "--team", "otters").err
    assert "deadline of otters has not passed" in arena("tournament", "--all", "--dry-run").err


def test_an_import_takes_the_contests_deadline(arena):
    write_bot("entries/ann")
    arena.apply("deadline = 2001-01-01T00:00Z")
    assert [row["late"] for row in arena.json("import", "entries")] == [True]


@pytest.mark.slow
def test_games_under_a_flag_count_in_their_tournament_but_not_in_the_season(arena):
    arena.apply(CUP)
    said = arena("tournament", *FIELD, "--name", "blitz", "--rounds", 1, "--move-ms", 150).err
    assert "--move-ms 150 overrides the contest's limits.move_ms, which is 200" in said
    assert "do not count in the Elo of season 1" in said
    assert terms(arena.export()) == {(2, 6, 150)}
    assert len(arena.json("leaderboard", "--tournament", "blitz")["rows"]) == 4
    assert rated_games(arena) == 0
    assert "overrides" not in arena("match", *FIELD[:2], "--move-ms", 200).err
    assert arena.json("verify", "--rebuild")["ok"]
    assert rated_games(arena) == 2


def test_a_rule_without_a_name_is_refused(arena):
    assert "There is no rule ''" in arena("match", *FIELD[:2], "--rule", "=5", status=2).err


def test_a_flag_overrides_an_event_file_which_overrides_the_contest(arena):
    arena.apply(CUP)
    Path("event.toml").write_text("rules.target = 7\nlimits.move_ms = 300")
    said = arena("tournament", *FIELD[:2], "--config", "event.toml", "--move-ms", 400).err
    assert "the event file's 7 overrides the contest's rules.target" in said
    assert terms(arena.export()) == {(2, 7, 400)}


@pytest.mark.slow
def test_pseudonyms_are_for_what_is_published(arena):
    arena.apply("pseudonyms = true")
    give(arena, "otters", "lutra")
    assert "lutra" in arena("tournament", "lutra", *FIELD[:3], "--rounds", 1).out
    assert "lutra" in arena("leaderboard").out
    arena("site", "hidden")
    assert not [page for page in Path("hidden").rglob("*.*") if b"lutra" in page.read_bytes()]
    assert "overrides" in arena("site", "open", "--no-pseudonyms").err
    assert "lutra" in Path("open/leaderboard.html").read_text("utf-8")


@pytest.mark.slow
def test_feedback_unmasks_no_rival(arena):
    arena.apply("pseudonyms = true")
    write_moodle("download.zip")
    bots = {row["bot"] for row in arena.json("import", "download.zip") if row["version"]}
    arena("tournament", "--all", "--rounds", 1)
    arena("feedback", "pages")
    pages = [page.read_text("utf-8") for page in Path("pages").glob("*.html")]
    assert max(sum(bot in page for bot in bots) for page in pages) <= 1 < len(bots)


def test_the_site_states_this_contests_rules(arena):
    arena.apply("rules.target = 30")
    arena("site", "site")
    rules = text_of(Path("site/rules.html").read_text("utf-8"))
    assert "someone has 30 prey" in rules
    assert "a total is 30 or more" in rules


@pytest.mark.slow
def test_without_a_contest_what_the_last_server_had_is_not_dropped_in_silence(arena):
    flags = ("--deadline", "2001-01-01T00:00Z", "--pseudonyms", "--table-size", 2, "--move-ms", 200)
    assert "last server" not in Server(arena, *flags).stop()
    final = arena("tournament", *FIELD, "--rounds", 1, *QUICK).err
    assert "The last server ran with --table-size 2 and --move-ms 200, and this" in final
    assert "last server" not in arena("tournament", *FIELD[:2], *flags[3:], *QUICK).err
    assert "ran with --pseudonyms" in arena("site", "site").err
    again = Server(arena, rules=()).stop()
    for flag in ("--deadline 2001-01-01T00:00:00Z", "--pseudonyms", "--rule target=6"):
        assert flag in again


@pytest.mark.slow
def test_with_a_contest_a_deadline_or_pseudonyms_given_as_flags_are_not_either(arena):
    arena.apply(CUP)
    flags = ("--deadline", "2001-01-01T00:00Z", "--pseudonyms", "--move-ms", 300)
    Server(arena, *flags, rules=()).stop()
    assert "ran with --pseudonyms" in arena("site", "site").err
    assert "last server" not in arena("site", "site", "--no-pseudonyms").err
    said = Server(arena, rules=()).stop()
    assert "ran with --deadline 2001-01-01T00:00:00Z and --pseudonyms, and this" in said
    assert "in the contest's file" in said

    Server(arena, *flags, rules=()).stop()
    arena.apply(f"{CUP}deadline = 2100-01-01T00:00Z\npseudonyms = true")
    assert "last server" not in Server(arena, rules=()).stop()
