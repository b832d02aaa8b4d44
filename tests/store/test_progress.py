"""What a team is told of each of its versions."""

import random

import pytest

from arena.records import Slot
from arena.referee.game import referee
from arena.reports.leaderboard import leaderboard
from arena.reports.progress import progress
from arena.store import bots, games, runs
from arena.store.database import Database
from arena.submissions.submission import from_upload
from benchmarks.synthetic import RandomSeat
from tests.store.test_ratings import SETTINGS


@pytest.fixture
def session(tmp_path):
    database = Database(tmp_path)
    with database.writing() as session:
        yield session
    database.close()


def upload(session, name, source):
    return bots.add(session, from_upload(f"{name}.py", source.encode()), bots.Claim(insisted=True))


def play(session, players, count, winner=None):
    """The games are real, but only those that `winner` wins are kept."""
    run, played, rng = runs.start(session, runs.new("match", SETTINGS)), [], random.Random(0)
    while len(played) < count:
        outcome = referee([RandomSeat(rng), RandomSeat(rng)], b"", SETTINGS.rules, SETTINGS.limits)
        if winner is None or outcome.seats[1 - winner].place == 2:
            played.append((SETTINGS.spec(Slot(1, 1, len(played) + 1), players), outcome))
    games.record(session, run.id, played)


def test_nothing_is_reported_before_any_game(session):
    upload(session, "fox", "1")
    assert progress(session) == {}


def test_each_version_is_compared_with_the_last_that_played(session):
    fox = [upload(session, "fox", str(n)).version.player for n in range(6)]
    owl = upload(session, "owl", "owl").version.player
    play(session, [fox[0], owl], 20, winner=1)
    play(session, [fox[2], owl], 20, winner=0)
    play(session, [fox[3], owl], 20, winner=1)
    play(session, [fox[4], fox[4]], 2)

    found = progress(session)
    assert {key: (each.compared_with, each.verdict) for key, each in found.items()} == {
        fox[0].id: (None, None),
        fox[2].id: (1, "better"),
        fox[3].id: (3, "worse"),
        fox[4].id: (4, "too early to tell"),
        owl.id: (None, None),
    }
    ids = {(each.name, each.version): each.id for each in (*fox, owl)}
    assert {key: (each.elo, each.elo_low, each.elo_high) for key, each in found.items()} == {
        ids[row.bot, row.version]: (row.elo, row.elo_low, row.elo_high)
        for row in leaderboard(session, all_versions=True).rows
    }
