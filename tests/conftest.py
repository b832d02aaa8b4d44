import signal

import pytest

from tests.driver import Arena
from tests.windows.wine import WindowsArena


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


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """The same on Windows' own Python, under Wine. A test that uses it must be marked slow."""
    folder = tmp_path / "Zoë's bots"
    folder.mkdir()
    monkeypatch.chdir(folder)
    command = WindowsArena(folder / "results")
    yield command
    command.stop_all()
