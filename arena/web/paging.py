"""Spread a long list over numbered pages."""

from collections.abc import Sequence
from math import ceil
from typing import Generic, NamedTuple, TypeVar

from arena.web import links
from arena.web.contest import Missing

T = TypeVar("T")

ROWS = 200
_NEIGHBOURS = 10


class Paging(NamedTuple, Generic[T]):
    """One page of a list."""

    rows: Sequence[T]
    number: int
    last: int
    total: int
    """The rows of all pages."""
    first_path: str

    @property
    def path(self) -> str:
        return links.page(self.first_path, self.number)


def paging(rows: Sequence[T], number: int, first_path: str, size: int | None = None) -> Paging[T]:
    size = size or ROWS
    last = ceil(len(rows) / size) or 1
    if number > last:
        raise Missing(f"This list has no page {number}. Its last is page {last}.")
    return Paging(rows[(number - 1) * size : number * size], number, last, len(rows), first_path)


def around(current: int, last: int) -> list[int | None]:
    """The numbers to link to: the first, the last, and those near `current`. None is a gap."""
    near = range(max(1, current - _NEIGHBOURS), min(last, current + _NEIGHBOURS) + 1)
    shown: list[int | None] = []
    for number in sorted({1, *near, last}):
        shown += [None, number] if shown and shown[-1] != number - 1 else [number]
    return shown
