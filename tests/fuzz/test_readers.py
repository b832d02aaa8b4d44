"""No bytes make a reader fail in any way but its own."""

import os
import random
import subprocess
import sys

import pytest

from tests.fuzz.targets import SAMPLES
from tests.sandbox.rig import lacking
from tests.support import ROOT

every_target = pytest.mark.parametrize("target", SAMPLES, ids=lambda target: target.__name__)
ODD = [b"\0", b"\xff", b'"', b"[", b"{", b".", b"../", b"\\u0000", b"9" * 5000, b"\n", b"", b"-1"]


@every_target
def test_seeded_changes_to_good_input(target):
    rng = random.Random(1)
    for _ in range(300):
        data = bytearray(rng.choice(SAMPLES[target]))
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 1)] = rng.choice([*ODD, rng.randbytes(1)])
        target(bytes(data))


@pytest.mark.slow
@every_target
def test_coverage_guided_changes(target, tmp_path):
    if subprocess.run([sys.executable, "-c", "import atheris"], capture_output=True).returncode:
        lacking("atheris is not installed: pip install -e '.[fuzz]'")
    argv = [sys.executable, "-m", "tests.fuzz.targets", target.__name__, "-seed=1", "-runs=5000"]
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "0", "TMPDIR": str(tmp_path)}
    ran = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, errors="replace")
    assert ran.returncode == 0 and "Done 5000 runs" in ran.stderr, ran.stdout + ran.stderr[-2000:]
