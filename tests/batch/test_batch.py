import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import settings

from arena.batch import ACTIONS, Batch
from arena.sioux import IllegalAction, Position, Rules
from tests.driver import QUICK, write_bot
from tests.sioux.strategies import any_game

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def named(actions):
    return [None if action < 0 else ACTIONS[action] for action in actions]


def quarrelsome_actions(batch, rng):
    """Random, but seats often copy the first. Ties, duels and uneven hands are then common."""
    actions = batch.random_actions(rng)
    first = actions[:, :1]
    can_copy = np.take_along_axis(batch.legal, first[..., None], axis=2)[..., 0] & (first >= 0)
    return np.where(can_copy & (rng.random(actions.shape) < 0.3), first, actions)


def assert_equal(batch, positions):
    assert [batch.position(game) for game in range(len(batch))] == positions
    for field in ("over", "phase", "winter", "totals", "points"):
        assert getattr(batch, field).tolist() == [getattr(each, field) for each in positions]
    for position, legal, hands, tied in zip(
        positions, batch.legal, batch.hands, batch.tied, strict=True
    ):
        assert [set(named(row.nonzero()[0])) for row in legal] == [*map(set, position.choices())]
        assert [named(row.nonzero()[0]) for row in hands] == position.hands
        assert tied.nonzero()[0].tolist() == (position.tied or [])


def step_both(batch, positions, rng):
    actions = quarrelsome_actions(batch, rng)
    batch.step(actions)
    for position, row in zip(positions, actions, strict=True):
        if not position.over:
            position.step(named(row))


@seeded
@any_game
def test_a_batch_plays_as_its_positions_do(players, seed, rules):
    rng, batch = np.random.default_rng(seed), Batch(6, players, rules)
    positions = [Position(players, rules) for _ in range(len(batch))]
    while not batch.over.all():
        step_both(batch, positions, rng)
        assert_equal(batch, positions)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_many_games_end_as_their_positions_do(players):
    """Enough of them to meet the rare rules, such as a shaman with no value left."""
    rules = Rules(raven_wins_prey=bool(players % 2))
    rng, batch = np.random.default_rng(players), Batch(150, players, rules)
    positions = [Position(players, rules) for _ in range(len(batch))]
    while not batch.over.all():
        step_both(batch, positions, rng)
        assert batch.totals.tolist() == [position.totals for position in positions]
    assert_equal(batch, positions)


@seeded
@any_game
def test_copies_of_any_position_go_on_as_it_does(players, seed, rules):
    rng, lots, position = np.random.default_rng(seed), random.Random(seed), Position(players, rules)
    while not position.over:
        if position.phase != "hunt" or lots.random() < 0.1:
            batch, copies = Batch.from_position(position, 2), [position.copy(), position.copy()]
            step_both(batch, copies, rng)
            assert_equal(batch, copies)
        position.step([lots.choice(legal) if legal else None for legal in position.choices()])
    assert_equal(Batch.from_position(position, 1), [position])


def test_the_largest_totals_and_points_fit():
    state = Position(2, Rules(1000, 1000, ((1000, 0),) * 3)).to_state()
    state.update(winter=3, hunt=999, prey=[[1] * 999, [5] * 199], points=[2000, 0])
    position = Position.from_state(state)
    batch = Batch.from_position(position, 1)
    for actions in (["9", "9"], ["accept", "accept"], ["13", "raven"]):
        batch.step([[ACTIONS.index(action) for action in actions]])
        position.step(actions)
        assert_equal(batch, [position])
    assert position.points == [3000, 0]


def test_random_actions_are_even_and_repeat():
    batch = Batch(14_000, 2)
    actions = batch.random_actions(np.random.default_rng(0))
    counts = Counter(actions.ravel())
    assert len(counts) == 14 and all(1850 < count < 2150 for count in counts.values())
    assert (actions == batch.random_actions(np.random.default_rng(0))).all()


def played(steps, games=20, players=3, rules=Rules(target=6, prey_supply=(9, 9, 0, 9, 9))):  # noqa: B008
    rng, batch = np.random.default_rng(1), Batch(games, players, rules)
    for _ in range(steps):
        batch.step(batch.random_actions(rng))
    return batch


def positions_in(batch):
    return [batch.position(game) for game in range(len(batch))]


def test_restarting_deals_only_the_finished_games():
    batch = played(10)
    before, new = positions_in(batch), Position(3, batch.rules)
    assert 0 < batch.over.sum() < len(batch)
    batch.restart()
    assert_equal(batch, [new if position.over else position for position in before])
    batch.restart(range(len(batch)))
    assert_equal(batch, [new] * len(batch))


def test_selected_games_are_copies():
    batch = played(4)
    before = positions_in(batch)
    assert_equal(batch.select(batch.winter == 2), [each for each in before if each.winter == 2])
    some = batch.select([3, 3, 0])
    assert_equal(some, [before[3], before[3], before[0]])
    some.step(some.random_actions(np.random.default_rng(0)))
    assert_equal(batch, before)


