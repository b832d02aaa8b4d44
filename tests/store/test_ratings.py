"""The stored ratings are always those that the exported games give."""

import random
import zlib
from itertools import permutations

import pytest

from arena.records import Limits, Slot
from arena.referee.game import referee
from arena.rulesets import make_ruleset
from arena.run_settings import RunSettings
from arena.store import bots, games, runs
from arena.store.database import Database
from arena.submissions.submission import from_upload
from arena.tournament import director
from benchmarks.synthetic import RandomSeat, fill

SETTINGS = RunSettings("seed", make_ruleset(target=5), Limits())


class Contest:
    """Records games between seats that need no process."""

    def __init__(self, folder):
        self.database, self._played = Database(folder), 0
        with self.database.writing() as session:
            entries = [from_upload(f"{name}.py", name.encode()) for name in "abcdef"]
            self.players = {e.name: bots.add(session, e).version.player for e in entries}

    def start(self, settings=SETTINGS):
        with self.database.writing() as session:
            return runs.start(session, runs.new("match", settings))

    def play(self, run, names, game=None):
        """With the same `game`, each bot makes the same choices wherever it sits."""
        self._played += 1
        settings, game = runs.settings_of(self.database.plugin(), run), game or self._played
        spec = settings.spec(Slot(1, 1, self._played), [self.players[name] for name in names])
        seats = [
            RandomSeat(random.Random(f"{game}{n}{names[:i].count(n)}")) for i, n in enumerate(names)
        ]
        with self.database.writing() as session:
            games.record(
                session, run.id, [(spec, referee(seats, b"", settings.rules, settings.limits))]
            )


@pytest.fixture
def contest(arena):
    made = Contest(arena.results)
    yield made
    made.database.close()


def classic_elo(records):
    """The definition, written out apart from the product's."""
    elo = {}
    for record in records:
        seats, before = record["seats"], dict(elo)
        for one, other in permutations(seats, 2):
            mine, theirs = (before.get(seat["bot"], 1500) for seat in (one, other))
            if one["bot"] != other["bot"]:
                score = (one["place"] < other["place"]) + (one["place"] == other["place"]) / 2
                gain = 32 / (len(seats) - 1) * (score - 1 / (1 + 10 ** ((theirs - mine) / 400)))
                elo[one["bot"]] = elo.get(one["bot"], 1500) + gain
    return pytest.approx(elo, abs=1e-5)


def shown_elo(arena, *words):
    return {row["bot"]: row["elo"] for row in arena.json("leaderboard", *words)["rows"]}


def test_classic_elo_follows_the_export_when_runs_overlap(arena, contest):
    rng, started = random.Random(4), [contest.start() for _ in range(3)]
    for _ in range(60):
        contest.play(rng.choice(started), rng.choices("abcdef", k=rng.randint(2, 5)))
    expected = classic_elo(arena.export())
    assert arena.sql("SELECT count(*) FROM run WHERE stale") == [(2,)]
    for _ in range(2):
        assert shown_elo(arena, "--method", "classic") == expected
        assert arena.json("verify")["ok"]
        director.finish(contest.database, started[0])
    assert arena.sql("SELECT count(*) FROM run WHERE stale") == [(0,)]


def test_a_tournament_has_ratings_of_its_own(arena):
    fill(arena.results, games=40, bots=8)
    fill(arena.results, games=30, bots=8)
    second = ("--tournament", "tournament-2")
    assert shown_elo(arena, "--method", "classic", *second) == classic_elo(arena.export(*second))
    assert shown_elo(arena, "--method", "classic") == classic_elo(arena.export())
    rows = arena.json("leaderboard", *second)["rows"]
    assert sum(row["games"] for row in rows) == 4 * 30
    assert sum(row["wins"] for row in rows) == pytest.approx(30)
    assert sum(row["elo"] for row in rows) / 8 == pytest.approx(1500)
    assert sum(row["chance_first"] for row in rows) == pytest.approx(1, abs=0.01)


def test_one_game_replayed_in_any_seating_is_fitted_once(arena, contest):
    run = contest.start()
    contest.play(run, "ab", game="the same")
    once = shown_elo(arena)
    for names in ("ba", "ab", "ba"):
        contest.play(run, names, game="the same")
    assert shown_elo(arena) == once
    row = arena.json("leaderboard")["rows"][0]
    assert (row["games"], row["distinct_games"], row["provisional"]) == (4, 1, True)
    assert [row["games"] for row in arena.json("head-to-head", "a")] == [4]


