"""`arena plugin check`."""

import pytest

from tests.games.writing import NERVE, write_game


@pytest.mark.parametrize(
    ("old", "new", "name", "expected"),
    [
        ("self.deal == self.deals", "False", "endless", "not over after"),
        ("self.chance.shuffled(DECK)", "__import__('random').sample(DECK, 10)", "replay", "no rep"),
        ('"staying": self.staying', '"staying": set(self.staying)', "JSON", "view of seat 0"),
        ("seat == self.to_speak[0]", "seat == self.to_speak[0] != 2", "actions", "no seat has"),
        ('("fold", "stay")', "(0, 1)", "actions", "is offered (0, 1)"),
        ('name = "nerve"', 'name = "nerve"; hidden = False', "hidden", "different things"),
        ("sum(stakes)\n", "1 / 0\n", "exception", "ZeroDivisionError: division by zero ("),
        ("return self.chips\n", "return self.chips[1:]\n", "exception", "a number a seat"),
        ("range(2, 9)", "range(1, 9)", "exception", "seat_counts must be"),
    ],
)
def test_the_check_names_what_a_game_breaks(arena, monkeypatch, old, new, name, expected):
    monkeypatch.setattr("arena.authoring.plugin_check.MOST_MOVES", 2000)
    (finding,) = arena.json("plugin", "check", write_game(NERVE, (old, new)), status=1)["findings"]
    assert (finding["name"], finding["status"]) == (name, "failed")
    assert expected in finding["detail"]


def test_the_check_ends_a_move_that_never_does(arena, monkeypatch):
    monkeypatch.setattr("arena.authoring.plugin_check._LONGEST_CALL", 0.2)
    spin = "for _ in range(10**9): pass\n        seat = self.to_speak.pop"
    game = write_game(NERVE, ("seat = self.to_speak.pop", spin))
    assert "endless" in arena("plugin", "check", game, status=1).out


def test_sioux_passes_the_check(arena):
    assert arena.json("plugin", "check", "sioux", "--games", 8)["ok"]
