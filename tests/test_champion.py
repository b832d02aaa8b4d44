"""benchmarks/champion.py measures its strength over hundreds of games, in the sandbox."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from arena.batch import Batch
from arena.bot import Turn
from arena.sioux import Position, Rules
from arena.training import bundled_bot, play_games
from tests.driver import QUICK, write_bot
from tests.support import ROOT
from tests.test_bundled import request

FOLDER = ROOT / "bots/champion"


@pytest.mark.slow
def test_it_beats_the_boss():
    assert play_games(["champion", "boss"], games=4, seed=7).scores[0] >= 0.75


@pytest.mark.slow
def test_it_beats_three_bosses():
    assert play_games(["champion", *["boss"] * 3], games=12, seed=7).wins[0] >= 0.5


@pytest.mark.parametrize("rival", ["highest", "timid", "boss"])
def test_it_tells_a_rivals_style_from_its_cards(rival):
    memories = []

    def choose(turn):
        memories.append((turn.seat, turn.memory))
        return bundled_bot("champion")(turn)

    play_games([choose, rival], games=1, seed=7)
    seat, memory = memories[-1]
    styles = memory["rivals"].watch.__globals__["STYLES"]
    assert styles[memory["rivals"].beliefs[1 - seat].argmax()] == rival


def test_it_guards_its_prey_and_bluffs_a_rival_that_counters():
    """The rival lays its raven in every duel. Then the way to stop the swap is to lay none."""
    memory, events, laid = {}, [], []
    for _ in range(3):
        position = Position.from_state(Position(2).to_state() | {"prey": [[5, 5, 5], []]})
        events += position.step(["9", "9"])
        for rivals_action in ("accept", "raven"):
            turn = Turn(request(position, 0, events), random.Random(0), memory)
            action = bundled_bot("champion")(turn)
            events = position.step([action, rivals_action])
        laid.append(action == "raven")
    assert laid == [True, False, False]


def test_it_bounds_its_search_however_long_the_game():
    with mock.patch.object(Batch, "step", autospec=True, side_effect=Batch.step) as step:
        play_games(["champion", "random"], games=1, rules=Rules(target=1000, max_hunts=200))
    assert 3 * 45 <= step.call_count < 3 * 200


@pytest.mark.slow
def test_the_training_script_makes_a_bot_that_plays(arena):
    shutil.copytree(FOLDER, "novice", ignore=shutil.ignore_patterns("weights.npz", "bot.toml"))
    command = [sys.executable, "novice/train.py", "--effort", "0.02"]
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(command, check=True, env=env, timeout=600)
    shipped, trained = (np.load(Path(folder, "weights.npz")) for folder in (FOLDER, "novice"))
    assert {key: shipped[key].shape for key in shipped} == {k: trained[k].shape for k in trained}
    arena("match", "novice", "highest", "--games", 6, "--seed", 1)
    seats = [seat for game in arena.export() for seat in game["seats"] if seat["bot"] == "novice"]
    assert [seat["fault"] for seat in seats] == [None] * 6
    assert sum(seat["place"] == 1 for seat in seats) >= 5


def listed(arena):
    return [
        (row["bot"], row["bundled"])
        for row in arena.json("bots")
        if row["bot"].lower() == "champion"
    ]


@pytest.mark.parametrize("name", ["champion", "Champion"])
def test_a_users_own_champion_keeps_its_name(arena, name):
    assert listed(arena) == [("champion", True)]
    arena("submit", write_bot(f"mine/{name}"), "--team", "owls")
    arena("submit", write_bot(f"mine/{name}", mark="improved"))
    arena("match", "champion", "random", *QUICK)
    assert listed(arena) == [(name, False)]
    assert (name, 2) in [(seat["bot"], seat["version"]) for seat in arena.export()[0]["seats"]]


@pytest.mark.slow
def test_where_the_bundled_one_has_played_its_name_is_taken(arena):
    arena("match", "champion", "random", *QUICK)
    assert [seat["fault"] for seat in arena.export()[0]["seats"]] == [None, None]
    assert "belongs to a bundled bot" in arena("submit", write_bot("mine/champion"), status=2).err
