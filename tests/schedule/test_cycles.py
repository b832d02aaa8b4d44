from collections import Counter
from itertools import combinations
from math import comb

import pytest

from arena.errors import InputError
from arena.schedule import SCHEDULES, schedule_of
from arena.schedule.declaration import Field
from arena.schedule.designs.covering import schonheim
from arena.schedule.gauntlet import gauntlet
from arena.schedule.round_robin import round_robin
from arena.schedule.stage import Stage

SIZES = [2, 3, 4, 5]


def checked_cycle(bots, size):
    """A cycle, once it is known to be complete, balanced and as long as announced."""
    tables = round_robin(bots, size, seed=1)
    field = Field([""] * bots, range(2, 6))
    assert len(tables) == SCHEDULES["round-robin"].tables_a_round(Stage(table_size=size), field)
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
    stage = Stage(table_size=3, exhaustive=True)
    tables, _ = SCHEDULES["round-robin"].pair(stage, Field([""] * 7, range(2, 6)), 0)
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


def test_an_unknown_schedule_is_refused():
    with pytest.raises(InputError, match="no schedule 'knockout'"):
        schedule_of(Stage(schedule="knockout"))


@pytest.mark.parametrize(("references", "lineups"), [("x", 1), ("xy", 4), ("vwxyz", 10)])
def test_a_benchmark_puts_every_entry_in_every_seat_against_all_references(references, lineups):
    field = Field([*references, "a", "b"], range(2, 6))
    schedule, a = SCHEDULES["benchmark"], len(references)
    stage = schedule.checked(Stage(schedule="benchmark", reference=[*references]), field)
    seen = Counter()
    for number in range(stage.rounds):
        one, other = schedule.pair(stage, field._replace(round=number), number).tables
        assert tuple(a + 1 if bot == a else bot for bot in one) == other
        seen[*sorted(one), one.index(a)] += 1
    assert (len(seen), len(set(seen.values()))) == (4 * lineups, 1)
