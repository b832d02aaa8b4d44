"""Equal turns in each seat, and deals that are played in every rotation."""

from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.driver import Arena, wait_for, write_bot, write_field
from tests.tournament.form import hold, wrong_sums
from tests.web.hosting import Server

GAME = """
from arena.game import Game, State


class Hand(State):
    def __init__(self, cards):
        self.cards = cards

    def choices(self):
        return [("show",)] * len(self.cards)

    def step(self, actions):
        self.over = True

    def view(self, seat):
        return {}

    def points(self):
        return self.cards


class HighCard(Game):
    name = "high-card"
    defaults = {"stacked": True}

    def seat_counts(self, rules):
        return range(2, 6)

    def start(self, seats, rules, chance):
        cards = chance.shuffled(range(50))[:seats]
        return Hand(sorted(cards, reverse=True) if rules["stacked"] else cards)
"""
"""Unless the deck is fair, seat 0 always wins."""
FAIR = ("--rule", "stacked=false")


@pytest.fixture
def high_card(monkeypatch):
    Path("game.py").write_text(GAME)
    monkeypatch.setenv("ARENA_GAME", "game.py")


def widest_gap(games):
    """Between one bot's turns in two seats."""
    turns = defaultdict(Counter)
    for game in games:
        for seat, each in enumerate(game["seats"]):
            turns[each["bot"], len(game["seats"])][seat] += 1
    counts = [[own[seat] for seat in range(size)] for (_, size), own in turns.items()]
    return max(max(own) - min(own) for own in counts)


def equals(bots):
    return {f"b{number}": 0 for number in range(bots)}


@pytest.mark.slow
@pytest.mark.parametrize("bots", [5, 6, 9])
@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize(
    "more", [{"rounds": 9}, {"rounds": 3, "games": 2}, {"exhaustive": True, "games": 3}]
)
def test_a_round_robin_gives_every_seat_equally_often(arena, bots, size, more):
    stage = {"schedule": "round-robin", "table_size": size} | more
    hold(arena, equals(bots), stage, edge=9, batches=1)
    hold(arena, equals(bots), edge=9)
    assert widest_gap(arena.json("games", "--limit", 10_000)) <= 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "stage",
    [
        {"rounds": 12},
        {"challenger": "b0", "rounds": 5},
        {"schedule": "race", "settle": 1, "margin": 0.2},
    ],
)
def test_other_schedules_come_near(arena, stage):
    hold(arena, equals(10), stage | {"table_size": 2}, edge=9)
    assert widest_gap(arena.json("games", "--limit", 10_000)) <= 2


def test_a_seat_that_always_wins_decides_nothing_and_is_reported(arena, high_card):
    words = ("tournament", *write_field(5), "--schedule", "round-robin", "--table-size", 2)
    said = arena(*words).out
    assert "0: 1.00 (2)  1: 0.00 (2)" in said and "1.000 from seat 0, 0.000 from seat 1" in said
    report = arena.json("standings")
    assert {row["score"] for row in report["rows"]} == {0.5}
    assert report["seats"] == arena.json("leaderboard")["seats"]
    assert report["seats"][0] == {"seat": 0, "games": 10, "score": 1, "points": None}


def test_a_tournament_of_an_earlier_release_keeps_its_seats_and_reports_them(arena, tmp_path):
    stage = {"schedule": "round-robin", "table_size": 2}
    hold(arena, equals(5), stage, edge=9, batches=0)
    arena.sql("UPDATE run SET seats_differ = NULL")
    assert hold(arena, equals(5), edge=9)["seats_differ"]
    assert not hold(alike := Arena(tmp_path / "alike"), equals(5), stage)["seats_differ"]
    assert arena.sql("SELECT * FROM round") == alike.sql("SELECT * FROM round")


@pytest.mark.slow
def test_a_rated_match_from_fixed_seats_is_warned_of(arena, high_card, monkeypatch, tmp_path):
    field = write_field(3)
    assert "Add --rotate" in arena("match", *field).err
    assert "--rotate" not in arena("match", *field, "--unrated").err
    ran = arena("match", *field, "--rotate", "--games", 6)
    assert "--rotate" not in ran.err
    assert ran.out.count("0: 1.00 (2)  1: 0.50 (2)  2: 0.00 (2)") == 3
    monkeypatch.delenv("ARENA_GAME")
    assert "--rotate" not in Arena(tmp_path / "sioux")("match", "random", "highest").err


@pytest.mark.slow
def test_a_rotating_match_keeps_each_forfeit_with_its_bot(arena, high_card):
    field = [*write_field(2), write_bot("quitter", "raise SystemExit")]
    lines = arena("match", *field, "--rotate", "--format", "csv").out.splitlines()
    at = lines[0].split(",").index("faults")
    assert {line.split(",")[1]: line.split(",")[at] for line in lines[1:]} == {
        "b00": "0",
        "b01": "0",
        "quitter": "3",
    }


@pytest.mark.slow
def test_the_ladder_evens_out_the_seats(arena, high_card):
    for bot in write_field(5):
        arena("submit", bot)
    server = Server(arena, "--ladder", "--table-size", 2, rules=())
    wait_for(lambda: arena.stored_games() > 200)
    server.stop()
    games = arena.json("games", "--limit", 10_000)
    assert widest_gap(game for game in games if game["round"] < games[0]["round"]) <= 3


@pytest.mark.slow
def test_same_deals_cancel_the_luck_of_the_cards(arena, high_card, tmp_path):
    words = ("tournament", *write_field(7), "--rounds", 6, "--games", 10, *FAIR)
    same = arena.json(*words, "--same-deals")
    plain = Arena(tmp_path / "plain").json(*words)
    assert {row["score"] for row in same["rows"]} == {0.5} != {r["score"] for r in plain["rows"]}
    assert same["stages"][0]["games"] == 12
    hands = defaultdict(set)
    for game in arena.export():
        deal = game["round"], game["table"], (game["game"] - 1) // len(game["seats"])
        hands[deal].add(tuple(seat["points"] for seat in game["seats"]))
    assert {len(each) for each in hands.values()} == {1}
    assert len(set().union(*hands.values())) == len(hands) == 6 * 2 * 3
    arena("rerun", 2, "--replace", "--reason", "Doubts")
    assert {row["score"] for row in arena.json("standings")["rows"]} == {0.5}
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_a_match_of_same_deals_plays_whole_rotations(arena, high_card):
    ran = arena("match", *write_field(2), "--same-deals", "--games", 99, *FAIR)
    assert "so the match has 100" in ran.err
    assert ran.out.count("0.47 to 0.53") == 2  # A hundred coins would give 0.40 to 0.60.
    assert arena.json("verify")["ok"]


def test_a_deal_is_one_observation_however_its_games_are_batched(arena, monkeypatch):
    monkeypatch.setattr("arena.store.scored._AT_A_TIME", 2)
    stage = {"schedule": "round-robin", "table_size": 3, "games": 90, "same_deals": True}
    report = hold(arena, equals(3), stage)
    assert [row["games"] for row in report["rows"]] == [90] * 3
    assert arena.sql("SELECT DISTINCT games FROM moments") == [(30,)]
    assert wrong_sums(arena) == []
