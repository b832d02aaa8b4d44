from random import Random

import pytest

from arena.ratings.lineups import Sums
from arena.ratings.results import Result
from arena.ratings.versions import changes
from benchmarks.in_memory import fit, fit_sums
from tests.ratings.test_fitted import match

OLD, NEW = 1, 2
UNSURE = "too early to tell"


def change(results):
    return changes(fit(results), [(NEW, OLD)])[0]


def test_a_lone_rival_is_enough_to_tell():
    results = match(OLD, 3, 150, 150) + match(NEW, 3, 210, 90)
    assert changes(fit(results), [(NEW, OLD), (OLD, NEW)]) == ["better", "worse"]


def test_a_fixed_crash_is_called_though_the_ladder_paused_it_early():
    assert change(match(OLD, 3, 0, 20) + match(NEW, 3, 50, 50)) == "better"


@pytest.mark.parametrize(
    "results",
    [
        [],
        match(OLD, 3, 10, 90),
        match(OLD, 3, 10, 290) + match(NEW, 4, 290, 10),
        match(OLD, 3, 15, 285) + match(NEW, 3, wins=1),
        match(OLD, 3, 150, 150) + match(NEW, 3, wins=8),
        match(OLD, 3, wins=300) + match(NEW, 3, wins=5),
        match(OLD, 3, draws=300) + match(NEW, 3, draws=300),
    ],
    ids=["no games", "unrated", "unconnected", "a fluke", "a streak", "perfect", "draws"],
)
def test_what_proves_nothing(results):
    assert change(results) == UNSURE


def test_a_new_rival_that_suits_its_style_does_not_make_a_version_better():
    """The rivals are level with each other, and both versions do alike against the first."""
    results = match(OLD, 3, 500, 500) + match(NEW, 3, 50, 50) + match(NEW, 4, 800, 200)
    assert change(results + match(3, 4, 500, 500)) == UNSURE


def test_a_version_that_wins_less_against_stronger_rivals_is_not_worse():
    weak, strong = range(10, 30), range(30, 50)
    results = []
    for before, after in zip(weak, strong, strict=True):
        results += match(OLD, before, 30, 10) + match(NEW, after, 10, 30)
        results += match(after, before, 90, 10)
    assert change(results) == UNSURE


@pytest.mark.parametrize("seats", [2, 4])
def test_equal_versions_are_seldom_called_however_often_one_looks(seats):
    chance, sums, versions, called = Random(seats), Sums(), range(10, 90), set()
    pairs = list(zip(versions[1::2], versions[::2], strict=True))

    def play(players, games):
        for player in players:
            table = (player, *range(seats - 1))
            sums.add(Result(table, tuple(chance.sample(range(seats), seats))) for _ in range(games))

    play(versions[::2], 200)
    for games in [1] * 10 + [4] * 10 + [15] * 10:
        play(versions[1::2], games)
        found = zip(pairs, changes(fit_sums(sums), pairs), strict=True)
        called |= {pair for pair, verdict in found if verdict != UNSURE}
    assert len(called) <= 0.05 * len(pairs)
