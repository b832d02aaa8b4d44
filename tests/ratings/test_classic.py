from pytest import approx

from arena.ratings.classic import rate
from arena.ratings.results import Result


def test_newcomers_trade_half_of_k():
    assert rate({}, Result((7, 3), (1, 2))) == {7: 1516, 3: 1484}


def test_a_favourite_gains_little_and_risks_much():
    # At 400 points ahead, the expected score is 10/11.
    before = {0: 1900, 1: 1500}
    for places, gain in ((1, 2), 32 / 11), ((2, 1), -320 / 11), ((1, 1), -144 / 11):
        assert rate(before, Result((0, 1), places)) == approx({0: 1900 + gain, 1: 1500 - gain})


def test_k_is_shared_among_the_rivals():
    after = rate({}, Result((0, 1, 2, 3), (1, 2, 2, 4)))
    assert after == approx({0: 1516, 1: 1500, 2: 1500, 3: 1484})


def test_every_pair_is_judged_by_the_ratings_before_the_game():
    after = rate({0: 1900}, Result((0, 1, 2), (3, 1, 2)))
    upset = 16 * 10 / 11
    assert after == approx({0: 1900 - 2 * upset, 1: 1500 + upset + 8, 2: 1500 + upset - 8})


def test_the_seating_changes_not_even_the_rounding():
    before = {0: 1612.3, 1: 1488.8, 2: 1377.7}
    assert rate(before, Result((0, 1, 2), (2, 3, 1))) == rate(before, Result((2, 0, 1), (1, 2, 3)))


def test_only_the_table_is_returned_and_the_input_is_kept():
    before = {0: 1500, 9: 1700}
    assert rate(before, Result((0, 1), (1, 2))).keys() == {0, 1}
    assert before == {0: 1500, 9: 1700}


def test_a_game_against_oneself_changes_nothing():
    assert rate({4: 1550}, Result((4, 4), (1, 2))) == {4: 1550}
