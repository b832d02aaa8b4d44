"""No request that schemathesis derives from the API's own description makes the server fail."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.sandbox.rig import lacking
from tests.web.hosting import Server, hold_contest


@pytest.mark.slow
def test_no_request_gets_a_server_error_or_an_answer_off_its_schema(arena, tmp_path):
    if not (program := Path(sys.executable).with_name("schemathesis")).exists():
        lacking("schemathesis is not installed: pip install -e '.[fuzz]'")
    hold_contest(arena, tmp_path)
    server = Server(arena)
    options = {
        "--url": server.url,
        "--header": f"Authorization: Bearer {server.team('reds')}",
        "--checks": "not_a_server_error,response_schema_conformance",
        "--phases": "coverage,fuzzing",
        "--seed": "1",
        "--max-examples": "25",
        "--workers": "1",
    }
    argv = [program, "run", f"{server.url}api/openapi.json", *sum(options.items(), ())]
    ran = subprocess.run(argv, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-8000:]
