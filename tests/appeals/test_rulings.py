"""Appeals: every ruling has a reason, is listed, can be undone, and passes `verify`."""

import re
from pathlib import Path

import pytest

from tests.driver import QUICK, write_bot, write_field
from tests.season.product import stopping_after
from tests.tournament.test_rankings import SKILLS, hold
from tests.web.hosting import text_of

WHY = ("--reason", "Appeal <upheld>")


@pytest.fixture
def cup(arena):
    field = [*write_field(5), write_bot("unlucky", "print('last words'); raise ValueError")]
    arena(
        "tournament",
        *field,
        "--name",
        "cup",
        "--rounds",
        3,
        "--games",
        2,
        "--table-size",
        3,
        *QUICK,
    )
    return arena


def state(arena):
    return (
        arena.games("--tournament", "cup"),
        arena.json("standings")["rows"],
        arena.json("leaderboard"),
    )


def test_a_game_played_again_is_the_same_and_changes_nothing(cup):
    before = cup.export()
    assert "exactly as before" in cup("rerun", 1).out
    assert cup.export() == before
    assert "needs a reason" in cup("rerun", 1, "--replace", status=2).err
    assert "both --tournament and --bot" in cup("rerun", "--bot", "b00", status=2).err


@pytest.mark.slow
def test_a_game_that_went_otherwise_is_replaced_and_kept(arena):
    fickle = write_bot("fickle", "import random; return random.SystemRandom().choice(turn.legal)")
    arena("tournament", fickle, "random", "highest", "thief", "--name", "cup", "--rounds", 2)
    before = state(arena)
    said = arena("rerun", 2).out
    assert "fickle chose" in said
    assert "Tournament cup: the leaders" in said
    assert state(arena) == before
    ruling = arena.json("rerun", 2, "--replace", *WHY)["ruling"]
    assert (ruling["games"], ruling["set_aside"]) == ([2], [3])
    games = arena.games()
    assert games[2]["moves"] == before[0][1]["moves"] != games[1]["moves"]
    assert not games[2]["rated"]
    assert (
        arena("input", 3, "--seat", 0).out.splitlines()[0]
        == arena("input", 2, "--seat", 0).out.splitlines()[0]
    )
    assert arena.json("verify")["ok"]
    arena("rerun", 2, "--replace", *WHY)
    assert "First `arena undo 2`" in arena("undo", 1, *WHY, status=2).err
    for number in 2, 1:
        arena("undo", number, *WHY)
    assert state(arena) == before
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_an_entry_plays_its_games_again_in_a_fixed_version(cup):
    before = state(cup)
    cup("feedback", "pages")
    page = Path("pages/unlucky.html").read_text("utf-8")
    assert all(words in page for words in ("Crash, in 6 games", "last words", "Fix the error"))
    assert str(cup.results) not in page
    words = ("rerun", "--tournament", "cup", "--bot", "unlucky", "--with", write_bot("fixed"))
    assert "The pairings stay" in cup(*words).out
    assert state(cup) == before
    assert len(cup.json("bots", "--all")) == len(cup.json("bots"))
    assert "Elsewhere it is still unlucky@1" in cup(*words, "--replace", *WHY).out
    (row,) = (row for row in cup.json("standings")["rows"] if row["bot"] == "unlucky")
    assert (row["version"], row["games"], row["faults"]) == (2, 6, 0)
    untouched = [game for game in before[0] if all(s["bot"] != "unlucky" for s in game["seats"])]
    assert all(game in cup.games() for game in untouched)
    assert cup.json("verify")["ok"]
    cup("site", "public")
    for path in "rulings.html", "tournaments/cup.html":
        assert "Appeal &lt;upheld&gt;" in Path("public", path).read_text("utf-8")
    cup("undo", 1, *WHY)
    assert state(cup) == before
    assert cup.json("verify")["ok"]
    assert cup.json("rulings")[0]["undone_for"] == WHY[1]


