import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from arena import rl
from arena.batch import ACTIONS, Batch
from arena.rl.picture import picture
from arena.sioux import Position, Rules

# The libraries' checks only warn of many faults.
# Older PettingZoos warn of any observation that comes with a mask of actions.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:Observation space for each agent", "ignore:Observation is not a NumPy"
)

SHORT = Rules(target=8, raven_wins_prey=True, prey_supply=(4, 4, 0, 4, 4))
TABLES = [
    {},
    {"players": 2, "rules": SHORT},
    {"players": 5, "rivals": ["thief", "random"], "rules": SHORT},
    {"players": 2, "rivals": ["boss"], "rules": SHORT},
]


@pytest.mark.parametrize("table", TABLES)
def test_pettingzoos_own_checks(table):
    parallel_api_test(rl.parallel_env(**table))
    parallel_seed_test(lambda: rl.parallel_env(**table))
    api_test(rl.env(**table))
    seed_test(lambda: rl.env(**table))


@pytest.mark.parametrize("options", [{}, {"rivals": ["boss"], "rules": SHORT}])
def test_gymnasiums_own_check(options):
    check_env(gymnasium.make("Sioux-v0", render_mode="rgb_array", **options).unwrapped)


def test_agents_play_the_real_game():
    env, position, rng = rl.parallel_env(3), Position(3), np.random.default_rng(0)
    observations, _ = env.reset()
    while env.agents:
        actions = {}
        for seat, (agent, seen) in enumerate(observations.items()):
            allowed = seen["action_mask"].nonzero()[0]
            assert {ACTIONS[each] for each in allowed} == set(position.legal(seat) or ["decline"])
            assert (seen["observation"] == Batch.from_position(position, 1).observe(seat)).all()
            if position.legal(seat):
                actions[agent] = rng.choice(allowed)
        position.step([ACTIONS[actions[a]] if a in actions else None for a in env.agents])
        observations, rewards, ended, _, infos = env.step(actions)
        assert set(ended.values()) == {position.over}
        assert position.over or not any(rewards.values())
    assert [info["points"] for info in infos.values()] == position.points
    assert sorted(position.places()) == [1, 2, 3]
    assert list(rewards.values()) == [2 - place for place in position.places()]


def play(env, seed, pick=max):
    """The seat, every observation and the reward of a game of the highest or lowest actions."""
    observation, info = env.reset(seed=seed)
    seen, ended = [], False
    while not ended:
        assert observation["action_mask"].sum() > 1
        assert (env.unwrapped.action_masks() == observation["action_mask"]).all()
        seen.append(observation["observation"].tobytes())
        observation, reward, ended, _, _ = env.step(pick(observation["action_mask"].nonzero()[0]))
    return info["seat"], seen, reward


def test_a_seed_repeats_the_seat_and_the_rivals():
    env = gymnasium.make("arena.rl:Sioux-v0", rivals=["gambler", "random"], rules=SHORT)
    games = [play(env, seed) for seed in range(12)]
    assert play(env, 3) == games[3] != games[4]
    assert {seat for seat, _, _ in games} == {0, 1, 2}


def test_a_rival_may_be_a_function_and_sees_every_event():
    events = []

    def lowest(turn):
        events.extend(event["type"] for event in turn.events)
        return turn.legal[0]

    assert play(rl.SiouxEnv([lowest], Rules(max_hunts=2)), seed=0)[2] == 1
    assert events.count("winter_start") == 3


def test_a_masked_action_ends_the_episode_and_says_why():
    env = rl.parallel_env(2)
    env.reset()
    _, rewards, ended, _, infos = env.step({"player_0": 0, "player_1": ACTIONS.index("hunter")})
    assert rewards == {"player_0": 0, "player_1": -1}
    assert all(ended.values()) and "illegal" not in infos["player_0"]
    assert infos["player_1"]["illegal"].startswith("'hunter' is not one of ['raven', '2'")
    with pytest.raises(RuntimeError, match=r"Call reset\(\)"):
        env.step({})


@pytest.mark.parametrize("action", ["13", -1, 20, 1.0, None])
def test_what_is_no_action_is_refused(action):
    env = rl.SiouxEnv()
    env.reset(seed=0)
    with pytest.raises(ValueError, match=r"an index into arena\.batch\.ACTIONS"):
        env.step(action)
    assert not env.step(0)[2]


