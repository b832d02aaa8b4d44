import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena.store.database import Database
from arena.store.revision import Revisions
from arena.web.cache import Cache
from tests.driver import wait_for
from tests.web.hosting import give


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def cache(clock):
    with closing(Cache(most=2, threads=2, clock=lambda: clock[0])) as made:
        yield made


def test_many_readers_share_one_computation(cache):
    calls = []
    with ThreadPoolExecutor(8) as readers:
        values = readers.map(lambda _: cache.get("k", lambda: calls.append(1) or 7), range(50))
    assert (set(values), calls) == ({7}, [1])


def test_the_old_value_serves_while_a_slow_one_is_made(cache, clock):
    go = threading.Event()
    cache.get("k", lambda: "old")
    clock[0] = 5
    assert cache.get("k", lambda: go.wait(60) and "new") == "old"
    go.set()
    wait_for(lambda: cache.get("k", lambda: "made twice") == "new")


def test_a_very_old_value_is_never_served(cache, clock):
    cache.get("k", lambda: "old")
    clock[0] = 1000
    assert cache.get("k", lambda: threading.Event().wait(0.1) or "new") == "new"


def test_failures_are_not_kept_and_the_size_is_bounded(cache):
    with pytest.raises(ZeroDivisionError):
        cache.get("k", lambda: 1 / 0)
    assert [cache.get(key, lambda: "first") for key in "kab"] == ["first"] * 3
    assert cache.get("k", lambda: "again") == "again"


def test_a_lasting_value_is_made_once(cache, clock):
    cache.get("k", lambda: "old", lasting=True)
    clock[0] = 1e6
    assert cache.get("k", lambda: "new", lasting=True) == "old"


def test_a_busy_cache_puts_off_renewals_for_half_a_minute_at_most(clock):
    started, go, renewals = threading.Barrier(3), threading.Event(), []
    cache = Cache(most=9, threads=3, clock=lambda: clock[0])
    with closing(cache), ThreadPoolExecutor(2) as readers:
        cache.get("k", lambda: "old")
        for key in "ab":
            readers.submit(cache.get, key, lambda: (started.wait(60), go.wait(60)))
        started.wait(60)
        clock[0] = 20
        assert (cache.get("k", lambda: renewals.append(1)), renewals) == ("old", [])
        clock[0] = 40
        wait_for(lambda: cache.get("k", lambda: "new") == "new")
        go.set()


def test_a_revision_never_comes_back(arena):
    give(arena, "otters", "otter")
    with closing(Database(arena.results)) as database, closing(Revisions(database)) as revisions:
        seen = [revisions.now()]
        for retired in (1, 0, 0):
            arena.sql("UPDATE bot SET retired = ?, handed_in = handed_in + 1", retired)
            seen.append(revisions.now())
    assert len(set(seen)) == 3 and seen[2] == seen[3]