def test_a_withdrawal_takes_the_rank_but_leaves_the_games(cup):
    games, rows, board = state(cup)
    words = ("withdraw", rows[0]["bot"], "--tournament", "cup")
    assert "needs a reason" in cup(*words, status=2).err
    assert "the leaders change" in cup(*words, *WHY, "--dry-run").out
    assert cup.json("rulings") == []
    cup(*words, *WHY)
    after = cup.json("standings")
    assert (after["withdrawn"], after["disqualified"]) == ([rows[0]["bot"]], [])
    assert [(r["bot"], r["score"], r["opponents"]) for r in after["rows"]] == [
        (r["bot"], r["score"], r["opponents"]) for r in rows[1:]
    ]
    assert cup.json("leaderboard") == board
    assert cup.json("verify")["ok"]
    cup("withdraw", rows[0]["bot"], "--undo", *WHY)
    assert state(cup) == (games, rows, board)


def test_a_bot_that_withdraws_midway_is_paired_no_more(arena):
    stages = (
        {"schedule": "swiss", "rounds": 4, "table_size": 2},
        {"schedule": "round-robin", "top": 4},
    )
    hold(arena, SKILLS, *stages, batches=2)
    arena("withdraw", "ace", *WHY)
    played = arena.json("games", "--bot", "ace")
    report = hold(arena, SKILLS, *stages)
    assert arena.json("games", "--bot", "ace") == played
    assert [row["stage"] for row in report["rows"]] == [2, 2, 2, 2, 1]
    lines = arena("standings", "--format", "csv").out.splitlines()
    assert "stage_2_score" in lines[0]
    column = lines[0].split(",").index("games")
    first_stage = {
        row["bot"]: row["games"] for row in arena.json("standings", "--stage", 1)["rows"]
    }
    assert {line.split(",")[1]: int(line.split(",")[column]) for line in lines[1:]} == first_stage


def test_a_disqualification_is_listed_without_its_private_reason(cup):
    cup("disqualify", "b00", "--reason", "private")
    (ruling,) = cup.json("rulings")
    assert (ruling["text"], ruling["reason"]) == ("b00 is disqualified.", "")
    cup("undo", 1, *WHY)
    assert cup.json("standings")["disqualified"] == []


def test_a_dry_run_needs_no_reason(cup):
    cup("team", "add", "reds")
    cup("withdraw", "b00", *WHY)
    before = cup.json("rulings")
    for words in ("withdraw b01", "withdraw b00 --undo", "undo 1", "team deadline reds 2030-01-01"):
        assert "Nothing was changed" in cup(*words.split(), "--dry-run").out
        assert "needs a reason" in cup(*words.split(), status=2).err
    assert cup.json("rulings") == before


def test_an_undo_names_the_rulings_that_still_hold(cup):
    cup("withdraw", "b00", "--tournament", "cup", *WHY)
    cup("disqualify", "b00")
    assert "Ruling 2 still holds: b00 is disqualified." in cup("undo", 1, *WHY).out


@pytest.mark.slow
def test_a_rerun_that_cannot_be_undone_names_a_way_back_that_works(arena):
    words = ("--name", "cup", "--schedule", "round-robin", "--table-size", 2, "--rounds", 2)
    with stopping_after(3):
        arena("tournament", *write_field(3), *words, *QUICK, status=130)
    fix = ("--bot", "b00", "--with", write_bot("fixed"), "--replace")
    arena("rerun", "--tournament", "cup", *fix, *WHY)
    arena("resume", "cup")
    advice = arena("undo", 1, *WHY, status=2).err
    arena(*advice.split("`")[1].split()[1:], *WHY)
    assert {row["version"] for row in arena.json("standings")["rows"]} == {1}
    assert arena.json("verify")["ok"]


