"""Stages that are ranked by points. The director and the store are real, but not the workers."""

import random
from collections import defaultdict
from fractions import Fraction
from itertools import islice

import pytest

from arena.errors import InputError
from arena.records import Fault, Outcome, SeatResult
from arena.referee.game import final_places
from arena.schedule.stage import Stage
from arena.store import bots, rating_tables, runs
from arena.store.database import Database
from arena.submissions.submission import from_upload
from arena.tournament import director, plan
from benchmarks.synthetic import SETTINGS
from tests.tournament import form

WHY = ("--reason", "a test")
ROBIN = {"schedule": "round-robin", "table_size": 2}
LOWEST = -999_999_999
MEANS = {"punter": 9, "good": 3, "fair": 1, "poor": -2, "worst": -4}


def gamble(names, luck):
    """The punter has the most points, but mostly finishes last."""
    wins = 90 if luck.random() < 0.15 else -5.294118
    return [wins if name == "punter" else luck.gauss(MEANS[name], 1) for name in names]


class Scorers(form.Form):
    def __init__(self, score, at_once):
        """`score` gives the points by seat, with None for a forfeit."""
        super().__init__({})
        self._score, self._at_once = score, at_once

    def room(self):
        return self._at_once

    def _play(self, spec):
        scored = self._score([player.name for player in spec.players], random.Random(spec.seed))
        faults = [Fault("crash", 0, "it died") if each is None else None for each in scored]
        points = [777 if each is None else round(each, 6) for each in scored]  # By a stand-in.
        seats = map(SeatResult, final_places(points, faults), points, faults)
        return Outcome(tuple(seats), {}, (("luck", (spec.seed.hex()[:8],) * len(points)),))


def hold(arena, names, score, *stages, lowest=LOWEST, batches=None, at_once=64):
    """A tournament, or with `batches` only its beginning. A second call resumes it."""
    database = Database(arena.results)
    with database.writing() as session:
        if not (run := next(iter(runs.tournaments(session)), None)):
            field = [bots.add(session, from_upload(f"{n}.py", n.encode())).version for n in names]
            checked = plan.checked([Stage(**each) for each in stages], [*names], SETTINGS.rules)
            run = runs.new(
                "tournament", SETTINGS, stages=[each.model_dump() for each, _ in checked]
            )
            run.lowest_points, run.seats_differ = lowest, True
            runs.start(session, run, field)
    list(islice(director.Director(database, run).play(Scorers(score, at_once)), batches))
    database.close()
    return arena.json("standings")


def fixed(points):
    return lambda names, _: [points[name] for name in names]


def column(report, key):
    return {row["bot"]: row[key] for row in report["rows"]}


def means_of_the_games(arena, without=""):
    """Exactly, and by the rule that a game needs two bots that count."""
    found = defaultdict(list)
    for game in arena.json("games", "--limit", 10_000):
        if len(seats := [seat for seat in game["seats"] if seat["bot"] != without]) > 1:
            for seat in seats:
                found[seat["bot"]].append(
                    Fraction(str(LOWEST if seat["fault"] else seat["points"]))
                )
    return {bot: round(float(sum(own) / len(own)), 6) for bot, own in found.items()}


def test_mean_points_rank_and_the_score_keeps_its_meaning(arena):
    report = hold(arena, MEANS, gamble, ROBIN | {"games": 60})
    assert (report["ranked_by"], [*column(report, "bot")]) == ("points", [*MEANS])
    assert column(report, "points") == means_of_the_games(arena)
    for row in report["rows"]:
        assert row["points_low"] < MEANS[row["bot"]] < row["points_high"]
        assert 0 <= row["score_low"] < row["score"] < row["score_high"] <= 1
        by_seat = sum(each["points"] * each["games"] for each in row["seats"])
        assert by_seat / row["games"] == pytest.approx(row["points"], abs=1e-5)
    assert min(report["rows"], key=lambda row: row["score"])["bot"] == "punter"
    assert "ranked by mean points" in arena.json("leaderboard")["warnings"][0]


def test_a_tournament_by_places_has_no_points(arena):
    report = form.hold(arena, form.SKILLS, ROBIN)
    assert (report["ranked_by"], report["margin"]) == ("places", 0.02)
    for key in "points", "points_low", "points_high":
        assert {*column(report, key).values()} == {None}
    assert arena.sql("SELECT count(*) FROM point_part") == [(0,)]
    assert arena.json("leaderboard")["warnings"] == []


def test_the_largest_points_are_added_exactly_and_a_forfeit_gets_the_lowest(arena):
    points = {"less": 999_999_999.999998, "more": 999_999_999.999999, "crasher": None}
    report = hold(arena, points, fixed(points), ROBIN | {"games": 30})
    assert [*column(report, "points").items()] == [
        ("more", points["more"]),
        ("less", points["less"]),
        ("crasher", LOWEST),
    ]
    assert all(row["points_low"] <= row["points"] <= row["points_high"] for row in report["rows"])
    totals = arena.sql("SELECT total FROM point_part")
    assert max(int(total) for (total,) in totals) > 2**63


