import pytest

from tests.driver import Arena
from tests.web.browsing import browser, page  # noqa: F401
from tests.web.hosting import hold_contest


@pytest.fixture(scope="session")
def contest(tmp_path_factory):
    """Results that tests only read."""
    folder = tmp_path_factory.mktemp("contest")
    arena = Arena(folder / "results")
    hold_contest(arena, folder)
    yield arena
    arena.stop_all()


@pytest.fixture(scope="session")
def site(contest):
    folder = contest.results.parent / "site"
    contest("site", folder, "--title", "Cup <i>& co")
    return folder
