from random import Random

import pytest

from arena.ratings.pairs import FIELDS, pair_sums
from arena.ratings.results import Result, meetings, scores, win_shares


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
    assert win_shares(places) == wins


def test_meetings_ignore_the_seating():
    expected = [(2, 5, 0), (2, 9, -1), (5, 9, -1)]
    assert meetings(Result((9, 2, 5), (1, 2, 2))) == expected
    assert meetings(Result((5, 9, 2), (2, 1, 2))) == expected


def test_a_player_never_meets_itself():
    assert meetings(Result((1, 2, 1), (1, 2, 3))) == [(1, 2, 1), (1, 2, -1)]


def test_the_sums_of_a_pair():
    sums = pair_sums([Result((1, 2, 3), (1, 3, 2)), Result((2, 1), (1, 1))])
    assert dict(zip(FIELDS, sums[1, 2], strict=True)) == {
        "wins": 1,
        "draws": 1,
        "losses": 0,
        "seats": 5,
        "net_a": 2,
        "net_b": -2,
        "swing_a": 2,
        "swing_b": 2,
    }


def test_the_sums_of_batches_add_up():
    chance = Random(0)
    games = [Result((0, 1, 2), tuple(chance.choices([1, 2, 3], k=3))) for _ in range(20)]
    first, second = pair_sums(games[:7]), pair_sums(games[7:])
    for pair, whole in pair_sums(games).items():
        assert whole == [a + b for a, b in zip(first[pair], second[pair], strict=True)]
