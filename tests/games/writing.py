"""Write games for the tests to play."""

from fractions import Fraction
from pathlib import Path

from tests.support import NERVE
from tests.web.hosting import FIRST_LEGAL

# Kuhn poker's chance of a bet at equilibrium, by card and by the moves so far. The rest are 0.
KUHN_BETS = {
    "2pb": 1,
    "1pb": Fraction(1, 3),
    "2p": 1,
    "2b": 1,
    "1b": Fraction(1, 3),
    "0p": Fraction(1, 3),
}


def write_game(text=NERVE, *edits, name="game.py"):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path(name).write_text(text, "utf-8")
    Path(name).with_name("rules.md").write_text("# The rules of nerve")
    return name


# Random play never reaches the top: only a seat that climbs 25 times in a row does.
CLIMB = """
import json, os, time
from arena.game import Game, Narrator, State

AT_IMPORT


class Climbing(State):
    def __init__(self, chance):
        self.turn, self.heights, self.wind = 0, [0, 0], chance.below(1000)

    def at(self, place):
        if place == "PLACE" and max(self.heights) >= 25:
            ACCIDENT

    @property
    def over(self):
        self.at("over")
        return self.turn == 27

    def choices(self):
        self.at("choices")
        return [["rest", "climb"]] * 2

    def accept(self, seat, action):
        self.at("accept")
        if action not in ("rest", "climb"):
            raise ValueError("rest or climb")
        return action

    def step(self, actions):
        self.turn += 1
        self.heights = [n + 1 if a == "climb" else 0 for n, a in zip(self.heights, actions)]
        self.at("step")

    def view(self, seat):
        self.at("view")
        return {"heights": self.heights, "wind": self.wind}

    def points(self):
        self.at("points")
        return self.heights


class Teller(Narrator):
    def board(self, view, names):
        Climbing.at(type("Seen", (), view), "board")
        return ""


class Climb(Game):
    name = "climb"
    narrator = Teller()
    open_actions = "PLACE" == "accept"

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        return Climbing(chance)
"""


def flawed_game(place="", accident="pass", *edits, at_import=""):
    """A game that runs `accident` in the method `place`, once a seat is at the top."""
    return write_game(
        CLIMB, ("PLACE", place), ("ACCIDENT", accident), ("AT_IMPORT", at_import), *edits
    )


def greedy_bot():
    """It always takes the last action."""
    Path("greedy.py").write_text(FIRST_LEGAL.format(log="").replace("[0]", "[-1]"))
    return "greedy.py"
