import pytest

from tests.driver import Arena


@pytest.fixture
def arena(tmp_path, monkeypatch):
    """The `arena` command, in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    command = Arena(tmp_path / "results")
    yield command
    command.stop_all()
