"""A season has fixed terms and ratings of its own."""

from pathlib import Path

import pytest

from tests.driver import QUICK
from tests.season.product import stopping_after
from tests.web.hosting import give, text_of

pytestmark = pytest.mark.slow


def board(arena, *flags):
    return {row["bot"]: row["games"] for row in arena.json("leaderboard", *flags)["rows"]}


@pytest.fixture
def spring(arena):
    arena.apply("season = 'Spring'")
    give(arena, "otters", "lutra")
    arena("match", "lutra", "thief", "--games", 3)
    return arena.json("leaderboard")["rows"]


@pytest.mark.parametrize("change", ["rules.target = 7", "limits.move_ms = 200", "table_size = 2"])
def test_the_terms_of_a_season_with_games_change_only_with_its_name(arena, spring, change):
    refusal = arena.apply(f"season = 'Spring'\n{change}", status=2).err
    assert "Season Spring has 3 rated games" in refusal
    assert change.split()[0] in refusal
    arena.apply(change, status=2)
    assert "Season Summer starts with fresh" in arena.apply(f"season = 'Summer'\n{change}").out


def test_all_else_may_change_within_a_season(arena, spring):
    arena.apply("title = 'Cup'\npseudonyms = true\ndeadline = 2030-01-01T00:00Z\npace = 1")
    assert arena.json("contest", "show")["season"] == "Spring"
    assert arena.json("leaderboard")["rows"] == spring


def test_a_new_season_keeps_teams_bots_and_games_but_no_rating(arena, spring):
    arena.apply("season = 'Summer'\nrules.target = 7")
    assert board(arena) == {}
    arena("match", "lutra", "highest")
    assert board(arena) == {"lutra": 1, "highest": 1}
    assert len(arena.export()) == 4
    assert arena.json("verify", "--rebuild")["ok"]
    assert arena.json("leaderboard", "--season", "spring")["rows"] == spring
    assert "thief" in arena("head-to-head", "--season", "Spring").out
    assert "thief" not in arena("head-to-head").out
    assert "Spring, Summer" in arena("leaderboard", "--season", "x", status=2).err


def test_an_ended_season_stays_as_it_ended(arena, spring):
    arena.apply("season = 'Summer'")
    give(arena, "otters", "lutra", "second")
    arena("match", "lutra", "thief")
    arena("withdraw", "thief", "--reason", "Left")
    now = [row | dict.fromkeys(("retired", "withdrawn"), row["bot"] == "thief") for row in spring]
    assert arena.json("leaderboard", "--season", "Spring")["rows"] == now


def test_the_site_leads_to_earlier_seasons(arena, spring):
    arena.apply("season = 'Summer <b>'")
    arena("site", "site")
    (earlier,) = Path("site/seasons").iterdir()
    front = Path("site/index.html").read_text("utf-8")
    assert f"seasons/{earlier.name}" in front
    assert "Summer <b>" in text_of(front)
    assert "lutra" in earlier.read_text("utf-8")


def test_an_earlier_name_takes_its_season_up_again_under_its_own_terms(arena, spring):
    arena.apply("season = 'Summer'\nrules.target = 7")
    arena("match", "lutra", "highest")
    arena.apply("season = 'Spring'\nrules.target = 7", status=2)
    assert "goes on, with the ratings that it had" in arena.apply("season = 'Spring'").out
    assert arena.json("leaderboard")["rows"] == spring
    assert board(arena, "--season", "Summer") == {"lutra": 1, "highest": 1}


def test_a_season_without_rated_games_is_only_renamed(arena):
    arena.apply("season = 'Sprign'")
    arena("match", "random", "thief", "--unrated")
    assert "ended" not in arena.apply("season = 'Spring'\nrules.target = 7").out
    arena("leaderboard", "--season", "Sprign", status=2)


def test_games_from_before_the_contest_are_its_first_season(arena):
    arena("match", "random", "thief", *QUICK)
    assert "Season 1 has 1 rated game" in arena.apply("rules.target = 7", status=2).err
    arena.apply("season = 'Spring'\nrules.target = 7")
    assert (board(arena), board(arena, "--season", "1")) == ({}, {"random": 1, "thief": 1})


def test_a_tournament_ends_in_the_season_and_under_the_terms_of_its_start(arena):
    arena.apply("season = 'Spring'\ntable_size = 2")
    with stopping_after(1):
        arena("tournament", "random", "thief", "--name", "cup", "--games", 3, status=130)
    arena.apply("season = 'Summer'\nrules.target = 7")
    arena("resume", "cup")
    games = arena.export()
    assert {game["rules"]["target"] for game in games} == {6}
    assert (board(arena), board(arena, "--season", "Spring")["thief"]) == ({}, len(games))


def test_a_season_keeps_its_ratings_under_a_corrected_name(arena, spring):
    arena("rename", "--season", "Spring", "Frühling")
    assert "Nothing has changed" in arena.apply("season = 'Frühling'").out
    arena.apply("season = 'Summer'")
    assert "already" in arena("rename", "--season", "Frühling", "summer", status=2).err
    arena("rename", "--season", "Frühling", "Lenz")
    assert arena.json("leaderboard", "--season", "Lenz")["rows"] == spring
    assert arena.json("contest", "show")["season"] == "Summer"
