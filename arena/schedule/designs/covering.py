"""Few tables at which every pair meets, and all bots play equally often give or take one."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import comb

from arena.schedule.designs.bases import BaseSearch, greedy_bases
from arena.schedule.designs.wheels import Wheels
from arena.schedule.draws import Draws
from arena.schedule.tables import Table

_SPARE_PLACES = 3  # A design for a slightly larger field may be the best there is.
_MOST_BASES = 32
_STEPS = 400  # For each attempt.
_PATIENCE = 250  # Base tables in all failed attempts, since a step costs more with each.
_LARGE = 100  # Beyond so many bots, patience shrinks: steps cost more, and gain less.


def schonheim(bots: int, table_size: int) -> int:
    """Schönheim's bound: no schedule covers all pairs with fewer tables."""
    tables_each = -(-(bots - 1) // (table_size - 1))
    return -(-bots * tables_each // table_size)


@lru_cache(maxsize=8)
def covering(bots: int, table_size: int) -> tuple[Table, ...]:
    """The smallest balanced design that a bounded search finds. Needs `bots >= table_size`."""
    if table_size in (2, bots):
        return tuple(combinations(range(bots), table_size))
    best = Wheels(1, bots).develop(greedy_bases(bots, table_size))
    draws = Draws(0)
    patience = _PATIENCE * _LARGE**3 // max(bots, _LARGE) ** 3
    # The fewer its base tables, the sooner a design is found.
    plans = sorted(_plans(bots, table_size), key=lambda plan: (plan[1], plan[0].tables(plan[1])))
    for wheels, count in plans:
        if wheels.tables(count) >= len(best):
            continue
        search = BaseSearch(wheels, table_size, count, draws)
        if search.run(_STEPS):
            tables = _without_spares(wheels.develop(search.bases), bots)
            if tables is not None:
                best = tables
                continue
        patience -= count
        if patience <= 0:
            break
    return tuple(best)


def _plans(bots: int, table_size: int) -> Iterator[tuple[Wheels, int]]:
    """Wheels for this field, each with every number of base tables that might do."""
    for places in range(bots, bots + _SPARE_PLACES + 1):
        bound = schonheim(places, table_size)
        for wheels in _arrangements(places, table_size):
            counts = [n for n in range(1, _MOST_BASES + 1) if wheels.tables(n) >= bound]
            if counts:
                kinds = len(wheels.pairs())
                yield from ((wheels, n) for n in counts if n * comb(table_size, 2) >= kinds)


def _arrangements(places: int, table_size: int) -> Iterator[Wheels]:
    for size in range(1, places + 1):
        if places % size == 0:
            yield Wheels(places // size, size)
            if size % table_size == 0:
                yield Wheels(places // size, size, spokes=table_size)
        if (places - 1) % size == 0 and size % (table_size - 1) == 0:
            yield Wheels((places - 1) // size, size, spokes=table_size - 1, hub=True)


def _without_spares(design: list[Table], bots: int) -> list[Table] | None:
    """Give the seats of places beyond the field to the idlest bots. None if that ends uneven."""
    played = Counter(place for table in design for place in table if place < bots)
    tables = []
    for table in design:
        seated = [place for place in table if place < bots]
        while len(seated) < len(table):
            idlest = min((bot for bot in range(bots) if bot not in seated), key=played.__getitem__)
            played[idlest] += 1
            seated.append(idlest)
        tables.append(tuple(seated))
    return tables if max(played.values()) - min(played.values()) <= 1 else None