@pytest.mark.parametrize(
    "stage",
    [
        {"table_size": 3, "rounds": 4, "same_deals": True},
        {"schedule": "race", "table_size": 3, "settle": 2, "margin": 0.5, "max_games": 150},
    ],
)
def test_neither_batches_nor_a_resume_nor_a_rebuild_change_the_sums(arena, stage):
    def sums():
        return [arena.sql(f"SELECT * FROM {table}") for table in ("point_spread", "point_part")]

    hold(arena, MEANS, gamble, stage, batches=3, at_once=1)
    hold(arena, MEANS, gamble, stage, at_once=7)
    assert form.wrong_sums(arena) == []
    before = sums()
    arena.sql("UPDATE point_part SET total = '1' WHERE kind = 'all' AND version_id = 2")
    assert form.wrong_sums(arena) == [("sum of points", 2, 1)]
    with Database(arena.results).writing() as session:
        rating_tables.rebuild(session)
    assert sums() == before


def test_rulings_change_the_points_as_they_do_the_scores(arena):
    before = hold(arena, MEANS, gamble, ROBIN | {"games": 3})
    arena("disqualify", "good", *WHY)
    assert column(arena.json("standings"), "points") == means_of_the_games(arena, "good")
    arena("undo", 1, *WHY)
    assert arena.json("standings")["rows"] == before["rows"]
    arena("withdraw", "good", "--tournament", "tournament-1", *WHY)
    rest = {bot: mean for bot, mean in column(before, "points").items() if bot != "good"}
    assert column(arena.json("standings"), "points") == rest


def test_swiss_pairs_and_a_cut_goes_by_points(arena):
    def shared(names, _):
        """At each table the later letter wins, but a and b get far more together."""
        return [(100 if {*names} <= {"a", "b"} else 0) + ord(name) for name in names]

    report = hold(arena, "abcd", shared, ROBIN, ROBIN | {"top": 2})
    assert column(report, "stage") == {"b": 2, "a": 2, "d": 1, "c": 1}

    arena.results = arena.results.with_name("swiss")
    points = {f"b{number}": 2**number for number in range(16)}
    hold(arena, points, fixed(points), {"table_size": 2, "rounds": 2})
    last = [game for game in arena.json("games", "--limit", 16) if game["round"] == 2]
    assert {seat["bot"] for seat in min(last, key=lambda g: g["table"])["seats"]} == {"b15", "b14"}


def test_the_score_breaks_a_tie_in_points(arena):
    table = {"ab": [3, 2], "ac": [3, 1], "bc": [4, 4]}

    def score(names, _):
        return table.get("".join(names)) or table["".join(names[::-1])][::-1]

    report = hold(arena, "bac", score, ROBIN)
    assert [(row["bot"], row["points"], row["decided_by"]) for row in report["rows"]] == [
        ("a", 3, "score"),
        ("b", 3, "score"),
        ("c", 2.5, None),
    ]


def test_a_benchmark_ranks_by_the_points_against_its_references(arena):
    stage = {"table_size": 4, "reference": ["poor", "worst"], "rounds": 8}  # One sits twice.
    report, means = hold(arena, MEANS, gamble, stage), means_of_the_games(arena)
    assert column(report, "points") == {bot: means[bot] for bot in ("punter", "good", "fair")}


def test_a_bot_without_a_game_has_no_points_and_comes_last(arena):
    points = {"a": -1, "b": -2, "c": -3}
    stage = {"table_size": 2, "rounds": 1}
    assert {*column(hold(arena, points, fixed(points), stage, batches=0), "points").values()} == {
        None
    }
    last = hold(arena, points, fixed(points), stage)["rows"][-1]
    assert (last["games"], last["points"], last["points_low"]) == (0, None, None)
    assert "None" not in arena("standings").out


def test_a_race_among_bots_with_constant_points_ends_in_a_tie(arena):
    points, race = {"a": 0, "b": 0}, {"schedule": "race", "settle": 1, "margin": 0.25}
    report = hold(arena, points, fixed(points), ROBIN | race, lowest=0)
    assert (report["settled"], report["verdict"]["kind"]) == (True, "tie")
    assert report["verdict"]["text"].endswith("by more than 0.25 in mean points.")
    assert 100 <= report["games"] < 150


@pytest.mark.slow
def test_points_that_only_restate_the_score_are_judged_as_that_is(arena):
    """Fillers, the luck of the draw and a withdrawal are allowed for in both alike."""

    def restated(names, luck):
        forms = [luck.gauss(form.SKILLS[name], 1) for name in names]
        return [300 * sorted(forms).index(own) - 50 for own in forms]

    race = {"schedule": "race", "settle": 3, "margin": 0.5, "max_games": 1500}
    hold(arena, form.SKILLS, restated, race, lowest=-50)
    arena("withdraw", "ace", "--tournament", "tournament-1", *WHY)
    report = arena.json("standings")
    assert report["rows"][0]["games"] > 2 * report["rows"][-1]["games"]
    for row in report["rows"]:
        for end in "", "_low", "_high":
            assert row[f"points{end}"] == pytest.approx(900 * row[f"score{end}"] - 50, abs=1)


@pytest.mark.parametrize("margin", [0, -1, 0.6, float("nan")])
def test_a_margin_in_score_stays_within_its_range(margin):
    with pytest.raises(InputError, match=r"gap in score .* from 0\.001 to 0\.5"):
        plan.checked([Stage(settle=1, margin=margin)], [*MEANS], SETTINGS.rules)


@pytest.mark.parametrize(("lowest", "is_warned"), [(-2, True), (-2.5, False)])
def test_standings_warn_when_a_bot_could_gain_by_crashing(arena, lowest, is_warned):
    hold(arena, ["a", "b"], lambda *_: [1, -2.5], ROBIN | {"rounds": 1}, lowest=lowest)
    warnings = " ".join(arena.json("standings")["warnings"])
    assert ("ended with -2.5 points, but a forfeit gets -2," in warnings) == is_warned
