"""A race: where it spends its games, and how it takes interruptions and rulings."""

import json
from collections import Counter
from statistics import mean

import pytest

from arena.ratings.results import scores
from arena.schedule.stage import Stage
from arena.tournament import plan
from benchmarks.synthetic import SETTINGS
from tests.driver import QUICK, Arena, write_bot, write_field
from tests.season.product import stopping_after
from tests.tournament.form import SKILLS, hold, wrong_sums

RACE = {"schedule": "race", "settle": 3, "margin": 0.1}


def by_bot(report):
    return {row["bot"]: row for row in report["rows"]}


def counted_scores(arena):
    """Each bot's scores in the rounds in which it was a contender, from the stored games."""
    names = dict(arena.sql("SELECT version.id, name FROM version JOIN bot ON bot.id = bot_id"))
    rounds = arena.sql("SELECT number, contenders FROM round")
    contenders = {at: {names[key] for key in json.loads(listed)} for at, listed in rounds}
    found = {name: [] for name in names.values()}
    for game in arena.json("games", "--limit", 10_000):
        seated = [seat["bot"] for seat in game["seats"]]
        assert contenders[game["round"]].intersection(seated), "a game with nothing at stake"
        for bot, score in zip(seated, scores([s["place"] for s in game["seats"]]), strict=True):
            found[bot] += [score] * (bot in contenders[game["round"]])
    return found


def test_a_race_spends_its_games_on_the_open_places(arena):
    report = hold(arena, SKILLS, RACE)
    rows = by_bot(report)
    assert (report["settled"], report["status"]) == (True, "finished")
    assert (report["verdict"]["kind"], report["verdict"]["bots"]) == ("clear", ["ace"])
    assert [sorted(group) for group in report["ties"]] == [["twin-a", "twin-b"]]
    assert rows["twin-a"]["games"] > 2 * rows["last"]["games"]
    assert report["warnings"] == arena.json("leaderboard")["warnings"] == []
    for bot, own in counted_scores(arena).items():
        assert (rows[bot]["games"], rows[bot]["score"]) == (len(own), round(mean(own), 6))
    assert wrong_sums(arena) == []


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["--schedule race --settle 1 --max-games 6", "--same-deals"])
def test_it_does_not_matter_which_run_first_plays_a_game_that_both_repeat(arena, flags):
    field = [write_bot(name, f"return turn.legal[{at}]") for name, at in (("lo", 0), ("hi", -1))]
    with stopping_after(0):
        arena("tournament", *field, "--table-size", 2, *flags.split(), *QUICK, status=130)
    arena("match", *field, *QUICK)
    arena("resume", "tournament-1")
    assert arena.json("verify")["ok"]


def test_a_cut_below_the_places_that_a_race_settles_is_warned_of():
    def warnings(top):
        stages = plan.checked(
            [Stage(**RACE), Stage(top=top, table_size=2)], [*SKILLS], SETTINGS.rules
        )
        return plan.describe(None, stages, []).warnings

    assert "settles only 3 places" in warnings(4)[0]
    assert not warnings(3)


def test_the_scores_by_seat_of_all_bots_are_of_all_games(arena):
    report = hold(arena, SKILLS, RACE | {"settle": 1, "table_size": 2}, edge=1)
    assert sum(row["games"] for row in report["rows"]) < 2 * report["games"]
    assert [seat["games"] for seat in report["seats"]] == [report["games"]] * 2
    assert sum(seat["score"] for seat in report["seats"]) == pytest.approx(1)
    assert report["seats"] == arena.json("leaderboard")["seats"]
    assert all(sum(seat["games"] for seat in r["seats"]) == r["games"] for r in report["rows"])


def test_separate_ties_are_named_apart(arena):
    hold(arena, {"a": 3, "b": 3, "c": 0, "d": 0}, RACE | {"margin": 0.1})
    assert "Places 1 and 2 are in no sure order, as are places 3 and 4," in arena("standings").out


def test_a_race_gives_up_at_its_most_games(arena):
    report = hold(arena, SKILLS, RACE | {"margin": 0.01, "max_games": 70})
    assert (report["settled"], report["status"], report["games"]) == (False, "finished", 70)
    said = arena("resume", "tournament-1").err
    assert "already finished" in said and "It has stopped at --max-games" in said


def test_a_cut_after_a_race_that_gave_up_is_warned_of(arena):
    final = {"top": 2, "table_size": 2, "schedule": "round-robin", "games": 20}
    report = hold(arena, SKILLS, RACE | {"margin": 0.01, "max_games": 70}, final)
    assert "The first places of stage 1 are not settled" in report["warnings"][0]
    assert "not settled" in arena("standings", "--stage", 1, "--format", "csv").err


def test_a_race_that_will_hardly_settle_in_its_most_games_is_warned_of():
    def described(most):
        stages = plan.checked([Stage(**RACE, max_games=most)], [*SKILLS], SETTINGS.rules)
        return plan.describe(None, stages, [])

    short, ample = described(20), described(100_000)
    assert (short.likely_games, ample.warnings) == (20, [])
    assert f"about {ample.likely_games} games, but stops at 20." in short.warnings[0]


