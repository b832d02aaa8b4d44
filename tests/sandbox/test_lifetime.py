"""Nothing outlives its worker, and nothing piles up in it."""

import gc
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from arena.rulesets import make_ruleset
from arena.sandbox import procfs
from tests.sandbox.rig import BACKENDS, eventually, is_running, launcher_pid, read_line, under

STUBBORN = """
    import signal, time
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    print("ready", flush=True)
    time.sleep(100)
    """
WORKER = """
import os, pickle, sys
from arena.sandbox.sandbox import Sandbox
host, bot = pickle.load(sys.stdin.buffer)
with Sandbox(host) as sandbox:
    process = sandbox.start(bot)
    os.set_blocking(process.stdout, True)
    os.read(process.stdout, 1)
    print(sandbox._launcher._process.pid, process.pid, process._bot_pid, flush=True)
    sys.stdin.read()
"""
PARENT = """
    import subprocess, sys, time
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    print(child.pid, flush=True)
    time.sleep(100)
    """
PORTABLE_WORKER = """
import os, pickle, sys
from arena.sandbox.sandbox import Sandbox
host, bot, parks = pickle.load(sys.stdin.buffer)
with Sandbox(host) as sandbox:
    process = sandbox.start(bot)
    os.set_blocking(process.stdout, True)
    child = int(os.read(process.stdout, 100))
    if parks:
        process.pause()
    print(os.getpgid(child), process.pid, child, flush=True)
    sys.stdin.read()
"""


@under("portable")
@pytest.mark.parametrize(
    ("ending", "parks"), [(None, False), (signal.SIGKILL, False), (signal.SIGKILL, True)]
)
def test_without_a_launcher_not_even_a_bots_child_outlives_a_worker(rig, ending, parks):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PORTABLE_WORKER], **pipes) as worker:
        worker.stdin.write(pickle.dumps((rig.host, rig.prepare(PARENT), parks)))
        worker.stdin.flush()
        pids = [int(pid) for pid in worker.stdout.readline().split()]
        assert [is_running(pid) for pid in pids] == [True] * 3
        if ending:
            worker.send_signal(ending)
    eventually(lambda: not any(map(is_running, pids)))


@under(*BACKENDS, "none")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_worker(rig, ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WORKER], **pipes) as worker:
        worker.stdin.write(pickle.dumps((rig.host, rig.prepare(STUBBORN))))
        worker.stdin.flush()
        pids = [int(pid) for pid in worker.stdout.readline().split()]
        assert [is_running(pid) for pid in pids] == [True] * 3
        if ending:
            worker.send_signal(ending)
    eventually(lambda: not any(map(is_running, pids)))


@under(*BACKENDS)
def test_a_bot_dies_with_its_launcher_though_the_worker_does_nothing(own_rig):
    process = own_rig.sandbox.start(own_rig.prepare(STUBBORN))
    assert read_line(process.stdout) == "ready"
    os.kill(launcher_pid(own_rig), signal.SIGKILL)
    eventually(lambda: not is_running(process._bot_pid))


@under(*BACKENDS)
def test_an_ended_bot_leaves_not_even_a_zombie(rig):
    process = rig.sandbox.start(rig.prepare(STUBBORN))
    assert read_line(process.stdout) == "ready"
    assert procfs.session(process.pid)
    process.end()
    assert procfs.session(process.pid) == []


def test_a_sandbox_closes_though_a_fork_holds_the_line_to_its_launcher(own_rig):
    launcher = launcher_pid(own_rig)
    copy = os.dup(own_rig.sandbox._launcher._line.fileno())
    try:
        own_rig.sandbox.close()
    finally:
        os.close(copy)
    assert not is_running(launcher)


@pytest.mark.slow
def test_descriptors_and_memory_stay_flat(own_rig):
    """Each round is a good game, a game with a crash, and a game with a restart."""
    rig, launcher = own_rig, launcher_pid(own_rig)
    rival, crasher = rig.rival, rig.from_zoo("forfeiting/exits.py")
    quitter = rig.from_zoo("harmless/exits_after_end.py")

    def after(rounds):
        for _ in range(rounds):
            for bot, keep_alive in ((rival, False), (crasher, False), (quitter, True)):
                rig.play(rival, bot, keep_alive=keep_alive, rules=make_ruleset(max_hunts=1))
        gc.collect()
        descriptors = [len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in ("self", launcher)]
        return descriptors, sys.getallocatedblocks(), procfs.status(launcher)["VmData"]

    descriptors, objects, launchers_kib = after(10)
    later = after(90)
    assert later[0] == descriptors
    assert later[1] - objects < 270  # Less than one a game.
    assert later[2] - launchers_kib < 64
