"""What a schedule draws up."""

from collections.abc import Sequence
from typing import NamedTuple

Table = tuple[int, ...]
"""The bots at one table, by seat."""


class Pairing(NamedTuple):
    """The tables of one round, and the bots that sit it out."""

    tables: list[Table]
    byes: list[int]


def rotated(bots: Sequence[int], game: int) -> list[int]:
    """By seat, if they move on by one after each game. Games count from 1."""
    return [bots[(seat + game - 1) % len(bots)] for seat in range(len(bots))]
