"""The iterated prisoner's dilemma, which is ranked by points, and eight strategies without luck."""

from collections.abc import Sequence
from types import MappingProxyType

from arena.game import Chance, Game, Json, State

PAYOFFS = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
"""By one's own move, and then the rival's: to cooperate or to defect."""

STRATEGIES = {
    "tit-for-tat": lambda mine, theirs: theirs[-1:] or "C",
    "defector": lambda mine, theirs: "D",
    "cooperator": lambda mine, theirs: "C",
    "grudger": lambda mine, theirs: "D" if "D" in theirs else "C",
    "two-tats": lambda mine, theirs: "D" if theirs[-2:] == "DD" else "C",
    "pavlov": lambda mine, theirs: "C" if mine[-1:] == theirs[-1:] else "D",
    "suspicious": lambda mine, theirs: theirs[-1:] or "D",
    "alternator": lambda mine, theirs: "CD"[len(mine) % 2],
}


class DilemmaState(State):
    def __init__(self, turns: int) -> None:
        self._turns, self._moves = turns, ["", ""]

    def choices(self) -> list[list[str]]:
        return [["C", "D"]] * 2

    def step(self, actions: Sequence[str | None]) -> None:
        self._moves = [past + move for past, move in zip(self._moves, actions, strict=True)]
        self.over = len(self._moves[0]) == self._turns

    def view(self, seat: int | None) -> Json:
        return {"mine": self._moves[seat or 0], "theirs": self._moves[1 - (seat or 0)]}

    def points(self) -> list[int]:
        views = (self.view(seat).values() for seat in range(2))
        return [sum(PAYOFFS[a + b] for a, b in zip(*view, strict=True)) for view in views]


class Dilemma(Game):
    name = "dilemma"
    defaults = MappingProxyType({"turns": 50})
    ranked_by = "points"
    seats_alike = True

    def seat_counts(self, rules: Json) -> range:
        return range(2, 3)

    def start(self, seats: int, rules: Json, chance: Chance) -> DilemmaState:
        return DilemmaState(rules["turns"])
