"""Choosing a back end, and refusing to run where bots would not be confined."""

import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from arena.errors import HostError, InputError
from arena.launcher import confine
from arena.sandbox import syscalls
from arena.sandbox.sandbox import Host
from tests.sandbox.rig import CONFINEMENTS, PATIENCE, Rig, under
from tests.support import needs


@pytest.fixture(autouse=True)
def no_preference(monkeypatch):
    monkeypatch.delenv("ARENA_SANDBOX", raising=False)


def in_a_new_interpreter(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", dedent(script), *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@under(*CONFINEMENTS)
def test_the_proof_passes(rig):
    rig.sandbox.prove()


def test_landlock_comes_first_and_bubblewrap_second(monkeypatch, tmp_path):
    needs("bwrap")
    monkeypatch.setattr(confine, "landlock_abi", lambda: 3)
    assert Host.detect(tmp_path) == Host(tmp_path, "landlock", None, 3)
    monkeypatch.setenv("ARENA_SANDBOX", "bubblewrap")
    assert Host.detect(tmp_path).backend == "bubblewrap"
    monkeypatch.delenv("ARENA_SANDBOX")
    monkeypatch.setattr(confine, "landlock_abi", lambda: 0)
    assert Host.detect(tmp_path).backend == "bubblewrap"


def test_there_is_no_falling_back_to_none(monkeypatch, tmp_path):
    monkeypatch.setattr(confine, "landlock_abi", lambda: 0)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HostError, match=r"no Landlock.*bubblewrap is not installed.*--no-sandbox"):
        Host.detect(tmp_path)
    monkeypatch.setenv("ARENA_SANDBOX", "none")
    with pytest.raises(InputError, match="ARENA_SANDBOX"):
        Host.detect(tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(HostError, match="needs Linux"):
        Host.detect(tmp_path)
    assert Host.detect(tmp_path, confined=False).backend == "none"


@pytest.mark.parametrize("warm", [True, False])
@pytest.mark.parametrize("broken", ["no version", "rule", "filter"])
def test_a_bot_that_cannot_be_confined_is_not_run(rig, tmp_path, monkeypatch, broken, warm):
    mark = tmp_path / "it ran"
    bot = rig.prepare(f"open({str(mark)!r}, 'w')")
    if not warm:
        # Unlike Python, this would run whatever options were put in front of its arguments.
        (script := tmp_path / "bot.sh").write_text(f"#!/bin/sh\n: > '{mark}'\n")
        script.chmod(0o755)
        bot = replace(bot, argv=(str(script),), python_script=False, entrants_own=True)
    if broken == "rule":
        bot = replace(bot, runtime=("/no/such/toolchain",))
    if broken == "filter":
        monkeypatch.setattr(syscalls, "compile_filter", lambda *_: b"\xff" * 8)
    host = replace(rig.host, landlock_abi=0) if broken == "no version" else rig.host
    with Rig(host) as faulty, pytest.raises(HostError, match="could not confine"):
        faulty.play(bot, bot)
    assert not mark.exists()


def test_the_proof_notices_a_sandbox_that_does_not_confine(own_rig, monkeypatch):
    allow_everything = b"\x06\0\0\0\0\0\xff\x7f"
    monkeypatch.setattr(syscalls, "compile_filter", lambda *_: allow_everything)
    with pytest.raises(HostError, match="a trial process got out"):
        own_rig.sandbox.prove()


def test_a_missing_libseccomp_is_named(own_rig, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyseccomp", None)
    monkeypatch.setattr(syscalls, "compile_filter", syscalls.compile_filter.__wrapped__)
    with pytest.raises(HostError, match="apt install libseccomp2"):
        own_rig.sandbox.prove()


@pytest.mark.parametrize("private", ["results", "home"])
def test_a_toolchain_that_holds_the_results_or_the_home_folder_is_refused(
    rig, monkeypatch, tmp_path, private
):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    toolchain = rig.host.cache.parent if private == "results" else tmp_path
    with pytest.raises(HostError, match="and so could read"):
        rig.sandbox.start(replace(rig.rival, runtime=(str(toolchain),)))


def test_landlock_needs_no_namespace_and_bubblewrap_refuses_without(rig):
    needs("bwrap")
    script = """
        import errno, sys, pathlib, pyseccomp as sc
        from arena.errors import HostError
        from arena.sandbox.sandbox import Host
        from tests.sandbox.rig import Rig

        # As Docker does it, and for this process and its children only.
        rules, refuse = sc.SyscallFilter(sc.ALLOW), sc.ERRNO(errno.EPERM)
        rules.add_rule(refuse, "unshare")
        rules.add_rule(sc.ERRNO(errno.ENOSYS), "clone3")
        for namespace in (0x10000000, 0x20000):
            rules.add_rule(refuse, "clone", sc.Arg(0, sc.MASKED_EQ, namespace, namespace))
        rules.load()

        cache = pathlib.Path(sys.argv[1])
        with Rig(Host.detect(cache)) as rig:
            rig.sandbox.prove()
            outcome = rig.play(rig.rival, rig.rival)
            print(outcome.sandbox, [seat.fault for seat in outcome.seats])
        with Rig(Host(cache, "bubblewrap")) as rig:
            for attempt in (rig.sandbox.prove, lambda: rig.play(rig.rival, rig.rival)):
                try:
                    attempt()
                except HostError as error:
                    print(error)
        """
    played, *refusals = in_a_new_interpreter(script, rig.host.cache).splitlines()
    assert played == "landlock [None, None]"
    assert ["namespace" in refusal for refusal in refusals] == [True, True]


def test_without_a_sandbox_nothing_is_asked_of_linux(cache_folder, tmp_path):
    """The worker and its bots run in an interpreter that has lost what macOS lacks."""
    like_macos = dedent("""
        import os, resource, select, sys, time
        for module, names in (
            (os, "waitid memfd_create pipe2 pidfd_open sched_getaffinity sched_setaffinity O_PATH"),
            (resource, "prlimit RLIMIT_SIGPENDING"),
            (select, "epoll"),
            (time, "clock_gettime"),
        ):
            for name in names.split():
                vars(module).pop(name, None)
        sys.modules.update(dict.fromkeys(["pyseccomp", "arena.launcher.confine"]))

        def forbid_linux(event, arguments):
            path = str(arguments[0]) if event in ("open", "os.listdir") else ""
            if path.startswith("/proc") or event == "ctypes.call_function":
                os._exit(99)
        sys.addaudithook(forbid_linux)
        """)
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "like_macos.py").write_text(like_macos)
    (packages / "like_macos.pth").write_text("import like_macos")
    script = """
        import pathlib
        from arena.sandbox.sandbox import Host
        from tests.sandbox.rig import Rig

        with Rig(Host(pathlib.Path(sys.argv[1]), "none", sys.argv[2], portable=True)) as rig:
            rig.sandbox.prove()
            built = rig.prepare({
                "bot.toml": 'build = ["cp", "a.py", "b.py"]\\nrun = ["python", "b.py"]',
                "a.py": "import like_macos, arena.bot; arena.bot.run(lambda turn: turn.legal[0])",
            })
            outcome = rig.play(rig.rival, built, rig.from_zoo("forfeiting/exits.py"))
            print([seat.fault and seat.fault.detail for seat in outcome.seats])
        """
    python = tmp_path / "env/bin/python"
    printed = in_a_new_interpreter(like_macos + dedent(script), cache_folder, python)
    assert printed == "[None, None, 'it exited with status 3']\n"
