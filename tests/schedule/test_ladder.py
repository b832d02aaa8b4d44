from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.schedule.ladder import Contender, ladder_tables


def settled(bots):
    return [Contender(5000, 5000, None)] * bots


def climb(field, calls, count=20, size=4):
    """The tables of a ladder whose games add up."""
    tables = []
    for seed in range(calls):
        batch = ladder_tables(field, size, count, seed)
        played = seats(batch)
        field = [
            old._replace(games=old.games + played[bot], recent=old.recent + played[bot])
            for bot, old in enumerate(field)
        ]
        tables += batch
    return tables


def seats(tables):
    return Counter(bot for table in tables for bot in table)


def share(bot, tables, bots):
    """A bot's seats as a multiple of the average."""
    played = seats(tables)
    return played[bot] * bots / played.total()


contenders = st.builds(
    Contender,
    games=st.integers(0, 500),
    recent=st.integers(0, 2),
    team=st.none() | st.integers(0, 3),
)


@settings(deadline=None, derandomize=True)
@given(st.lists(contenders, min_size=2), st.integers(2, 5), st.integers(0, 30), st.integers())
def test_tables_are_full_and_hold_as_many_teams_as_they_can(field, size, count, seed):
    tables = ladder_tables(field, size, count, seed)
    assert len(tables) == count
    teams = [f"lone {bot}" if entry.team is None else entry.team for bot, entry in enumerate(field)]
    for table in tables:
        assert len(table) == len(set(table)) == min(size, len(field))
        assert len({teams[bot] for bot in table}) == min(size, len(set(teams)))


@pytest.mark.parametrize("bots", [0, 1])
def test_too_few_bots_do_not_play(bots):
    assert ladder_tables(settled(bots), 4, 10, seed=0) == []


@pytest.mark.parametrize("count", [1, 20])
def test_all_pairs_meet_about_equally_often(count):
    tables = climb(settled(12), 3300 // count, count)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert len(met) == 66
    assert 240 < min(met.values()) <= max(met.values()) < 360


def test_a_new_version_is_boosted_but_does_not_catch_up():
    tables = climb([Contender(0, 0, None), *settled(49)], 100)
    assert share(0, tables[:100], 50) > 3
    assert share(0, tables[1000:], 50) < 1.6


def test_a_new_version_plays_at_once_in_a_huge_field():
    field = [Contender(0, 0, None), *settled(999)]
    assert all(0 in seats(ladder_tables(field, 4, 10, seed)) for seed in range(5))


def test_nobody_starves_among_newcomers():
    tables = climb(settled(20) + [Contender(0, 0, None)] * 20, 10)
    assert all(share(bot, tables, 40) > 0.2 for bot in range(40))


@pytest.mark.parametrize("count", [1, 5])
def test_no_bot_waits_for_more_than_four_times_its_turn(count):
    tables = climb(settled(60), 300 // count, count)
    for start in range(0, 240, count):
        assert len(seats(tables[start : start + 60])) == 60


def test_a_fresh_ladder_seats_everyone_before_anyone_twice():
    field = [contender._replace(recent=0) for contender in settled(200)]
    assert seats(climb(field, 5, count=10)) == Counter(range(200))
