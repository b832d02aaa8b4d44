"""Sioux's own fields of a game's record, for the description of the API."""

from arena.messages import Message


class Rules(Message):
    """The options of the game."""

    target: int
    max_hunts: int
    victory_points: list[list[int]] | None
    raven_wins_prey: bool
    prey_supply: list[int] | None


class Winter(Message):
    """One winter in the record of a game."""

    hunts: int
    totals: list[int]
    points: list[int]
