"""However a tournament is stopped, nothing is left running and `resume` ends it the same."""

import os
import random
import resource
import signal
from contextlib import suppress
from subprocess import TimeoutExpired

import psutil
import pytest

from tests.driver import QUICK, Arena, is_gone, wait_for, workers_of, write_bot, write_field

# Slow enough that there is always a game to interrupt.
DAWDLE = "__import__('time').sleep(0.004); return turn.rng.choice(turn.legal)"
GAMES = 90


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """The words that start a tournament, and an arena in which it ran unbroken."""
    folder = tmp_path_factory.mktemp("event")
    field = [write_bot(folder / f"b{number}", DAWDLE) for number in range(9)]
    words = ("tournament", *field, "--name", "cup", "--seed", "7", *QUICK)
    words += ("--table-size", 3, "--rounds", 6, "--games", 5, "--move-ms", 5000)
    unbroken = Arena(folder / "results")
    unbroken(*words, "--workers", 4)
    return words, unbroken


def assert_same(arena, unbroken):
    assert arena.games() == unbroken.games()
    assert len(arena.games()) == GAMES
    for words in (["leaderboard"], ["leaderboard", "--method", "classic"], ["standings"]):
        assert arena.json(*words)["rows"] == unbroken.json(*words)["rows"]
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_repeated_kills_at_random_moments(arena, event):
    words, unbroken = event
    rng, process = random.Random(1), arena.start(*words, "--workers", 1)
    wait_for(arena.stored_games)
    for _ in range(5):
        with suppress(TimeoutExpired):
            process.wait(rng.uniform(0, 0.3))
        process.kill()
        process.communicate()
        before = arena.stored_games()
        assert before < GAMES
        process = arena.start("resume", "cup", "--workers", 1)
        wait_for(lambda before=before: arena.stored_games() > before)
    process.kill()
    process.communicate()
    (listed,) = arena.json("tournaments")
    assert (listed["status"], listed["seed"]) == ("interrupted", None)
    assert listed["seed_hash"] == unbroken.json("tournaments")[0]["seed_hash"]
    arena("resume", "cup", "--workers", 3)
    assert_same(arena, unbroken)
    assert "already finished" in arena("resume", "cup").err


@pytest.mark.slow
def test_a_killed_worker_costs_no_game(arena, event):
    words, unbroken = event
    process = arena.start(*words, "--workers", 3)
    wait_for(arena.stored_games)
    workers_of(process)[0].kill()
    process.communicate()
    assert process.returncode == 0
    assert_same(arena, unbroken)


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_loses_nothing(arena, event):
    words, unbroken = event

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    process = arena.start(*words, "--workers", 3, preexec_fn=limit_files)
    _, err = process.communicate()
    assert process.returncode == 1
    assert "disk" in err
    assert "arena resume cup" in err
    assert "Traceback" not in err
    assert 0 < arena.stored_games() < GAMES
    arena("resume", "cup", "--workers", 4)
    assert_same(arena, unbroken)


@pytest.mark.slow
def test_one_arena_at_a_time_while_others_read_and_play(arena, event):
    words, unbroken = event
    process = arena.start(*words, "--workers", 3)
    wait_for(arena.stored_games)
    # Paused outside any transaction, so that the rest of this test finds it still running.
    with arena.holding_the_write_lock():
        process.send_signal(signal.SIGSTOP)
        wait_for(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
    assert "Another arena is running cup" in arena("resume", "cup", status=2).err
    assert arena.json("tournaments")[0]["status"] == "running"
    assert arena.json("leaderboard")["rows"]
    arena("match", *words[1:3], "--games", 3, *QUICK)
    process.send_signal(signal.SIGCONT)
    process.communicate()
    assert arena.games("--tournament", "cup") == unbroken.games()
    assert [record["tournament"] for record in arena.export()] == ["cup"] * GAMES + [None] * 3
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_a_bot_disqualified_midway_plays_no_more(arena):
    field = [write_bot(f"b{number}", DAWDLE) for number in range(6)]
    words = ("--name", "cup", "--schedule", "round-robin", "--rounds", 3, "--games", 6, *QUICK)
    process = arena.start("tournament", *field, *words, "--workers", 1)
    wait_for(arena.stored_games)
    process.kill()
    process.communicate()
    before = arena.stored_games()
    arena("disqualify", "b0")
    assert len(arena.json("resume", "cup", "--workers", 4)["rows"]) == 5
    later = {seat["bot"] for record in arena.export()[before:] for seat in record["seats"]}
    assert later == {"b1", "b2", "b3", "b4", "b5"}
    assert arena.json("verify")["ok"]


STUBBORN = (
    "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(200); "
    "raise SystemExit"
)


def start_stuck(arena):
    """A match whose two tables wait for bots that sleep. Returns it and all that it started."""
    bot, limits = write_bot("stubborn", STUBBORN), ("--move-ms", 300_000, "--game-ms", 300_000)
    process = arena.start("match", bot, bot, "--games", 4, "--workers", 2, *limits)

    def everyone():
        workers = workers_of(process)
        # A launcher and two bots each.
        seated = len(workers) == 2 and all(len(w.children(recursive=True)) >= 3 for w in workers)
        return seated and psutil.Process(process.pid).children(recursive=True)

    return process, wait_for(everyone)


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        pytest.param(lambda process: os.killpg(process.pid, signal.SIGINT), 130, id="Ctrl-C"),
        pytest.param(lambda process: process.terminate(), 130, id="SIGTERM"),
        pytest.param(lambda process: process.kill(), -9, id="SIGKILL"),
        pytest.param(lambda process: os.killpg(process.pid, signal.SIGKILL), -9, id="all killed"),
    ],
)
def test_nothing_outlives_the_coordinator(arena, stop, status):
    process, started = start_stuck(arena)
    stop(process)
    _, err = process.communicate()
    assert process.returncode == status
    assert "Traceback" not in err
    assert wait_for(lambda: all(map(is_gone, started)))


def test_nothing_outlives_a_normal_end(arena):
    process = arena.start("match", *write_field(2), "--games", 60, "--keep-alive")
    started = set()
    while process.poll() is None:
        with suppress(psutil.Error):
            started.update(psutil.Process(process.pid).children(recursive=True))
        with suppress(TimeoutExpired):
            process.wait(0.05)
    assert process.returncode == 0
    assert len(started) >= 4
    assert wait_for(lambda: all(map(is_gone, started)))


@pytest.mark.slow
def test_after_three_dead_workers_the_run_stops_and_blames_no_bot(arena):
    process, _ = start_stuck(arena)
    killed = set()
    while process.poll() is None:
        with suppress(psutil.Error):
            for worker in workers_of(process):
                if len(family := worker.children(recursive=True)) >= 3:
                    killed.update(family)
                    worker.kill()
        with suppress(TimeoutExpired):
            process.wait(0.05)
    assert process.returncode == 1
    assert "failed 3 times, through no fault of its bots" in process.communicate()[1]
    assert arena.export() == []
    assert wait_for(lambda: all(map(is_gone, killed)))
