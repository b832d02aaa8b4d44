from random import Random

from pytest import approx

from arena.ratings.results import Result
from arena.ratings.standings import Standing, Totals
from benchmarks.in_memory import standings, totals


def beats(*players):
    return Result(players, tuple(range(1, len(players) + 1)))


def ties(*players):
    return Result(players, (1,) * len(players))


def ranking(field, games):
    return [(line.player, line.decided_by) for line in standings(field, games)]


def test_a_whole_line():
    games = [Result((1, 2, 3), (1, 1, 3)), beats(1, 3)]
    assert standings([3, 2, 1], games)[0] == Standing(
        player=1, score=0.875, opponents=0.25, wins=1.5, games=2, faults=0, lot=3, decided_by=""
    )


def test_tables_of_different_sizes_compare():
    counted = totals([beats(0, 1, 2), beats(3, 4, 5, 6, 7)])
    assert [counted[bot].mean for bot in range(8)] == [1, 0.5, 0, 1, 0.75, 0.5, 0.25, 0]


def test_the_mean_ranks_so_a_bye_costs_nothing():
    games = [beats(0, 2), beats(1, 2), beats(1, 2), ties(1, 2)]
    assert ranking([2, 1, 0], games) == [(0, ""), (1, ""), (2, "")]


def test_stronger_opponents_break_a_tie_first():
    # Bot 0 has no win outright and bot 1 has one, but bot 0 met the leader.
    games = [beats(2, 0, 3), beats(1, 3), beats(4, 1), beats(2, 4), beats(2, 4)]
    assert ranking([1, 0, 2, 3, 4], games)[1:3] == [(0, "opponents"), (1, "opponents")]


def test_wins_break_a_tie_next():
    games = [beats(0, 1, 2), beats(2, 1, 0)]
    assert ranking([1, 2, 0], games) == [(2, "lot"), (0, "lot"), (1, "wins")]


def test_the_lot_breaks_what_is_left_whatever_the_numbers():
    for field in [5, 1, 3], [3, 5, 1]:
        lines = standings(field, [ties(1, 3, 5)])
        assert [line.player for line in lines] == field
        assert [line.lot for line in lines] == [1, 2, 3]
        assert {line.decided_by for line in lines} == {"lot"}


def test_a_bot_without_a_game_ranks_last_but_is_paired_as_average():
    assert ranking([9, 1, 2], [beats(1, 2)]) == [(1, ""), (2, ""), (9, "")]
    assert Totals().mean == 0.5


def test_a_seat_without_rivals_does_not_count():
    lines = standings([0, 1], [beats(0), beats(1, 1)])
    assert [line.games for line in lines] == [0, 0]


def test_the_order_of_games_changes_nothing():
    chance = Random(0)
    tables = [chance.sample(range(12), chance.randint(2, 5)) for _ in range(100)]
    games = [
        Result(tuple(table), tuple(chance.choices([1, 2, 3], k=len(table)))) for table in tables
    ]
    lines = standings(range(12), games)
    assert lines == standings(range(12), games[::-1])
    assert sum(line.wins for line in lines) == approx(100)
