"""A sandbox, a builder and a table in one, for tests that need real processes."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

from arena.errors import HostError
from arena.records import GameSpec, Limits, Slot
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.sandbox.build import BuildLimits
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import from_path
from tests.support import needs

ZOO = Path(__file__).parents[1] / "zoo"
BACKENDS = ("landlock", "bubblewrap")
CONFINEMENTS = ("landlock", "landlock-exec", "abi-1", "abi-2", "abi-3", "bubblewrap")
SHORT_GAME = make_ruleset(max_hunts=3)
AMPLE = Limits(move_ms=20_000, game_ms=60_000, start_ms=20_000)
PATIENCE = 60


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str


def host_for(mode, cache):
    """The Host for one of CONFINEMENTS, `none` or `portable`. Skips the test if it is missing."""
    if mode in ("none", "portable"):
        return Host(cache, "none", portable=mode == "portable")
    if mode == "bubblewrap":
        needs("bwrap")
        return Host(cache, "bubblewrap")
    from arena.launcher.confine import landlock_abi

    abi = int(mode[-1]) if mode.startswith("abi-") else landlock_abi()
    if not 0 < abi <= landlock_abi():
        lacking(f"this kernel's Landlock does not offer {mode}")
    return Host(cache, "landlock", landlock_abi=abi)


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


class Rig:
    def __init__(self, host, warm=True):
        self.host, self._warm = host, warm
        self.sandbox = Sandbox(host)
        self.table = GameRunner(self.sandbox)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sandbox.close()

    def prepare(self, files, memory_mb=512, build_limits=()):
        """The command for a bot of these files. A lone string is a bot.py."""
        if isinstance(files, str):
            files = {"bot.py": files, "manners.py": (ZOO / "manners.py").read_text()}
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(dedent(text))
            bot = from_path(Path(folder), "specimen")
        builder = Builder(self.sandbox, BuildLimits(**dict(build_limits)))
        command = builder.prepare(bot.hash, bot.recipe, lambda: bot.files, memory_mb)
        return command if self._warm else replace(command, python_script=False)

    def from_zoo(self, path, memory_mb=512, data=None):
        source = ZOO / path
        entry = "Bot.java" if source.suffix == ".java" else f"bot{source.suffix}"
        files = {entry: source.read_text(), **(data or {})}
        if source.suffix == ".py":
            files["manners.py"] = (ZOO / "manners.py").read_text()
        return self.prepare(files, memory_mb)

    @property
    def rival(self):
        return self.from_zoo("well_behaved.py")

    def play(self, *occupants, keep_alive=False, transcript=False, rules=SHORT_GAME, **limits):
        limits = AMPLE._replace(**limits)
        spec = GameSpec(Slot(1, 1, 1), (), b"seed", rules, limits, keep_alive, transcript)
        return self.table.play(spec, occupants)

    def run(self, command):
        """Run a program that prints little to its end, with nothing on its stdin."""
        process = self.sandbox.start(command)
        process.close_stdin()
        assert process.wait(PATIENCE)
        output = [read_all(pipe) for pipe in (process.stdout, process.stderr)]
        return Run(process.end().status, *output)


def read_all(pipe):
    os.set_blocking(pipe, True)
    with open(pipe, closefd=False) as stream:
        return stream.read()


def read_line(pipe):
    os.set_blocking(pipe, True)
    with open(pipe, "rb", buffering=0, closefd=False) as stream:
        return stream.readline().decode().strip()


def eventually(condition):
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.002)


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def launcher_pid(rig):
    return rig.sandbox._living_launcher()._process.pid


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    """One for the whole run, so that each bot is built once."""
    return tmp_path_factory.getbasetemp() / "rig-results" / "cache"


@pytest.fixture(scope="module")
def rigs(cache_folder):
    """`rigs(mode)` is a Rig that the tests of one file share."""
    opened = {}

    def rig_for(mode):
        if mode not in opened:
            rig = Rig(host_for(mode, cache_folder), warm=mode != "landlock-exec")
            if mode == "bubblewrap":
                _require_namespaces(rig)
            opened[mode] = rig
        return opened[mode]

    yield rig_for
    for rig in opened.values():
        rig.sandbox.close()


@pytest.fixture
def rig(request, rigs):
    """A shared Rig, under Landlock unless the test is marked with `under`."""
    return rigs(getattr(request, "param", "landlock"))


@pytest.fixture
def own_rig(rig):
    """A Rig like `rig` for a test that keeps processes alive or kills the launcher."""
    with Rig(rig.host) as own:
        yield own


def under(*modes):
    return pytest.mark.parametrize("rig", modes, indirect=True)


def _require_namespaces(rig):
    try:
        rig.sandbox.prove()
    except HostError as error:
        rig.sandbox.close()
        if "namespace" not in str(error) and "not permitted" not in str(error):
            raise
        lacking(str(error))
