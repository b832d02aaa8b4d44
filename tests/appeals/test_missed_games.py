"""A bot whose ruling is undone makes up the games that it missed, under every schedule."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from tests.driver import Arena
from tests.season.product import stopping_after
from tests.tournament.test_rankings import SKILLS, hold
from tests.web.hosting import text_of

WHY = ("--reason", "Agreed")
PAIRS = {"schedule": "round-robin", "table_size": 2, "rounds": 3, "games": 2}
STAGES = [
    PAIRS,
    {"schedule": "round-robin", "rounds": 4, "games": 3},
    {"schedule": "swiss", "rounds": 6, "table_size": 3},
    {"challenger": "ace", "rounds": 4, "table_size": 2},
    {"challenger": "low", "rounds": 4, "table_size": 3},
    {"reference": ["low", "last"], "rounds": 6, "table_size": 3},
    {"reference": ["ace"], "rounds": 6, "table_size": 2},
]


def begin(arena, *stages, games=2):
    with stopping_after(games), pytest.raises(KeyboardInterrupt):
        hold(arena, SKILLS, *stages)


def games_of(arena):
    return Counter(seat["bot"] for game in arena.export() for seat in game["seats"])


def meetings(arena):
    return Counter(frozenset(seat["bot"] for seat in game["seats"]) for game in arena.export())


@pytest.mark.parametrize("kind", ["withdraw", "disqualify"])
@pytest.mark.parametrize("stage", STAGES, ids=str)
def test_it_ends_with_as_many_games_as_without_the_ruling(arena, tmp_path, stage, kind):
    hold(unbroken := Arena(tmp_path / "unbroken"), SKILLS, stage)
    begin(arena, stage)
    arena(kind, "ace", *WHY)
    assert hold(arena, SKILLS)["status"] == "finished"
    assert "arena resume tournament-1" in arena("undo", 1, *WHY).out
    waiting = arena.json("standings")
    assert waiting["status"] == "interrupted"
    assert waiting["planned_games"] > waiting["games"]
    if waiting["games"] > 2:  # Otherwise nobody could play without it.
        assert "ace missed games" in waiting["warnings"][0]
        assert [row["bot"] for row in waiting["rows"] if row["missed_rounds"]] == ["ace"]
        assert waiting["rows"][-1]["bot"] == "ace"
    report = hold(arena, SKILLS)
    assert report["status"] == "finished"
    if stage.get("schedule") == "round-robin":
        owed = report["games"] - waiting["games"]
        assert waiting["planned_games"] - waiting["games"] == pytest.approx(owed, rel=0.25)
    assert not any(row["missed_rounds"] for row in report["rows"])
    assert games_of(arena)["ace"] == games_of(unbroken)["ace"]


@pytest.mark.parametrize("stage", [PAIRS, STAGES[2]], ids=str)
def test_one_that_withdrew_after_the_end_keeps_its_rank_and_meets_one_that_is_back(arena, stage):
    begin(arena, stage)
    arena("withdraw", "low", *WHY)
    hold(arena, SKILLS)
    played = games_of(arena)["ace"]
    assert "It stays in tournament-1" in arena("withdraw", "ace", *WHY).out
    arena("undo", 1, *WHY)
    report = hold(arena, SKILLS)
    assert (report["status"], report["rows"][0]["bot"]) == ("finished", "ace")
    assert not any(row["missed_rounds"] for row in report["rows"])
    assert games_of(arena)["ace"] > played
    leader = arena.json("leaderboard", "--tournament", "tournament-1")["rows"][0]
    assert (leader["bot"], leader["ranked"], leader["withdrawn"]) == ("ace", True, True)
    assert "open again" not in arena("undo", 2, *WHY).out


def test_one_that_withdrew_while_disqualified_can_make_up_its_games(arena):
    begin(arena, PAIRS)
    arena("disqualify", "ace")
    hold(arena, SKILLS)
    arena("withdraw", "ace", *WHY)
    assert "open again" in arena("disqualify", "ace", "--undo").out
    assert "It leaves tournament-1" in arena("withdraw", "low", *WHY).out
    report = hold(arena, SKILLS)
    assert (report["rows"][0]["bot"], report["withdrawn"]) == ("ace", ["low"])


def test_one_with_games_to_make_up_is_not_called_a_leader(arena):
    hold(arena, {"a": 9, "b": 0, "c": -9}, PAIRS, batches=0)
    arena("withdraw", "c", *WHY)
    hold(arena, {"a": 9, "b": 0, "c": -9})
    assert "Tournament tournament-1: the leaders stay a, b." in arena("undo", 1, *WHY).out


def test_bots_that_are_away_in_turns_all_meet_as_often_in_the_end(arena):
    begin(arena, PAIRS)
    arena("disqualify", "ace")
    hold(arena, SKILLS)
    arena("disqualify", "ace", "--undo")
    arena("disqualify", "low")
    hold(arena, SKILLS)
    arena("disqualify", "low", "--undo")
    begin(arena, games=1)
    assert hold(arena, SKILLS)["status"] == "finished"
    assert meetings(arena) == {frozenset(pair): 6 for pair in combinations(SKILLS, 2)}


def test_games_are_made_up_before_the_cut(arena):
    stages = (PAIRS | {"rounds": 10}, {"schedule": "round-robin", "table_size": 2, "top": 2})
    begin(arena, *stages)
    arena("withdraw", "ace", *WHY)
    begin(arena, games=60)
    arena("undo", 1, *WHY)
    report = hold(arena, SKILLS)
    assert "ace" in [row["bot"] for row in report["rows"] if row["stage"] == 2]
    assert {row["games"] for row in arena.json("standings", "--stage", 1)["rows"]} == {100}


def test_a_final_that_was_played_without_it_stays(arena):
    begin(arena, PAIRS, {"schedule": "round-robin", "table_size": 2, "top": 2})
    arena("withdraw", "ace", *WHY)
    final = hold(arena, SKILLS)["rows"][:2]
    arena("undo", 1, *WHY)
    report = hold(arena, SKILLS)
    assert report["rows"][:2] == final
    assert (report["rows"][2]["bot"], report["rows"][2]["games"]) == ("ace", 30)
    assert "ace would now make the cut for stage 2" in report["warnings"][0]


@pytest.mark.parametrize("ruling", ["disqualify", "withdraw --tournament tournament-1"])
def test_the_only_finalist_left_is_first_everywhere_and_is_told_why(arena, ruling):
    final = {"schedule": "round-robin", "table_size": 2, "top": 2}
    winner, loser = (row["bot"] for row in hold(arena, SKILLS, PAIRS, final)["rows"][:2])
    arena(*ruling.split(), winner, *WHY)
    arena("site", "site", "--replays", 0)
    shown, page = arena("standings").out, Path("site/tournaments/tournament-1.html").read_text()
    assert ["1", loser] in [line.split()[:2] for line in shown.splitlines()]
    for said in shown, text_of(page):
        assert f"{loser} is first whatever its score" in said and "settled" not in said


@pytest.mark.parametrize(
    ("kind", "loss"), [("withdraw", "plays no more games"), ("disqualify", "games do not count")]
)
def test_a_ruling_on_a_reference_warns_of_what_the_scores_lose(arena, kind, loss):
    begin(arena, {"reference": ["ace", "low"], "rounds": 6, "table_size": 2})
    assert loss in arena(kind, "ace", "--dry-run").out
    arena(kind, "ace", *WHY)
    assert loss in hold(arena, SKILLS)["warnings"][0]
    said = arena("undo", 1, *WHY).out
    assert "ace missed games" in said and "no rank" not in said and loss not in said


def test_a_ruling_that_cost_no_game_leaves_a_finished_tournament_alone(arena):
    before = hold(arena, SKILLS, PAIRS)
    arena("disqualify", "ace")
    arena("disqualify", "ace", "--undo")
    assert arena.json("standings") | {"rulings": []} == before
