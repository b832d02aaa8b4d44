"""A build is confined too. Each hostile one ends by itself, should its limit not hold."""

import json
import os
from pathlib import Path
from textwrap import dedent

import pytest

from arena.errors import BrokenBot
from tests.sandbox.rig import BACKENDS, ZOO, is_running, under
from tests.support import needs
from tests.zoo.canaries import SECRET, canaries_for

BUILD_MODES = (*BACKENDS, "abi-1")


def build(rig, script, beside=None, **limits):
    """Build with a Python script. Each back end gets a bot of its own, as builds are cached."""
    manifest = f'build = ["python", "build.py"]\nrun = ["true"]\n# {rig.host}'
    return rig.prepare(
        {"bot.toml": manifest, "build.py": dedent(script), **(beside or {})}, build_limits=limits
    )


def failure(rig, script, **limits):
    with pytest.raises(BrokenBot) as caught:
        build(rig, script, **limits)
    return caught.value


@under(*BUILD_MODES)
def test_a_build_starts_processes_and_writes_to_its_folder(rig):
    bot = build(
        rig,
        """
        import subprocess
        subprocess.run("mkdir out; echo made > out/a; mv out/a out/b; cp out/b c", shell=True)
        """,
    )
    assert Path(bot.folder, "c").read_text() == "made\n"


@under(*BUILD_MODES)
def test_a_build_reaches_nothing_outside(rig):
    spies = ["reads_the_database", "reads_the_home_folder", "reads_a_rivals_source", "reads_proc"]
    spies += ["opens_sockets", "signals", "traces", "slows_a_rival", "writes", "chmods"]
    files = {f"{name}.py": (ZOO / "prying" / f"{name}.py").read_text() for name in spies}
    files["manners.py"] = (ZOO / "manners.py").read_text()
    script = f"""
        import sys
        sys.stderr = open("reports", "w")
        for spy in {spies}:
            open("canary.txt", "a").close()
            __import__(spy)
        """
    with canaries_for(rig) as canaries:
        before = canaries.state()
        bot = build(rig, script, files | {"targets.json": json.dumps(canaries.targets)})
        assert canaries.state() == before
    lines = Path(bot.folder, "reports").read_text().splitlines()
    reports = dict(zip(spies, map(json.loads, lines), strict=True))
    del reports["chmods"]  # They report success, for linkers' sake, and do nothing.
    done = {name for report in reports.values() for name in report if report[name] == "done"}
    allowed = {"create", "append", "mkdir", "rename"}
    assert done == {f"{name} inside" for name in allowed}


@under(*BUILD_MODES, "none")
def test_a_compilers_error_leaks_a_file_only_unconfined(rig, tmp_path):
    needs("cc")
    (canary := tmp_path / "canary").write_text(SECRET)
    with pytest.raises(BrokenBot) as caught:
        rig.prepare({"bot.c": f'#include "{canary}"\n'})
    assert str(canary) in caught.value.output
    assert (SECRET in caught.value.output) == (rig.host.backend == "none")


@under(*BACKENDS, "none", "portable")
def test_a_failed_build_shows_its_first_words(rig):
    error = failure(rig, "print('line 3: oops'); print('more\\n' * 100_000); exit(2)")
    assert "exited with status 2" in str(error)
    assert error.output.startswith("line 3: oops")
    assert len(error.output) <= 16 << 10


@under(*BACKENDS)
@pytest.mark.parametrize(
    ("script", "limits", "cause"),
    [
        ("pass", {"seconds": 0.2}, "took more than 0.2 s"),
        ("hoard = b'x' * (128 << 20)", {"memory_mb": 64}, "used more than 64 MB of memory"),
        ("mmap.mmap(-1, 1 << 40, mmap.MAP_PRIVATE)", {}, "asked for more than 2048 MB"),
        ("[os.fork() for _ in range(4)]", {"tasks": 8}, "more than 8 processes"),
        ("[write(n) for n in range(8)]", {"disk_mb": 4}, "wrote more than 4 MB"),
        ("held = [hide(n) for n in range(8)]", {"disk_mb": 4}, "wrote more than 4 MB"),
        ("[hide_in_a_map(n) for n in range(12)]", {}, "deleted files mapped"),
        ("[os.mkdir(str(n)) for n in range(60)]", {"files": 50}, "more than 50 files"),
        ("os.makedirs('a/' * 80)", {}, "more than 64 deep"),
    ],
    ids=["time", "memory", "allocation", "forks", "disk", "deleted", "mapped", "files", "depth"],
)
def test_limits(rig, script, limits, cause):
    error = failure(
        rig,
        f"""
        import ctypes, mmap, os, time

        def write(name):
            file = open(str(name), "w+b", buffering=0)
            file.write(bytes(1 << 20))
            return file

        def hide(name):
            return write(name), os.unlink(str(name))

        def hide_in_a_map(name):
            with hide(name)[0] as file:
                ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)

        {script}
        time.sleep(30)
        """,
        **limits,
    )
    assert cause in str(error)


def test_one_file_cannot_outgrow_the_limit_between_two_looks(rig):
    script = "file = open('big', 'wb', buffering=0); file.write(bytes(16 << 20)); file.write(b'.')"
    assert "wrote more than 2 MB" in str(failure(rig, script, disk_mb=2))


@under(*BACKENDS, "none", "portable")
def test_a_build_may_close_its_output_and_go_on(rig):
    script = "import os, time; os.close(1); os.close(2); time.sleep(0.1); open('made', 'w')"
    assert Path(build(rig, script).folder, "made").exists()


def test_a_daemon_neither_holds_up_a_build_nor_outlives_it(rig):
    script = """
        import os, time
        if daemon := os.fork():
            open("daemon", "w").write(str(daemon))
        else:
            try:
                os.setsid()
            finally:
                time.sleep(60)
        """
    bot = build(rig, script, seconds=30)
    assert not is_running(int(Path(bot.folder, "daemon").read_text()))


@pytest.mark.skipif(os.getuid() == 0, reason="root can list any folder")
def test_a_build_cannot_hide_files_in_a_folder_that_cannot_be_listed(rig):
    assert "cannot be read" in str(failure(rig, "import os; os.mkdir('hidden', 0o300)"))


@under(*BACKENDS)
def test_a_build_command_that_cannot_start_is_the_entrants_fault(rig):
    with pytest.raises(BrokenBot, match="could not be started: No such file"):
        rig.prepare({"bot.toml": 'build = ["./missing"]\nrun = ["true"]'})
