import json
from pathlib import Path

import pytest

from arena.games.sioux import Sioux
from arena.records import Player
from arena.reports.narration import seat_names
from arena.sioux import Position, Rules

NAMES = ["ash", "birch", "cedar", "doug", "elm"]
sentence = Sioux.narrator.sentence


def told(*moves, **rules):
    position = Position(len(moves[0]), Rules(**rules))
    return [sentence(event, NAMES[: position.players]) for m in moves for event in position.step(m)]


def test_a_plain_hunt():
    assert told(["12", "5", "raven"]) == [
        "ash plays 12, birch plays 5, cedar plays the raven.",
        "ash wins the hunt, 12 against 5, and takes 7 prey (bison 5 + hare 2). That makes 7.",
    ]


def test_a_duel():
    assert told(["9", "9", "2"], ["challenge", "accept", None], ["raven", "3", None])[1:] == [
        "ash and birch tie at 9, so they are to swap their prey.",
        "ash challenges the swap and birch accepts the swap.",
        "In the duel ash lays the raven and birch lays 3. A lone raven stops the swap.",
    ]


def test_a_short_supply_is_explained():
    assert "cannot pay the full 7" in told(["12", "5"], prey_supply=(1, 0, 0, 0, 0))[1]


def test_every_event_of_the_reference_games_has_a_sentence():
    kinds = set()
    for line in (Path(__file__).parents[1] / "sioux/games.jsonl").read_text().splitlines():
        game = json.loads(line)
        position = Position(game["players"], Rules.from_json(game["rules"]))
        for move in game["moves"]:
            for event in position.step(move["actions"]):
                text = sentence(event, NAMES[: game["players"]])
                assert text.endswith(".")
                assert "None" not in text
                kinds.add(event["type"])
    assert len(kinds) == 10


@pytest.mark.parametrize(
    ("seated", "expected"),
    [
        ([("a", 1), ("b", 2)], ["a", "b"]),
        ([("a", 1), ("a", 2)], ["a@1", "a@2"]),
        ([("a", 1), ("b", 1), ("a", 1)], ["a (seat 0)", "b", "a (seat 2)"]),
    ],
)
def test_seats_get_the_shortest_telling_names(seated, expected):
    assert seat_names([Player(0, name, version, "") for name, version in seated]) == expected
