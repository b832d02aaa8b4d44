from collections import Counter
from itertools import combinations
from random import Random
from statistics import mean

import pytest

from arena.schedule import swiss
from arena.schedule.tables import Pairing
from tests.schedule.rounds import swiss_round, swiss_sizes

RESULTS = {
    "favourites win": lambda bot, chance: bot,
    "luck decides": lambda bot, chance: chance.random(),
    "many ties": lambda bot, chance: chance.randrange(2),
    "all tie": lambda bot, chance: 0,
}


def play(bots, size, rounds, seed=0, results="luck decides", teams=None):
    """The rounds of a Swiss, and the scores from which the last was paired."""
    chance = Random(seed)
    scores = [0.0] * bots
    played = []
    for number in range(rounds):
        before = list(scores)
        played.append(swiss_round(scores, played, size, teams or [None] * bots, seed * 99 + number))
        tables, byes = played[-1]
        assert sorted([*byes, *(bot for table in tables for bot in table)]) == list(range(bots))
        assert sorted(map(len, tables)) == sorted(swiss_sizes(bots, size))
        for table in tables:
            points = {bot: RESULTS[results](bot, chance) for bot in table}
            for one, other in combinations(table, 2):
                share = (points[one] > points[other]) + (points[one] == points[other]) / 2
                scores[one] += share / (len(table) - 1)
                scores[other] += (1 - share) / (len(table) - 1)
    return played, before


def meetings(rounds):
    tables = (table for played in rounds for table in played.tables)
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def groups(played):
    return [set(table) for table in played.tables]


@pytest.mark.parametrize(
    ("bots", "size", "sizes"),
    [
        (0, 4, []),
        (1, 2, []),
        (2, 5, [2]),
        (7, 2, [2, 2, 2]),
        (7, 3, [3, 4]),
        (5, 3, [4]),
        (5, 4, [5]),
        (6, 4, [3, 3]),
        (13, 4, [4, 4, 5]),
        (15, 4, [4, 4, 4, 3]),
        (16, 4, [4, 4, 4, 4]),
        (11, 5, [5, 5]),
        (16, 5, [4, 4, 4, 4]),
    ],
)
def test_sizes(bots, size, sizes):
    assert swiss_sizes(bots, size) == sizes


@pytest.mark.parametrize(("size", "with_byes"), [(3, [5]), (4, []), (5, [6, 7, 11])])
def test_other_sizes_come_before_a_bye(size, with_byes):
    fields = {bots: swiss_sizes(bots, size) for bots in range(size, 200)}
    assert [bots for bots, sizes in fields.items() if sum(sizes) != bots] == with_byes
    used = {seats for sizes in fields.values() for seats in sizes}
    assert used == {size - 1, size, size + 1} & {3, 4, 5}


@pytest.mark.parametrize("results", RESULTS)
@pytest.mark.parametrize(("bots", "size", "rounds", "seeds"), [(16, 2, 5, 15), (64, 4, 4, 3)])
def test_no_repeats_while_like_scores_meet(bots, size, rounds, seeds, results):
    for seed in range(seeds):
        played, scores = play(bots, size, rounds, seed, results)
        assert max(meetings(played).values()) == 1
        gap = mean(abs(scores[one] - scores[other]) for one, other in meetings(played[-1:]))
        by_chance = mean(abs(one - other) for one, other in combinations(scores, 2))
        assert gap <= by_chance * 0.6


def test_the_ranking_is_cut_into_tables_when_nothing_clashes():
    played = swiss_round([1, 8, 2, 7, 3, 6, 4, 5], [], 4, [None] * 8, seed=0)
    assert groups(played) == [{1, 3, 5, 7}, {0, 2, 4, 6}]


def test_a_repeat_is_avoided_by_the_smallest_change():
    earlier = [Pairing([(0, 1)], [])]
    played = swiss_round([9, 8, 7, 5, 2, 1], earlier, 2, [None] * 6, seed=0)
    assert groups(played) == [{0, 2}, {1, 3}, {4, 5}]


def test_unavoidable_repeats_are_spread():
    played, _ = play(4, 2, rounds=6)
    assert list(meetings(played).values()) == [2] * 6


@pytest.mark.parametrize(("bots", "size"), [(7, 2), (5, 3), (7, 5)])
def test_no_second_bye_before_all_have_had_one(bots, size):
    rested = [0] * bots
    for played in play(bots, size, rounds=bots + 2)[0]:
        for bot in played.byes:
            rested[bot] += 1
        assert max(rested) - min(rested) <= 1


def test_the_bye_goes_to_the_lowest_score():
    assert swiss_round([2, 0, 1], [], 2, [None] * 3, seed=0).byes == [1]


@pytest.mark.parametrize(
    ("bots", "size", "squad"), [(16, 2, 8), (8, 4, 2), (18, 4, 4), (400, 5, 80)]
)
def test_teammates_sit_apart_even_if_they_score_alike(bots, size, squad):
    teams = [bot // squad for bot in range(bots)]
    played, _ = play(bots, size, rounds=3, results="favourites win", teams=teams)
    assert all(teams[one] != teams[other] for one, other in meetings(played))


def test_a_team_too_large_to_part_is_spread():
    played = swiss_round(range(12), [], 4, [0] * 6 + [None] * 6, seed=0)
    assert [sum(bot < 6 for bot in table) for table in played.tables] == [2, 2, 2]


@pytest.mark.parametrize(
    ("left", "tables", "byes"), [(0, [], []), (1, [], [0]), (2, [{0, 1}], []), (3, [{0, 1, 2}], [])]
)
def test_a_field_too_small_for_its_table(left, tables, byes):
    played = swiss_round([0.5] * left, [], 4, [None] * left, seed=0)
    assert (groups(played), played.byes) == (tables, byes)


def test_a_thousand_bots():
    played, _ = play(1000, 4, rounds=3)
    assert max(meetings(played).values()) == 1


def test_no_table_has_a_size_that_the_game_forbids():
    assert swiss.swiss_sizes(13, 4, range(2, 5)) == [4, 3, 3, 3]
    assert swiss.swiss_sizes(14, 4, range(4, 5)) == [4, 4, 4]
