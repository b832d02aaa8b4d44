"""Symmetric designs, in which a few base tables stand for all the others.

Bots stand on wheels of equal size. Turning every wheel by one place carries a table to another
table, and a pair to another pair of the same *kind*. So base tables that hold one pair of each
kind cover all pairs once they are turned all the way round.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from arena.schedule.tables import Table


@dataclass(frozen=True)
class Wheels:
    """`count` wheels of `size` places. Place `p` is on wheel `p // size`."""

    count: int
    size: int
    spokes: int = 0
    """If not 0, each set of this many evenly spaced places on a wheel is a table too.

    Such a table soon turns into itself, so it costs only a part of a full turn.
    """
    hub: bool = False
    """Whether one more place, the last, stands still and joins every table of spokes."""

    @property
    def rim(self) -> int:
        """The number of places that turn."""
        return self.count * self.size

    def tables(self, bases: int) -> int:
        """The number of tables in a design with so many base tables."""
        return bases * self.size + (self.rim // self.spokes if self.spokes else 0)

    def turn(self, place: int, by: int) -> int:
        """Where a place comes to rest."""
        return place - place % self.size + (place + by) % self.size

    def pairs(self) -> list[tuple[int, int]]:
        """One pair of each kind that the spokes leave to the base tables."""
        pairs = []
        for one, other in combinations_with_replacement(range(0, self.rim, self.size), 2):
            if one == other:
                gaps = [gap for gap in range(1, self.size // 2 + 1) if not self._on_spokes(gap)]
            else:
                gaps = list(range(self.size))
            pairs += [(one, other + gap) for gap in gaps]
        return pairs

    def develop(self, bases: Iterable[Sequence[int]]) -> list[Table]:
        """The whole design: every turn of every base table, and the tables of spokes."""
        tables = [
            tuple(self.turn(place, by) for place in base)
            for base in bases
            for by in range(self.size)
        ]
        if self.spokes:
            stride = self.size // self.spokes
            hub = [self.rim] if self.hub else []
            tables += [
                (*range(start + by, start + self.size, stride), *hub)
                for start in range(0, self.rim, self.size)
                for by in range(stride)
            ]
        return tables

    def _on_spokes(self, gap: int) -> bool:
        return self.spokes > 0 and gap * self.spokes % self.size == 0
