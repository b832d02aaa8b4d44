from math import isfinite, log10, nan
from random import Random

import pytest
from pytest import approx

from arena.ratings.sequential import Comparison


def duels(new, old, pairs, seed=0):
    """Scores in pairs of two-seat games, given each bot's chance to win one."""
    chance = Random(seed)
    return [(float(chance.random() < new), float(chance.random() < old)) for _ in range(pairs)]


def compare(pairs, stop=True):
    comparison = Comparison()
    for pair in pairs:
        comparison.add(*pair)
        if stop and comparison.decided:
            break
    return comparison.conclusion()


def test_no_games_decide_nothing():
    verdict = compare([])
    assert (verdict.outcome, verdict.pairs) == ("no difference found", 0)
    assert verdict.low < verdict.elo == 0 < verdict.high


def test_a_clear_gain_stops_early():
    verdict = compare(duels(0.8, 0.4, 2000))
    assert verdict.outcome == "better"
    assert 0 < verdict.low < verdict.elo < verdict.high
    assert verdict.pairs < 100


def test_swapping_the_bots_mirrors_the_verdict():
    pairs = duels(0.7, 0.5, 2000)
    better, worse = compare(pairs), compare([pair[::-1] for pair in pairs])
    assert (worse.outcome, worse.pairs) == ("worse", better.pairs)
    assert (-worse.high, -worse.elo, -worse.low) == approx((better.low, better.elo, better.high))


def test_a_perfect_record_needs_eight_pairs_and_has_a_finite_elo():
    verdict = compare([(1, 0)] * 100)
    assert (verdict.outcome, verdict.pairs) == ("better", 8)
    assert all(map(isfinite, (verdict.low, verdict.elo, verdict.high)))


@pytest.mark.parametrize("score", [0, 0.5, 1])
def test_endless_ties_decide_nothing(score):
    verdict = compare([(score, score)] * 1000)
    assert (verdict.outcome, verdict.elo, verdict.pairs) == ("no difference found", 0, 1000)
    assert verdict.low < 0 < verdict.high


def test_the_elo_is_the_difference_in_performance():
    verdict = compare([(0.75, 0.5)] * 1000, stop=False)
    assert verdict.elo == approx(400 * log10(3), abs=1)
    assert verdict.elo - 15 < verdict.low < verdict.high < verdict.elo + 15


@pytest.mark.parametrize("seed", range(3))
def test_decided_means_that_the_interval_excludes_zero(seed):
    comparison = Comparison()
    for pair in duels(0.75, 0.4, 100, seed):
        comparison.add(*pair)
        verdict = comparison.conclusion()
        differ = verdict.outcome != "no difference found"
        assert comparison.decided == differ == (not verdict.low <= 0 <= verdict.high)


def test_equal_bots_are_seldom_called_different_however_often_one_looks():
    outcomes = [compare(duels(0.5, 0.5, 200, seed)).outcome for seed in range(200)]
    assert sum(outcome != "no difference found" for outcome in outcomes) <= 10


@pytest.mark.parametrize("score", [-0.1, 1.1, nan])
def test_a_score_out_of_range(score):
    with pytest.raises(ValueError, match="from 0 to 1"):
        Comparison().add(0.5, score)