@pytest.mark.slow
def test_a_race_goes_on_with_a_bot_that_withdrew_after_its_end(arena):
    before = hold(arena, SKILLS, RACE | {"settle": 1})
    arena("withdraw", "last", "--reason", "Left")
    arena("disqualify", "ace")
    assert "races on" in arena("standings").err
    report = hold(arena, SKILLS)
    assert report["settled"] and report["games"] > before["games"]
    assert (report["withdrawn"], by_bot(report)["last"]["missed_rounds"]) == ([], 0)


def test_a_race_that_everybody_has_left_has_no_leader(arena):
    hold(arena, {"a": 9, "b": 0}, RACE | {"settle": 1, "table_size": 2})
    for bot in "ab":
        arena("withdraw", bot, "--tournament", "tournament-1", "--reason", "Left")
        assert arena.json("standings")["verdict"]["kind"] == "none"
    assert "No game counts, so nobody is first." in arena("standings").out


@pytest.mark.slow
def test_a_round_robin_that_a_ruling_unsettles_says_that_it_plays_no_more(arena):
    hold(arena, SKILLS, {"settle": 1})
    arena("disqualify", "ace")
    assert "A round robin that has finished plays no more" in arena("standings").err


@pytest.mark.slow
@pytest.mark.parametrize("batches", [1, 3, 6])
@pytest.mark.parametrize("more", [{}, {"same_deals": True, "margin": 0.05}])
def test_a_race_resumes_exactly_and_the_next_stage_follows(arena, tmp_path, batches, more):
    stages = (
        RACE | more,
        {"top": 3, "table_size": 2, "schedule": "race", "settle": 3, "margin": 0.2},
    )
    assert hold(arena, SKILLS, *stages, batches=batches, edge=1)["status"] == "interrupted"
    resumed = hold(arena, SKILLS, edge=1)
    unbroken = hold(other := Arena(tmp_path / "other"), SKILLS, *stages, edge=1)
    assert resumed["settled"] and resumed["rows"] == unbroken["rows"]
    assert arena.games() == other.games()
    assert wrong_sums(arena) == []


@pytest.mark.slow
def test_a_bot_that_comes_back_to_a_race_is_met_by_the_others_and_can_win(arena):
    hold(arena, SKILLS, RACE, batches=0)
    arena("withdraw", "ace", "--reason", "Late")
    assert "ace" not in by_bot(hold(arena, SKILLS))
    arena("undo", 1, "--reason", "In time after all")
    waiting = arena.json("standings")
    assert (waiting["settled"], waiting["verdict"]["kind"]) == (False, "close")
    report = hold(arena, SKILLS)
    assert (report["settled"], report["verdict"]["bots"]) == (True, ["ace"])
    met = Counter(seat["bot"] for game in arena.export() for seat in game["seats"])
    assert met["ace"] > met["last"] / 2
    assert wrong_sums(arena) == []


@pytest.mark.slow
def test_made_up_games_cost_a_round_robin_none_of_its_cycles(arena):
    endless = {"schedule": "round-robin", "settle": 3, "margin": 0.001, "max_games": 180}
    hold(arena, SKILLS, endless, batches=0)
    arena("withdraw", "last", "--reason", "Late")
    hold(arena, SKILLS, batches=3)
    arena("undo", 1, "--reason", "In time after all")
    assert hold(arena, SKILLS)["games"] > 180
    assert max(game["round"] for game in arena.export()) == 180 // 3  # A cycle has three tables.


@pytest.mark.slow
def test_a_race_that_a_ruling_unsettles_can_be_resumed(arena):
    field = [*write_field(2), write_bot("quitter", "raise SystemExit"), "highest"]
    flags = ("--schedule", "race", "--settle", 1, "--margin", 0.1, "--table-size", 2, "--seed", 1)
    ran = arena("tournament", *field, *flags, *QUICK)
    assert ran.out.startswith("highest won, and is surely the strongest of the 4 bots.\n")
    arena("disqualify", "highest")
    before = arena.json("standings")
    assert (before["settled"], before["verdict"]["kind"]) == (False, "close")
    assert "`arena resume tournament-1` races on" in arena("standings").err
    ran = arena("resume", "tournament-1", "--format", "json")
    assert "place 1 is open among 2 bots" in ran.err
    after = json.loads(ran.out)
    assert (after["settled"], after["status"]) == (True, "finished")
    assert by_bot(after)["quitter"]["faults"] > by_bot(after)["quitter"]["games"]
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_a_dry_run_estimates_what_a_race_will_cost(arena):
    words = (
        "tournament",
        *write_field(8),
        "--schedule",
        "race",
        "--settle",
        3,
        "--dry-run",
        *QUICK,
    )
    wide, narrow = (arena.json(*words, "--margin", margin) for margin in (0.1, 0.03))
    assert 100 < wide["likely_games"] < narrow["likely_games"] / 3 < narrow["games"] == 100_000
    assert "Bots like a class's need about" in arena(*words).err