def test_a_bot_that_has_left_is_marked_and_unranked_in_every_view(cup):
    leader = cup.json("leaderboard")["rows"][0]
    cup("withdraw", leader["bot"], *WHY)
    *ranked, last = cup.json("leaderboard")["rows"]
    assert (last["bot"], last["elo"], last["chance_first"]) == (leader["bot"], leader["elo"], 0)
    assert sum(row["chance_first"] for row in ranked) == pytest.approx(1, abs=0.01)
    assert re.search(rf"–\s+{leader['bot']} .* withdrawn", cup("leaderboard").out)
    assert cup.json("leaderboard", "--tournament", "cup")["rows"][0]["bot"] == leader["bot"]
    cup("site", "public")
    assert f"– {leader['bot']} provisional withdrawn" in text_of(
        Path("public/index.html").read_text("utf-8")
    )


def test_fixed_files_for_one_game_are_refused_with_the_cause(arena):
    refused = arena("rerun", 1, "--with", write_bot("fixed"), status=2)
    assert "--with needs those two" in refused.err


@pytest.mark.parametrize("ruling", ["disqualify", "withdraw"])
def test_a_folder_that_gives_a_rivals_name_turns_no_ruling_on_the_rival(arena, ruling):
    def ruled(word):
        return arena.json(ruling, word, "--dry-run")["bot"]

    arena("match", write_bot("alice"), write_bot("bob"), "thief", *QUICK)
    assert ruled("./bob") == "bob"
    write_bot("bob", name="alice")
    assert ruled("bob") == "bob"
    assert "no stored version" in arena(ruling, "./bob", *WHY, status=2).err


def test_nor_does_it_turn_a_rerun_or_a_report_on_the_rival(arena):
    field = write_bot("alice"), write_bot("bob")
    arena("tournament", *field, "--name", "cup", "--table-size", 2, "--rounds", 1, *QUICK)
    write_bot("bob", name="alice")
    assert {row["bot"] for row in arena.json("head-to-head", "bob")} == {"bob"}
    assert arena.json("analyse", "bob")["bot"] == "bob"
    fixed = write_bot("fixed")
    arena("rerun", "--tournament", "cup", "--bot", "bob", "--with", fixed, "--replace", *WHY)
    rows = arena.json("standings")["rows"]
    assert {row["bot"]: row["version"] for row in rows} == {"alice": 1, "bob": 2}


@pytest.fixture
def namesakes(arena):
    """A tournament of `kept/alice` and `kept/bob`, after which bob was changed."""
    Path("kept").mkdir()
    field = [Path(write_bot(name)).rename(f"kept/{name}") for name in ("alice", "bob")]
    arena("tournament", *field, "--name", "cup", "--table-size", 2, "--rounds", 1, *QUICK)
    Path("kept/bob/notes.txt").write_text("changed")
    arena("submit", "kept/bob")
    return arena


@pytest.mark.parametrize("holds", ["other code", "a rival's name", "no bot"])
def test_a_folder_that_is_not_a_bots_own_does_not_stand_in_for_it(namesakes, holds):
    def answers():
        return [
            namesakes.json(*words, "bob", "--tournament", "cup")
            for words in (["head-to-head"], ["analyse"], ["rerun", "--bot"])
        ]

    before = answers()
    assert before[0] and before[1]["version"] == 1
    if holds == "no bot":
        Path("bob").mkdir()
    else:
        write_bot("bob", "raise ValueError", **({} if holds == "other code" else {"name": "alice"}))
    assert answers() == before
    fix = ("--bot", "bob", "--replace", *WHY)
    assert "version 2 in place of 1" in namesakes("rerun", "--tournament", "cup", *fix).out


def test_a_rerun_says_which_files_play_for_which_bot(namesakes):
    write_bot("bob", name="alice")
    said = namesakes("rerun", "--tournament", "cup", "--bot", "./bob").err
    assert "The files in ./bob play for alice@1." in said


@pytest.mark.parametrize("ruling", ["disqualify", "withdraw"])
def test_a_dry_run_names_the_bot(namesakes, ruling):
    assert "The ruling would be: alice " in namesakes(ruling, "kept/alice", "--dry-run").out
