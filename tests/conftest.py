import signal

import pytest

from tests.driver import Arena


def pytest_configure(config):
    """A script's background job ignores Ctrl-C, and the processes under test would inherit that."""
    if not hasattr(config, "workerinput"):
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def arena(tmp_path, monkeypatch):
    """The `arena` command, in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    command = Arena(tmp_path / "results")
    yield command
    command.stop_all()
