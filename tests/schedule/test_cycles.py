from collections import Counter
from itertools import combinations
from math import comb

import pytest

from arena.schedule import exhaustive, gauntlet, round_robin, round_robin_size
from arena.schedule.covering import schonheim

SIZES = [2, 3, 4, 5]


def checked_cycle(bots, size):
    """A cycle, once it is known to be complete, balanced and as long as announced."""
    tables = round_robin(bots, size, seed=1)
    assert len(tables) == round_robin_size(bots, size)
    assert all(len(table) == len(set(table)) == size for table in tables)
    met = {pair for table in tables for pair in combinations(sorted(table), 2)}
    assert met == set(combinations(range(bots), 2))
    played = Counter(bot for table in tables for bot in table).values()
    assert max(played) - min(played) <= 1
    return tables


@pytest.mark.parametrize("bots", [2, 3, 10, 41])
def test_two_seats_play_each_pair_once(bots):
    assert len(checked_cycle(bots, 2)) == comb(bots, 2)


@pytest.mark.parametrize(
    ("bots", "size", "tables"),
    [(9, 3, 12), (15, 3, 35), (13, 4, 13), (16, 4, 20), (21, 5, 21), (25, 5, 30)],
)
def test_perfect_designs(bots, size, tables):
    assert len(checked_cycle(bots, size)) == schonheim(bots, size) == tables


@pytest.mark.parametrize("size", [3, 4, 5])
def test_small_fields_are_complete_and_balanced(size):
    for bots in range(size, 20):
        tables = checked_cycle(bots, size)
        assert len(set(map(frozenset, tables))) == len(tables)


# A sample of awkward fields; benchmarks/schedules.py checks them all.
@pytest.mark.parametrize(
    ("bots", "size"), [(20, 3), (59, 3), (100, 3), (22, 4), (47, 4), (29, 5), (33, 5), (77, 5)]
)
def test_close_to_the_fewest_tables(bots, size):
    assert len(checked_cycle(bots, size)) <= 1.25 * schonheim(bots, size)


def test_a_huge_field():
    assert len(checked_cycle(700, 5)) <= 1.25 * schonheim(700, 5)


def test_the_seed_decides_the_groupings():
    first, again, second = (round_robin(16, 4, seed) for seed in (1, 1, -1))
    assert first == again
    assert len(set(map(frozenset, first)) & set(map(frozenset, second))) < 5


def test_exhaustive_plays_every_combination():
    tables = exhaustive(7, 3)
    assert len(tables) == len(set(map(frozenset, tables))) == comb(7, 3)


@pytest.mark.parametrize("size", SIZES)
def test_gauntlet(size):
    for bots in range(size, 30):
        challenger = bots // 2
        tables = gauntlet(bots, challenger, size, seed=bots)
        assert len(tables) == -(-(bots - 1) // (size - 1))
        assert all(len(table) == len(set(table)) == size for table in tables)
        played = Counter(bot for table in tables for bot in table)
        assert set(played) == set(range(bots))
        assert played.pop(challenger) == len(tables)
        assert max(played.values()) - min(played.values()) <= 1


def test_a_gauntlet_regroups_with_the_seed():
    first, second = (set(map(frozenset, gauntlet(20, 0, 4, seed))) for seed in (1, 2))
    assert first != second


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: round_robin(3, 4, 0), "at least 4 bots"),
        (lambda: round_robin_size(9, 6), "seats 2 to 5"),
        (lambda: exhaustive(9, 1), "seats 2 to 5"),
        (lambda: gauntlet(9, 9, 4, 0), "challenger 9"),
    ],
)
def test_impossible_requests(call, message):
    with pytest.raises(ValueError, match=message):
        call()
