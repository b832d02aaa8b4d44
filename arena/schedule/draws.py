"""Seeded chance that every version of Python draws alike."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Draws:
    """Draws built on `Random.random`, the only method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        # As text, because Random drops an integer's sign.
        self.fraction = Random(str(seed)).random

    def below(self, limit: int) -> int:
        """An integer from 0 up to, but not including, `limit`."""
        return int(self.fraction() * limit)

    def pick(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items in a random order."""
        return sorted(items, key=lambda _: self.fraction())