def test_an_empty_selection_still_works():
    none = Batch(3, 2).select([])
    none.step(none.random_actions(np.random.default_rng(0)))
    assert (len(none), none.legal.shape, none.observe().shape) == (0, (0, 2, 20), (0, 2, 96))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_clone_goes_on_alike(clone):
    batch = played(3)
    twin = clone(batch)
    for each in (batch, twin):
        each.step(each.random_actions(np.random.default_rng(0)))
    assert_equal(twin, positions_in(batch))


def test_arrays_are_the_callers_own():
    batch = played(3, games=1)
    before = positions_in(batch)
    for field in ("legal", "over", "winter", "hands", "totals", "points", "tied"):
        getattr(batch, field).fill(1)
    assert_equal(batch, before)


def expected_view(position, viewer):
    """The features as docs/library.md lists them."""
    rules, players, view = position.rules, position.players, []
    most = sum(rules.points_for(winter, 1, players) for winter in (1, 2, 3))
    for seat in [*range(viewer, players), *range(viewer)]:
        view += [card in position.hands[seat] for card in ACTIONS[:15]]
        view += [bool(position.table) and card == position.table[seat] for card in ACTIONS[:15]]
        prey = [worth * position.prey[seat].count(worth) for worth in range(1, 6)]
        view += [min(1, amount / rules.target) for amount in (*prey, position.totals[seat])]
        view += [position.points[seat] / most, seat == position.hunter]
        view += [seat in (position.tied or ()), seat == position.claimant]
    view += [position.phase == phase for phase in ("hunt", "shaman", "challenge", "duel", "gift")]
    view += [position.winter == winter for winter in (1, 2, 3)] + [position.hunt / rules.max_hunts]
    stock = zip(position.supply or [1] * 5, rules.prey_supply or [1] * 5, strict=True)
    view += [left / max(1, full) for left, full in stock]
    return view + [seat == viewer for seat in range(players)]


@pytest.mark.parametrize("batch", [played(8, games=60), played(30, 60, 5, Rules())])
def test_observations_are_as_documented(batch):
    seats, seen = range(batch.players), batch.observe()
    expected = [[expected_view(each, seat) for seat in seats] for each in positions_in(batch)]
    assert seen.dtype == np.float32
    np.testing.assert_allclose(seen, expected, rtol=1e-6)
    assert (batch.observe(1) == seen[:, 1]).all()


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([[5, -1], [14, 0]], r"game 1: seat 0 chose 14, not one of \{0: 'raven', 1: '2'"),
        ([[5, -1], [0, -1]], "game 1: seat 1 chose -1, not one of"),
        ([[5, 0], [0, 0]], "game 0: seat 1 has no choice, so its action must be -1, not 0"),
        ([[5, -21], [0, 0]], "game 0: seat 1 has no choice"),
        ([[5, -1], [0, 20]], "game 1: seat 1 chose 20"),
        ([5, -1], r"in the shape \(2, 2\), by game and seat"),
        ([[5.0, -1], [0, 0]], "give whole numbers .* not float64"),
        ([["6", None], ["2", "2"]], "give whole numbers"),
    ],
)
def test_an_illegal_step_says_why_and_changes_nothing(actions, words):
    batch = Batch(2, 2)
    batch.step([[ACTIONS.index("shaman"), 0], [3, 1]])
    before = positions_in(batch)
    with pytest.raises(IllegalAction, match=words):
        batch.step(actions)
    assert_equal(batch, before)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Batch(0), ValueError, "games must be a whole number"),
        (lambda: Batch(1e3), ValueError, "games must be a whole number"),
        (lambda: Batch(1, players=6), ValueError, "2 to 5 players"),
        (lambda: Batch(1, rules=Rules(target=0)), ValueError, "target"),
        (lambda: Batch(1).observe(4), ValueError, "seat must be from 0 to 3"),
        (lambda: Batch(2).select(1), ValueError, "a list of indices"),
        (lambda: Batch(2).restart([2]), IndexError, "out of bounds"),
        (lambda: Batch(1).random_actions(random.Random()), TypeError, "default_rng"),
    ],
)
def test_bad_arguments_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_confined_bot_can_search_with_a_batch(arena):
    body = (
        "import numpy; from arena.batch import ACTIONS, Batch; "
        "batch = Batch.from_position(turn.position, 3); "
        "actions = batch.random_actions(numpy.random.default_rng(0)); batch.step(actions); "
        "return ACTIONS[actions[0, turn.seat]]"
    )
    arena("match", write_bot("batched", body), "random", *QUICK)
    assert [seat["fault"] for seat in arena.export()[0]["seats"]] == [None, None]
