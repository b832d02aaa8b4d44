import os
import sys
import tempfile

import pytest

from arena import doctor
from arena.errors import HostError
from arena.launcher import confine
from arena.sandbox import procfs
from arena.sandbox.sandbox import Host, Sandbox
from arena.sandbox.syscalls import compile_filter
from arena.submissions.languages import LANGUAGES, PYTHON
from tests.support import needs

PROTECTIONS = "files writes sockets processes signals environment time memory"


@pytest.fixture
def examine(monkeypatch, tmp_path):
    """`doctor.examine` by name, with only the languages that a test asks for."""
    monkeypatch.delenv("ARENA_SANDBOX", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def findings(*languages, python=None):
        monkeypatch.setattr(doctor, "LANGUAGES", {name: LANGUAGES[name] for name in languages})
        found = {finding.name: finding for finding in doctor.examine(python)}
        assert list(tmp_path.iterdir()) == []
        return found

    return findings


@pytest.mark.usefixtures("rig")
def test_a_healthy_machine(examine):
    needs("cc")
    found = examine("python", "c")
    assert [name for name in found if found[name].required] == ["in use", *PROTECTIONS.split()]
    assert [
        each for each in found.values() if not each.ok and each.name not in ("bubblewrap", "stack")
    ] == []
    assert {"landlock", "bubblewrap", "Python", "C", "numpy"} < set(found)


def test_a_sandbox_that_leaks_is_found_out(examine, monkeypatch):
    monkeypatch.setattr(Host, "detect", lambda cache, **_: Host(cache, "none"))
    monkeypatch.setattr(doctor, "_HOARDING_BOT", "")
    monkeypatch.setattr(doctor, "_HANGING_BOT", "")
    orders = Sandbox._orders

    def leaky_orders(sandbox, command):
        return orders(sandbox, command) | {"warm": False, "env": {**command.env, "TOKEN": "1"}}

    monkeypatch.setattr(Sandbox, "_orders", leaky_orders)
    monkeypatch.setattr(doctor, "Limits", lambda **_: doctor._DEFAULT_LIMITS)
    found = examine()
    assert [name for name in PROTECTIONS.split() if found[name].ok] == []
    assert all("got through" in found[name].detail for name in PROTECTIONS.split()[:6])


def test_whatever_is_missing_comes_with_a_remedy(examine, monkeypatch):
    monkeypatch.setattr(confine, "landlock_abi", lambda: 0)
    monkeypatch.setenv("PATH", "/no/such/folder")
    monkeypatch.setitem(LANGUAGES, "c", LANGUAGES["c"]._replace(build="no-such-compiler"))
    found = examine("python", "c")
    assert "Linux 5.13" in found["landlock"].detail
    assert "apt install bubblewrap" in found["bubblewrap"].detail
    assert "apt install gcc" in found["C"].detail
    assert not any(finding.ok for finding in found.values() if finding.required)
    assert found[PYTHON.title].ok
    assert "without a sandbox" in found[PYTHON.title].detail


def test_a_missing_interpreter_is_a_finding(examine):
    found = examine("python", python=f"{sys.executable}-missing")
    assert not any(finding.ok for finding in found.values())
    assert "--python" in found["in use"].detail


def test_a_toolchain_older_than_stated_is_a_finding(examine, monkeypatch):
    needs("cc")
    monkeypatch.setattr(doctor, "_PROMISES", {})
    monkeypatch.setitem(LANGUAGES, "c", LANGUAGES["c"]._replace(oldest="1000.1"))
    assert "the oldest that works is 1000.1" in examine("c")["C"].detail


def test_the_results_folder_and_the_clock_are_tried(tmp_path, monkeypatch):
    monkeypatch.setattr(procfs, "counts_waits", lambda: False)
    assert str(tmp_path) in doctor._try_results(tmp_path / "not/made/yet", None)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(HostError, match="schedstat"):
        doctor._try_clock()


def test_a_python_without_memfd_create_compiles_the_same_filter(monkeypatch):
    usual = compile_filter(1 << 30, False)
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert compile_filter.__wrapped__(1 << 30, False) == usual