def test_vector_environments_restart_their_games():
    envs = gymnasium.make_vec("Sioux-v0", 2, "sync", rivals=["timid"], rules=Rules(max_hunts=1))
    observations, _ = envs.reset(seed=0)
    ends = 0
    for _ in range(20):
        observations, _, ended, _, infos = envs.step(observations["action_mask"].argmax(axis=1))
        ends += ended.sum()
        assert "illegal" not in infos
    assert ends > 4


def test_the_position_is_rendered_as_text():
    env = rl.parallel_env(2, render_mode="ansi")
    env.reset()
    env.step({"player_0": ACTIONS.index("shaman"), "player_1": 0})
    assert env.render().startswith(
        "winter 1, hunt 1: shaman\nseat 0: 0 points, 0 prey, played shaman, holds raven 2 3"
    )


@pytest.mark.parametrize("players", [2, 5])
def test_each_position_of_a_game_has_a_picture_of_its_own(players):
    position, rng, pictures = Position(players, SHORT), np.random.default_rng(0), {}
    while not position.over:
        position.step([rng.choice(legal).item() if legal else None for legal in position.choices()])
        drawn = picture(position)
        assert (drawn.shape, drawn.dtype) == ((32 + 80 * players, 704, 3), np.uint8)
        shown = repr((position.hands, position.totals, position.points))
        assert pictures.setdefault(drawn.tobytes(), shown) == shown


def lowest(seen):
    return seen["action_mask"].argmax()


def in_mid_game(rivals):
    env = gymnasium.make("Sioux-v0", rivals=rivals, rules=SHORT, render_mode="ansi")
    seen, _ = env.reset(seed=1)
    return env, env.step(lowest(seen))[0]


def played_on(env, seen):
    for _ in range(4):
        seen, *_ = env.step(lowest(seen))
    return env.render()


def unpickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("clone", [copy.deepcopy, unpickled])
@pytest.mark.parametrize(
    "rivals",
    [
        ["boss", "copycat", "gambler", "random"],
        ["highest", "patient", "thief", "timid"],
        ["champion", "random", "random"],
    ],
)
def test_a_copy_made_in_mid_game_plays_on_alike(rivals, clone):
    game = in_mid_game(rivals)
    assert played_on(*clone(game)) == played_on(*game)


@pytest.mark.parametrize("clone", [copy.deepcopy, unpickled])
def test_a_copy_of_pettingzoos_environment_plays_on_alike(clone):
    env = rl.env(3, ["boss"], SHORT, "ansi")
    env.reset(seed=1)

    def after(env, steps):
        for _ in range(steps):
            env.step(lowest(env.last()[0]))
        return env.render()

    before = after(env, 3)
    assert after(clone(env), 5) == after(env, 5) != before


@pytest.mark.slow
def test_another_process_plays_a_pickled_game_on():
    game = in_mid_game(["boss", "champion"])
    source = (
        "import pickle, sys; from tests.rl.test_environments import played_on\n"
        "print(played_on(*pickle.load(sys.stdin.buffer)), end='')"
    )
    printed = subprocess.check_output([sys.executable, "-c", source], input=pickle.dumps(game))
    assert printed.decode() == played_on(*game)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: rl.env(6), ValueError, "2 to 5 players"),
        (lambda: rl.env(2, ["boss", "boss"]), ValueError, "no seat for an agent"),
        (lambda: rl.env(render_mode="human"), ValueError, "'rgb_array' or None"),
        (lambda: rl.SiouxEnv([]), ValueError, "2 to 5 players"),
        (lambda: rl.SiouxEnv(["bos"]), ValueError, "no bundled bot 'bos'. Name one of boss"),
        (lambda: rl.SiouxEnv("boss"), TypeError, "give a list"),
        (lambda: rl.SiouxEnv().step(0), RuntimeError, "reset"),
    ],
)
def test_bad_arguments_are_refused(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_missing_extra_is_named():
    source = "import sys; sys.modules['gymnasium'] = None; import arena.rl"
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert "arena.rl needs gymnasium. In the checkout, run: pip install '.[rl]'" in done.stderr
