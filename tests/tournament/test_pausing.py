"""The ladder pauses a version that forfeits every game."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena.records import Fault
from arena.store import bots, pauses
from arena.store.database import Database
from arena.tournament import pausing
from tests.driver import QUICK, wait_for, write_bot
from tests.web.browsing import browser, page, sign_in  # noqa: F401
from tests.web.hosting import Server, give

CRASH = Fault(kind="crash", detail="it ended with status 1", move=0)


@pytest.fixture
def play(arena):
    """Gives the ladder one bot's results. Returns how many it keeps, and whether the bot rests."""
    give(arena, "otters", "lutra")
    streaks = pausing.Streaks(print)

    def follow(faults):
        with database.writing() as session:
            player = bots.versions(session)[0].player
            spec = SimpleNamespace(players=[player])
            games = [(spec, SimpleNamespace(seats=[SimpleNamespace(fault=f)])) for f in faults]
            kept = streaks.follow(session, games)
            assert pausing.resting(session) == set(pauses.reasons(session))
            return len(kept), player.id in pausing.resting(session)

    with closing(Database(arena.results)) as database:
        yield follow


def test_a_bot_that_sometimes_finishes_plays_on(play):
    assert play(([CRASH] * 19 + [None]) * 3) == (60, False)


def test_a_paused_version_has_one_try_an_hour(arena, play):
    def an_hour_passes():
        arena.sql("UPDATE pause SET tried_at = '2001-01-01T00:00:00Z'")

    assert play([CRASH] * 25) == (20, True)
    an_hour_passes()
    assert play([CRASH] * 3) == (1, True)
    an_hour_passes()
    assert play([None, CRASH]) == (2, False)


def test_the_same_files_again_end_the_pause(arena, play):
    play([CRASH] * 20)
    give(arena, "otters", "lutra")
    assert play([]) == (0, False)


@pytest.mark.slow
def test_a_bot_that_always_crashes_is_paused_and_its_team_is_told_why(arena, page):  # noqa: F811
    arena("submit", write_bot("crasher", "raise ValueError"), "--team", "otters", "--force", *QUICK)
    arena("submit", write_bot("steady"), *QUICK)
    server = Server(arena, "--ladder", "--table-size", 2)
    token = server.team("otters")
    reason = wait_for(lambda: server.get("team", token)["paused"])["crasher"]
    assert "20 games in a row" in reason
    assert "(crash)" in reason
    played, stored = (
        len(arena.json("games", "--bot", "crasher", "--limit", 99)),
        arena.stored_games(),
    )
    wait_for(lambda: arena.stored_games() > stored + 20)
    assert len(arena.json("games", "--bot", "crasher", "--limit", 99)) == played <= 20
    assert "paused" in server.page("bots/crasher.html").lower()
    sign_in(page, server.url, token)
    expect(page.locator("#paused")).to_contain_text(reason)
    assert "has paused crasher@1" in server.stop()
