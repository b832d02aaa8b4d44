"""What a schedule draws up."""

from typing import NamedTuple

Table = tuple[int, ...]
"""The bots at one table, by seat."""


class Pairing(NamedTuple):
    """The tables of one round, and the bots that sit it out."""

    tables: list[Table]
    byes: list[int]
