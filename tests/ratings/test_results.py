from random import Random

import pytest

from arena.ratings.lineups import ONE, OPPONENT_SHARE, Moments, Sums
from arena.ratings.results import PARTS, Result, meetings, scores, win_parts


@pytest.mark.parametrize(
    ("places", "shares", "wins"),
    [
        ((1, 2), [1, 0], [1, 0]),
        ((3, 1, 2), [0, 1, 0.5], [0, 1, 0]),
        ((1, 1, 3, 4, 4), [7 / 8, 7 / 8, 0.5, 1 / 8, 1 / 8], [0.5, 0.5, 0, 0, 0]),
        ((4, 4, 4, 4), [0.5] * 4, [0.25] * 4),
        ((1,), [0.5], [1]),
    ],
)
def test_scores_and_wins(places, shares, wins):
    assert scores(places) == shares
    assert win_parts(places, [False] * len(places)) == [PARTS * share for share in wins]


def test_meetings_ignore_the_seating():
    expected = [(2, 5, 0), (2, 9, -1), (5, 9, -1)]
    assert meetings(Result((9, 2, 5), (1, 2, 2))) == expected
    assert meetings(Result((5, 9, 2), (2, 1, 2))) == expected


def test_a_player_never_meets_itself():
    assert meetings(Result((1, 2, 1), (1, 2, 3))) == [(1, 2, 1), (1, 2, -1)]


def test_a_forfeit_never_wins():
    assert win_parts((1, 1), (True, True)) == [0, 0]
    assert win_parts((2, 1, 2), (True, False, True)) == [0, PARTS, 0]


def test_games_at_one_table_weigh_less_and_less():
    sums = Sums().add([Result((1, 2), (1, 2))] * 3 + [Result((2, 1), (1, 2))])
    weight = 4 / (1 + 3 * OPPONENT_SHARE)
    assert sums.pairs[1, 2] == [round(ONE * weight), round(ONE * weight / 2)]
    moments = Moments(*sums.moments[1])
    assert (moments.games, moments.lineups, moments.scatter) == (4, 1, 0.75 * ONE)


def test_the_sums_do_not_depend_on_the_batches():
    chance = Random(0)
    games = [
        Result(tuple(chance.choices(range(4), k=3)), tuple(chance.choices([1, 2, 3], k=3)))
        for _ in range(60)
    ]
    assert Sums().add(games[40:]).add(games[:7]).add(games[7:40]) == Sums().add(games)