def test_head_to_head_counts_the_exported_places(arena, contest):
    run = contest.start()
    for _ in range(20):
        contest.play(run, "cab")
    gaps = [r["seats"][1]["place"] - r["seats"][0]["place"] for r in arena.export()]
    record = [sum(gap > 0 for gap in gaps), gaps.count(0), sum(gap < 0 for gap in gaps)]
    found = {
        r["bot"]: [r["wins"], r["draws"], r["losses"]] for r in arena.json("head-to-head", "c", "a")
    }
    assert found == {"c": record, "a": record[::-1]}


def test_warnings_of_groups_apart_and_mixed_rules(arena, contest):
    contest.play(contest.start(), "ab")
    assert arena.json("leaderboard")["warnings"] == []
    contest.play(contest.start(SETTINGS._replace(rules=make_ruleset(target=7))), "cd")
    apart, mixed = arena.json("leaderboard")["warnings"]
    assert "2 groups that have never met (a, b; c, d)" in apart
    assert "2 different sets of rules" in mixed


def test_a_bot_is_not_rated_against_itself(arena, contest):
    contest.play(contest.start(), "aa")
    assert shown_elo(arena) == shown_elo(arena, "--method", "classic") == {"a": 1500}


def test_a_game_and_its_ratings_commit_together(arena, contest, monkeypatch):
    run = contest.start()
    monkeypatch.setattr("arena.store.history.add", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        contest.play(run, "ab")
    for table in ("game", "seat", "tally", "pair", "seen"):
        assert arena.sql(f"SELECT count(*) FROM {table}") == [(0,)]


@pytest.mark.slow
def test_a_game_takes_under_2_kb(arena):
    fill(arena.results, games=2000, bots=40)
    assert (arena.results / "arena.db").stat().st_size < 2000 * 2000


def _swap_a_card(arena):
    ((packed,),) = arena.sql("SELECT course FROM game WHERE id = 2")
    head, first, rest = zlib.decompress(packed).split(b"\n", 2)
    forged = b"\n".join([head, b"hunt hunter " + first.split(b" ", 2)[2], rest])
    arena.sql("UPDATE game SET course = ? WHERE id = 2", zlib.compress(forged))


@pytest.mark.parametrize(
    ("tamper", "expected"),
    [
        ("UPDATE seat SET place = 9 WHERE game_id = 3 AND seat = 0", "Game 3: its places"),
        ("UPDATE seat SET points = 99 WHERE game_id = 4 AND seat = 1", "Game 4: its points"),
        ("UPDATE game SET course = x'00' WHERE id = 5", "game 5 are damaged"),
        ("UPDATE seat SET version_id = version_id % 8 + 1 WHERE game_id = 6", "Game 6: its bots"),
        ("DELETE FROM game WHERE id = 7", "12 games were recorded, but 11"),
        ("DELETE FROM seat WHERE game_id = 7 AND seat = 3", "Game 7"),
        (
            "UPDATE history SET overall = overall + 1 WHERE version_id = 1",
            "bot-0@1: its stored cla",
        ),
        ("UPDATE pair SET lead = lead + 1 WHERE a = 2", "bot-1@1: its stored record"),
        ("UPDATE tally SET faults = 3 WHERE version_id = 3", "bot-2@1: its stored count"),
        ("UPDATE stage_total SET score = 1 WHERE version_id = 3", "bot-2@1: its stored score"),
        ("UPDATE meeting SET games = 9 WHERE a = 2", "bot-1@1: its stored record"),
        ("UPDATE moments SET first = 1 WHERE version_id = 3", "bot-2@1: its stored record"),
        ("UPDATE lineup SET totals = '[]'", "its stored record at a table"),
        ("UPDATE source SET zip = x'00'", "do not match their hash"),
        (_swap_a_card, "Game 2: move 0 is illegal"),
    ],
)
def test_verify_names_what_differs(arena, tamper, expected):
    fill(arena.results, games=12, bots=8)
    tamper(arena) if callable(tamper) else arena.sql(tamper)
    assert expected in arena("verify", status=1).out


def test_ratings_can_be_rebuilt_from_the_games(arena):
    fill(arena.results, games=12, bots=8)
    before = shown_elo(arena), shown_elo(arena, "--method", "classic")
    for table in ("tally", "pair", "seen", "history"):
        arena.sql(f"DELETE FROM {table}")
    arena("verify", status=1)
    arena("verify", "--rebuild")
    assert (shown_elo(arena), shown_elo(arena, "--method", "classic")) == before
