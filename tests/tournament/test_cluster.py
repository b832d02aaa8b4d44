"""A real Dask scheduler and workers on loopback, each worker with a folder of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from distributed import Client, Status

from arena.admission.entrants import unclaimed
from arena.plugins import DEFAULT, Plugin
from arena.records import Limits, Slot
from arena.rulesets import make_ruleset
from arena.run_settings import RunSettings
from arena.submissions.submission import bundled
from arena.workers import cluster, dispatch
from arena.workers.remote import roll_call
from tests.driver import QUICK, Arena, wait_for, write_bot
from tests.support import blocks, needs
from tests.web.hosting import Server, source

DAWDLE = "__import__('time').sleep(0.003); return turn.rng.choice(turn.legal)"


class Dask:
    def __init__(self, folder, *flags):
        self._folder, self._processes = folder, []
        about = folder / "scheduler.json"
        self._start("scheduler", "--port", 0, "--scheduler-file", about, *flags)
        wait_for(lambda: about.exists() and about.read_text().endswith("}"))
        self.address = json.loads(about.read_text())["address"]

    def add_worker(self, name, **env):
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", self._folder / name)
        log = self._folder / f"{name}.log"
        with log.open("w") as file:
            worker = self._start("worker", self.address, *options, log=file, **env)
        wait_for(lambda: "Registered to" in log.read_text())
        return worker

    def builds(self, name):
        return list((self._folder / name).glob("**/builds/*.done"))

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, *words, log=subprocess.DEVNULL, **env):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        inherited = {key: value for key, value in os.environ.items() if key != "ARENA_RESULTS"}
        command = [sys.executable, "-m", "dask", *map(str, words), *local]
        self._processes.append(subprocess.Popen(command, stderr=log, env=inherited | env))
        return self._processes[-1]


@pytest.fixture
def dask(tmp_path):
    with closing(Dask(tmp_path)) as started:
        yield started


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_plays_the_games_of_a_local_run(arena, dask, tmp_path):
    field = [write_bot(f"b{number}", DAWDLE) for number in range(8)]
    words = ("tournament", *field, "--seed", "3", "--rounds", 3, "--games", 16, *QUICK)
    dask.add_worker("unconfined", ARENA_SANDBOX="bubblewrap", PATH="/nonexistent")
    assert (
        "No worker of the cluster can play"
        in arena(*words, "--cluster", dask.address, status=1).err
    )
    assert not (arena.results / "arena.db").exists()

    doomed = dask.add_worker("doomed")
    dask.add_worker("steady")
    process = arena.start(*words, "--cluster", dask.address)
    wait_for(lambda: arena.stored_games() and dask.builds("doomed"))
    doomed.kill()
    _, err = process.communicate()
    assert process.returncode == 0, err
    assert "takes no games: Bots cannot be confined" in err
    assert "has gone" in err
    assert (len(dask.builds("steady")), dask.builds("unconfined")) == (8, [])

    local = Arena(tmp_path / "local")
    local(*words, "--workers", 4)
    assert arena.games() == local.games()
    assert arena.json("leaderboard") == local.json("leaderboard")


@pytest.mark.slow
def test_a_game_in_a_file_travels_to_the_workers(arena, dask, tmp_path):
    dask.add_worker("far")
    arena("plugin", "new", "nerve")
    words = ("--game", "nerve/game.py", "match", "random", "random", "--games", 6, "--seed", "7")
    arena(*words, "--cluster", dask.address)
    (local := Arena(tmp_path / "local"))(*words)
    assert len(arena.games()) == 6
    assert arena.games() == local.games()


@pytest.mark.slow
def test_a_ladder_plays_on_the_cluster_and_goes_on_without_a_bot_that_none_can_build(arena, dask):
    needs("gcc")
    arena("submit", write_bot("lutra"), *QUICK)
    Path("bin").mkdir()
    shutil.copy("/bin/false", "bin/cc")
    dask.add_worker("far", PATH=f"{Path('bin').absolute()}:{os.environ['PATH']}")
    server = Server(arena, "--ladder", "--table-size", 2, "--cluster", dask.address)
    wait_for(arena.stored_games)
    assert len(dask.builds("far")) == 2

    arena("new", "heron", "--language", "c")
    arena("submit", "heron", *QUICK)
    server.upload(server.team("wrens"), "wren.py", source("wren"))
    wait_for(lambda: len(server.get("games?bot=wren")["rows"]) >= 10)
    assert server.get("health")["ok"]
    assert not any(seat["fault"] for game in arena.export() for seat in game["seats"])
    assert "No worker of the cluster can build heron" in server.stop()
    assert "heron" in arena("match", "heron", "lutra", "--cluster", dask.address, status=1).err


@pytest.mark.slow
def test_a_newcomer_gets_no_batch_of_the_size_that_suited_faster_bots(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_BATCH_SECONDS", 3600)  # Any bot is then a fast one.
    dask.add_worker("far")
    rules = make_ruleset(Plugin(DEFAULT))
    known, newcomer = (unclaimed(name, bundled(name, rules.game)) for name in ("random", "thief"))
    settings, entrants = RunSettings("x", rules, Limits()), {known.hash: known}
    specs = [settings.spec(Slot(1, 1, game), [known.guest] * 2) for game in range(1, 9)]
    with cluster.Cluster(dask.address, entrants, print) as workers:
        at_first = workers.room()
        assert sum(map(len, dispatch.play(workers, specs))) == len(specs)
        assert workers.room() > at_first
        entrants[newcomer.hash] = newcomer
        assert workers.room() == at_first


def test_no_scheduler_is_bad_input(arena, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        err = arena("match", "random", "random", "--cluster", address, status=2).err
    assert "No Dask scheduler answers" in err


@pytest.mark.slow
def test_the_documented_tls_lets_in_only_those_with_the_certificate(arena, tmp_path, monkeypatch):
    needs("openssl")
    make, export, _ = (text for _, text in blocks("docs/cluster.md"))
    stranger = dict(os.environ)
    for line in subprocess.check_output(["sh", "-ec", make + export + "env"], text=True).split():
        if line.startswith("DASK_"):
            monkeypatch.setenv(*line.split("=", 1))
    with closing(Dask(tmp_path, "--protocol", "tls")) as dask:
        assert dask.address.startswith("tls://127.0.0.1:")
        words = ("match", "random", "thief", "--cluster", dask.address, *QUICK)
        refused = arena.start(*words, env=stranger)
        dask.add_worker("secure")
        assert arena.start(*words).wait(120) == 0
        assert (refused.wait(120), arena.stored_games()) == (2, 1)


def set_status(name, dask_worker):
    dask_worker.memory_manager.memory_pause_fraction = False  # Or it would resume by itself.
    dask_worker.status = Status[name]


@pytest.mark.slow
def test_a_worker_that_pauses_for_memory_is_named_and_plays_on_when_it_can(arena, dask):
    dask.add_worker("only")
    words = ("match", write_bot("slow", DAWDLE), "random", "--games", 150, *QUICK)
    running = arena.start(*words, "--cluster", dask.address)
    wait_for(arena.stored_games)
    with Client(dask.address, set_as_default=False) as client:
        client.run(set_status, "paused")
        assert "has paused, short of memory" in running.stderr.readline()
        client.run(set_status, "running")
    assert running.wait() == 0
    assert arena.stored_games() == 150


@pytest.mark.slow
def test_a_run_stops_if_the_only_worker_stays_paused(arena, dask, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 2)
    dask.add_worker("only")
    with Client(dask.address, set_as_default=False) as client:
        client.run(set_status, "paused")
        wait_for(lambda: client.run_on_scheduler(roll_call)[1])
    said = arena("match", "random", "thief", "--cluster", dask.address, status=1).err
    assert "Give the paused ones more memory" in said


@pytest.mark.slow
def test_a_race_of_same_deals_is_the_same_on_a_cluster(arena, dask, tmp_path):
    dask.add_worker("far")
    arena("plugin", "new", "nerve")
    words = ("--game", "nerve/game.py", "tournament", *map(write_bot, "abc"), "--seed", "7")
    words += (
        "--schedule",
        "race",
        "--settle",
        1,
        "--margin",
        0.2,
        "--table-size",
        2,
        "--same-deals",
    )
    assert arena.json(*words, "--cluster", dask.address)["settled"]
    (local := Arena(tmp_path / "local"))(*words)
    assert arena.games() == local.games()
