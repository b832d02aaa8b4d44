"""A race's promise and its intervals, over many races. benchmarks/settling.py has far more."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from arena.ratings import racing
from arena.ratings.lineups import Sums
from arena.ratings.results import Result
from arena.ratings.standings import by_rival
from arena.schedule.stage import Stage


@pytest.fixture
def settling(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("settling")


def races(settling, field, runs, **settings):
    rng, stage = np.random.default_rng(0), Stage(schedule="race", settle=3, **settings)
    return stage, [settling.settle(field, stage, rng) for _ in range(runs)]


def test_without_its_edge_a_score_is_that_of_the_games_without_the_withdrawn_bot(settling):
    _, [run] = races(settling, settling.Coins(7, [0.3, 0.2]), 1, margin=0.15)
    *_, rivals = settling.add_up(7, run.tables, run.scores, run.counts, True)
    own = [run.counts & (run.tables == bot) for bot in range(1, 7)]
    scores = np.array([run.scores[each].mean() for each in own])
    gained, _ = racing.edges(rivals, [*range(1, 7)], scores, np.sum(own, axis=(1, 2)))
    without = [run.scores[each & (run.tables[:, :1] > 0)].mean() for each in own]
    assert scores - gained == pytest.approx(without)


def test_the_benchmark_adds_up_as_the_arena_does(settling):
    _, [run] = races(settling, settling.Coins(7, [0.3, 0.2]), 1, margin=0.15)
    games = zip(run.tables.tolist(), (1 - run.scores).tolist(), run.counts, strict=True)
    results = [Result(t, places, set(np.array(t)[~own].tolist())) for t, places, own in games]
    _, moments, _, rivals = settling.add_up(7, run.tables, run.scores, run.counts, True)
    assert not run.counts.all()
    for bot, sums in Sums(float).add(results).moments.items():
        assert sums == pytest.approx(moments[bot], abs=len(results))  # Each term is rounded.
    assert all(
        (rivals.games[a, b], rivals.score[a, b]) == (n, s) for a, b, n, s in by_rival(results)
    )


@pytest.mark.slow
def test_leaders_just_over_the_margin_ahead_are_found(settling):
    field = settling.Coins(16, [0.1501] * 3)
    stage, runs = races(settling, field, 150, margin=0.15)
    assert all(run.sure.settled for run in runs)
    assert np.mean([settling.is_wrong(field, stage, run) for run in runs]) <= 0.05


@pytest.mark.slow
def test_intervals_hold_for_bots_that_help_and_spoil_each_other(settling):
    field = settling.class_field(2, bots=10, stock=40)
    _, runs = races(settling, field, 40, margin=0.05)
    held = np.mean([settling.intervals_held(field, run) for run in runs], axis=(0, 2))
    assert held.min() >= 0.92


@pytest.mark.slow
def test_a_race_allows_for_strong_rivals_that_have_withdrawn(settling):
    close = settling.Coins(7, (0.4, 0.3, 0.09, 0.09))
    close.measure_against(2)
    sioux = [settling.Reduced(settling.class_field(seed, 8, 30), 2) for seed in range(10)]
    for fields, runs in ([close], 150), (sioux, 10):
        found = settling.resumed(fields, leavers=2, margin=0.1, runs=runs)
        assert found["wrong"] <= 0.05 and found["score holds"] >= 0.92
