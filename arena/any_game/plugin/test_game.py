"""Run it with `pytest`. `arena plugin check game.py` tests what every game must do."""

from game import Nerve

from arena.game import Chance


def deal(*draws):
    """One deal between two seats. Each draw picks one of the cards that are left."""
    return Nerve().start(2, {"deals": 1}, Chance(draws=[*draws, *[0] * 8]))


def test_a_seat_sees_only_its_own_card():
    state = deal(9, 0)
    assert [state.view(seat)["cards"] for seat in (0, 1, None)] == [[10, None], [None, 1], [10, 1]]


def test_the_highest_card_that_stays_takes_the_pot():
    state = deal(9, 0)
    state.step(["stay", None])
    state.step([None, "stay"])
    assert (state.over, state.points()) == (True, [3, -3])


def test_a_bluff_is_not_shown():
    state = deal(9, 0)
    state.step(["fold", None])
    state.step([None, "stay"])
    assert state.points() == [-1, 1]
    assert state.events(0)[-1]["cards"] == [None, None]
