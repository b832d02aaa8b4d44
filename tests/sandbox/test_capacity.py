"""A host with too little room says so, and no game is scored."""

import os
import resource

import pytest

from arena.errors import HostError
from arena.sandbox import capacity, cgroups, procfs
from arena.sandbox.sandbox import Sandbox
from arena.workers.pool import Pool

VERSION_2 = {"proc/self/cgroup": "0::/system.slice/arena.service\n"}
VERSION_1 = {"proc/self/cgroup": "3:cpu,cpuacct:/docker/1\n2:memory:/docker/1\n1:pids:/docker/1\n"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A large machine, whose cgroups are the files that a test gives."""
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(capacity, "cores", lambda: list(range(16)))
    monkeypatch.setattr(os, "sysconf", lambda name: 1 << 20)
    limit = {}
    monkeypatch.setattr(
        resource, "getrlimit", lambda of: (limit.get(of, resource.RLIM_INFINITY),) * 2
    )

    def describe(files=(), **ulimits):
        limit.update({getattr(resource, f"RLIMIT_{name}"): n for name, n in ulimits.items()})
        for name, text in dict(files).items():
            path = tmp_path / ("" if name.startswith("proc") else "sys/fs/cgroup") / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    return describe


@pytest.mark.parametrize(
    ("files", "workers"),
    [
        ({}, 16),
        (VERSION_2 | {"cpu.max": "max 100000", "memory.max": "max", "pids.max": "max"}, 16),
        (VERSION_2 | {"system.slice/cpu.max": "250000 100000"}, 3),
        (VERSION_2 | {"system.slice/arena.service/memory.max": str(6 << 30)}, 2),
        (VERSION_2 | {"memory.max": str(1 << 30)}, 1),
        (VERSION_2 | {"pids.max": "2800", "pids.current": "100"}, 4),
        (
            VERSION_1
            | {"cpu,cpuacct/cpu.cfs_quota_us": "200000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            2,
        ),
        (VERSION_1 | {"cpu,cpuacct/cpu.cfs_quota_us": "-1"}, 16),
        (VERSION_1 | {"memory/memory.limit_in_bytes": str(16 << 30)}, 6),
    ],
)
def test_the_default_of_workers_fits_the_cgroup(files, workers, machine):
    machine(files)
    assert capacity.default_workers(512) == workers


@pytest.mark.parametrize(
    ("ulimits", "remedy"),
    [
        ({"NPROC": 100}, "ulimit -u"),
        ({"SIGPENDING": 500}, "ulimit -i"),
        ({"NOFILE": 20}, "ulimit -n"),
    ],
)
def test_a_low_limit_is_named_before_any_game(ulimits, remedy, rig, machine, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 65534)
    machine(**ulimits)
    with pytest.raises(HostError, match=f"Raise `{remedy}`.$"), Sandbox(rig.host) as sandbox:
        sandbox.prove()


def test_more_workers_than_the_limits_allow_are_refused(rig, machine):
    machine(VERSION_2 | {"pids.max": "1000", "pids.current": "10"})
    with pytest.raises(HostError, match=r"990 more processes.*2 games at once.*fewer --workers"):
        Pool(rig.host, {}, 2)


def test_a_crash_while_no_thread_can_start_is_not_scored(rig, machine):
    bot, rival = rig.from_zoo("forfeiting/exits.py"), rig.rival
    machine(VERSION_2 | {"pids.max": "1000", "pids.current": "1000"})
    with pytest.raises(HostError, match="No more processes and threads"):
        rig.play(bot, rival)


def test_a_shared_file_system_is_named_when_the_trial_fails(rig, monkeypatch):
    assert procfs.file_system(cgroups.ROOT / "proc/self") == "proc"
    monkeypatch.setattr(procfs, "file_system", lambda path: "9p")
    orders = Sandbox._orders

    def without_its_folder(sandbox, command):
        """Where a rule does not hold, what it should allow is denied."""
        given = orders(sandbox, command)
        return given | {"readable": [path for path in given["readable"] if path != command.folder]}

    monkeypatch.setattr(Sandbox, "_orders", without_its_folder)
    with pytest.raises(HostError, match=r"\(9p\).*--results"), Sandbox(rig.host) as sandbox:
        sandbox.prove()
