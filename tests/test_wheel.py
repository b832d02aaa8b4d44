import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from arena.submissions.files import read_folder
from tests.driver import QUICK
from tests.support import ROOT


@pytest.mark.slow
def test_a_wheel_works_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "__pycache__" in name]
    # An environment with the wheel, and our dependencies but not our editable install.
    venv.create(tmp_path / "env")
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "env"}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "env/bin/python"
    install = [
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        "--ignore-installed",
        wheel,
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    (work := tmp_path / "work").mkdir()

    def run(program, *words):
        env = {"PATH": os.environ["PATH"]}
        return subprocess.check_output([tmp_path / "env/bin" / program, *words], cwd=work, env=env)

    assert str(packages) in run("python", "-c", "import arena; print(arena.__file__)").decode()
    run("arena", "new", "mybot")
    field = ("mybot", "random", "highest", "boss")
    rows = json.loads(run("arena", "tournament", *field, "--format", "json", *QUICK))["rows"]
    assert {(row["bot"], row["faults"]) for row in rows} == {(name, 0) for name in field}
    run("arena", "site", "site")
    assert all((work / "site" / file).exists() for file in ("rules.html", "static/replay.js"))
    run("arena", "plugin", "new", "livewire", "--template", "grid")
    assert read_folder(work / "livewire") == read_folder(ROOT / "arena/any_game/grid")
