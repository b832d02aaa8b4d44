from collections import Counter
from itertools import combinations
from math import inf
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.schedule import Contender, ladder_tables


def settled(bots):
    return [Contender(1100 + 800 * bot / bots, 15, 5000, 5000, None) for bot in range(bots)]


def climb(field, calls, count=20, size=4):
    """The tables of a ladder whose ratings stand still while its games add up."""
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
    elo=st.floats(0, 3000),
    error=st.floats(0, inf),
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


def test_close_rivals_meet_most_but_not_only():
    field = settled(40)
    pairs = [pair for table in climb(field, 50) for pair in combinations(table, 2)]
    gaps = [abs(field[one].elo - field[other].elo) for one, other in pairs]
    by_chance = mean(abs(one.elo - other.elo) for one, other in combinations(field, 2))
    assert mean(gaps) < by_chance / 2
    assert max(gaps) > 600


def test_a_new_version_is_boosted_but_does_not_catch_up():
    tables = climb([Contender(1500, 350, 0, 0, None), *settled(49)], 100)
    assert share(0, tables[:100], 50) > 3
    assert share(0, tables[1000:], 50) < 1.6


def test_a_new_version_plays_at_once_in_a_huge_field():
    field = [Contender(1500, 350, 0, 0, None), *settled(999)]
    assert all(0 in seats(ladder_tables(field, 4, 10, seed)) for seed in range(5))


@pytest.mark.parametrize("bots", [6, 30])
def test_a_bot_that_always_loses_gets_an_ordinary_share(bots):
    tables = climb([Contender(400, 300, 5000, 5000, None), *settled(bots - 1)], 50)
    assert 0.9 < share(0, tables, bots) < 1.1


def test_a_doubtful_rating_among_close_rivals_gets_more_games():
    tables = climb([Contender(1500, 60, 200, 200, None), *settled(29)], 50)
    assert share(0, tables, 30) > 1.3


def test_nobody_starves_among_newcomers():
    tables = climb(settled(20) + [Contender(1500, 350, 0, 0, None)] * 20, 10)
    assert all(share(bot, tables, 40) > 0.2 for bot in range(40))


@pytest.mark.parametrize("count", [1, 5])
def test_no_bot_waits_for_more_than_four_times_its_turn(count):
    tables = climb(settled(60), 300 // count, count)
    for start in range(0, 240, count):
        assert len(seats(tables[start : start + 60])) == 60


def test_a_fresh_ladder_seats_everyone_before_anyone_twice():
    field = [contender._replace(recent=0) for contender in settled(200)]
    assert seats(climb(field, 5, count=10)) == Counter(range(200))
