"""The statistics of points. benchmarks/points.py measures far more."""

from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from arena.ratings.lineups import Moments, Sums
from arena.ratings.points import POINT, PointSums, in_units
from arena.ratings.results import Result, scores
from arena.ratings.scale import Scale
from arena.ratings.sequential import PointsComparison
from arena.ratings.shares import MeanPoints
from arena.schedule.stage import Stage
from arena.text import writer_for


@pytest.fixture
def points(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("points")


def test_points_that_are_the_scores_have_the_moments_of_the_scores():
    rng, results = Random(0), []
    for deal in range(200):
        table = tuple(rng.sample(range(5), 3))
        fillers = {table[0]} if deal % 4 == 0 else None
        for _ in range(1 + deal % 2):
            places = tuple(rng.choices((1, 2, 3), k=3))
            scored = tuple(map(in_units, scores(places)))
            results.append(Result(table, places, fillers, (deal,), scored))
    spreads = PointSums().add(results).spreads
    for player, row in Sums(float).add(results).moments.items():
        found = Scale(0, POINT).moments(row, spreads[player])
        assert found == pytest.approx(Moments(*row), rel=1e-4, abs=20)
    assert PointSums().add(results[::-1]) == PointSums().add(results)


@pytest.mark.parametrize(("factor", "shift"), [(1e-3, 0), (1e6, -9e8)])
def test_the_unit_of_the_points_changes_no_conclusion(factor, shift):
    def figures(factor, shift):
        rng, mean, test = Random(0), MeanPoints(shift), PointsComparison(shift)
        for _ in range(400):
            new, old = (rng.randrange(most) * factor + shift for most in (14, 8))
            mean.add([new])
            test.add(new, old)
        outcome, *gaps, _ = test.conclusion()
        assert (outcome, test.decided) == ("better", True)
        return [(each - shift) / factor for each in mean.figures(0)] + [g / factor for g in gaps]

    assert figures(factor, shift) == pytest.approx(figures(1, 0))


@pytest.mark.parametrize("value", [0, 150])
def test_constant_points_are_still_uncertain_and_show_no_difference(value):
    mean, test = MeanPoints(0), PointsComparison(0)
    for _ in range(300):
        mean.add([value])
        test.add(value, value)
    found, low, high = mean.figures(0)
    assert 0 <= low <= found == value < high < value + 2
    end = test.conclusion()
    assert not test.decided and end.low < end.difference == 0 < end.high


def test_points_are_written_with_the_decimals_that_tell_them_apart():
    cases = [-0.11111, 0.2], [1234.56, 90], [0.000012, 0.000031], [None]
    written = [writer_for(each)(each[0]) for each in cases]
    assert written == ["-0.111", "1,234.6", "0.000012", "–"]


@pytest.mark.slow
def test_intervals_hold_in_poker_and_with_a_heavy_tail(points):
    rng, stage = Random(1), Stage(schedule="round-robin", games=20)
    for bots in points.kuhn(), points.simulated([10, 11, 12, 13], 2, points.lognormal):
        runs = [points.hold(bots, stage, rng) for _ in range(100)]
        assert 0.93 <= points.coverage(bots.strengths(), runs).mean() < 1


@pytest.mark.slow
def test_a_race_and_a_comparison_wait_for_a_jackpot(points):
    lucks = points.jackpot(20), points.steady
    raced = points.race(points.simulated([14.01, 10], 2, *lucks), margin=4, runs=20)
    assert raced["settled"] == 1 and raced["promise broken"] <= 0.05
    compared = points.compare(points.simulated([10, 10, 10], 2, *lucks), 100, most_pairs=200)
    assert compared["called different"] <= 0.06
