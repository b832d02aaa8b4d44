"""The one sentence that says who has won, and how sure that is."""

import pytest

from tests.tournament.form import SKILLS, hold

PAIRS = {"schedule": "round-robin", "table_size": 2}


def verdict_of(arena, report):
    """Its kind, if the terminal opens with its text and no figure contradicts it."""
    verdict = report["verdict"]
    assert arena("standings").out.splitlines()[0] == verdict["text"]
    assert (verdict["kind"] == "clear") == (report["rows"][0]["rank_high"] == 1)
    return verdict["kind"]


@pytest.mark.parametrize(("wins", "kind"), [(1, "close"), (5, "close"), (6, "clear")])
def test_a_perfect_record_is_sure_once_a_coin_would_hardly_give_it(arena, wins, kind):
    report = hold(arena, {"ace": 99, "dud": 0}, PAIRS | {"games": wins})
    assert (verdict_of(arena, report), report["settled"]) == (kind, kind == "clear")


def test_fifteen_wins_of_fifteen_are_a_clear_win(arena):
    report = hold(arena, {"ace": 99, "a": 0, "b": 0, "c": 0}, PAIRS | {"rounds": 5})
    assert verdict_of(arena, report) == "clear"
    assert report["verdict"]["text"] == "ace won, and is surely the strongest of the 4 bots."
    markdown = arena("standings", "--format", "markdown")
    assert markdown.err.startswith("ace won") and markdown.out.startswith("|")


@pytest.mark.parametrize("schedule", ["round-robin", "race"])
def test_equal_bots_tie_and_nobody_has_won(arena, schedule):
    stage = {"schedule": schedule, "settle": 1, "margin": 0.3}
    report = hold(arena, dict.fromkeys("abcd", 0), stage)
    assert (verdict_of(arena, report), report["settled"]) == ("tie", True)
    assert "is ranked first, but it is a tie with " in report["verdict"]["text"]
    arena.sql("UPDATE run SET finished_at = NULL")
    assert " tie" not in arena.json("standings")["verdict"]["text"]  # It may yet be broken.
    assert " won" not in report["verdict"]["text"]


def test_a_bot_that_has_surely_won_is_in_no_tie_however_wide_the_margin(arena):
    stage = {"table_size": 3, "settle": 2, "margin": 0.3, "games": 900}
    assert verdict_of(arena, hold(arena, {"a": 0.4, "b": 0, "c": -3}, stage)) == "clear"
    assert "There is no tie." in arena("standings").out


def test_without_a_game_or_a_rival_there_is_nothing_to_judge_by(arena):
    report = hold(arena, {"a": 0, "b": 0}, PAIRS, batches=0)
    assert report["verdict"] == {
        "kind": "none",
        "text": "No game counts yet, so nobody leads.",
        "bots": [],
    }
    hold(arena, {"a": 0, "b": 0})
    arena("disqualify", "a")
    verdict = arena.json("standings")["verdict"]
    assert (verdict["kind"], verdict["bots"]) == ("none", ["b"])


def test_stages_are_apart_and_a_bot_that_is_out_has_no_ranks_left_open(arena):
    report = hold(arena, SKILLS, PAIRS, PAIRS | {"top": 2})
    assert "in stage 2" in report["verdict"]["text"]
    final, out = arena("standings").out.split("Out after stage 1")
    assert "could rank" in final and "could rank" not in out
