"""A few tables that stand for all that the rivals may lay.

Three full hands can be laid in 2,744 ways, but a hunt turns only on who is highest and by how
much. Merging the tables that agree on that leaves about 300, and a fair sample thins those.
"""

from collections.abc import Mapping
from random import Random

from habits import RANK, Chances

Top = tuple[float, tuple[int, ...], tuple[int, ...], float]
"""The highest rank, the seats that have it, the seats with a raven, and the second highest rank."""

NOTHING: Top = (0, (), (), 0)
RAVEN, SHAMAN, HUNTER = RANK["raven"], RANK["shaman"], RANK["hunter"]


class Table:
    """One way to lay the rivals' cards, and the chance of all the ways that it stands for."""

    __slots__ = ("cards", "later", "now")

    def __init__(self, cards: tuple[str, ...], now: float, later: float) -> None:
        self.cards = cards
        self.now = now
        """The chance in this hunt."""
        self.later = later
        """The chance in some later hunt, when any card in hand may come."""


def likely_tables(
    forecasts: Mapping[int, Chances], hunter_about: bool, width: int, rng: Random
) -> dict[Top, Table]:
    """At most `width` tables, whose cards are in the order of the seats in `forecasts`."""
    tables = {NOTHING: Table((), 1, 1)}
    for seat, chances in forecasts.items():
        grown: dict[Top, Table] = {}
        for top, table in tables.items():
            later = table.later / len(chances)
            for card, chance in chances.items():
                key = lay(top, seat, card, hunter_about)
                if known := grown.get(key):
                    known.now += table.now * chance
                    known.later += later
                else:
                    grown[key] = Table((*table.cards, card), table.now * chance, later)
        tables = grown if len(grown) <= width else _thin(grown, width, rng)
    return tables


def lay(top: Top, seat: int, card: str, hunter_about: bool) -> Top:
    """The top after one more card. Ravens matter only while somebody holds the hunter."""
    high, leaders, ravens, second = top
    rank = RANK[card]
    if hunter_about and card == "raven":
        ravens += (seat,)
    if rank > high:
        return rank, (seat,), ravens, 0 if rank == HUNTER else high
    if rank == high:
        return high, (*leaders, seat), ravens, high
    return high, leaders, ravens, rank if second < rank and high != HUNTER else second


def result(top: Top) -> object:
    """A key that is equal for two whole tables if their hunts end alike."""
    high, leaders, ravens, second = top
    if high == HUNTER:
        return ravens or leaders
    if high == second and high in (RAVEN, SHAMAN):
        # Unlike in other ties, these ravens cannot stop the swap, and these shamans sink to 6.
        return top
    return high - second, leaders


def _thin(tables: Mapping[Top, Table], width: int, rng: Random) -> dict[Top, Table]:
    """Systematic sampling: each table kept takes over the chance of its like that are dropped."""
    stride = sum(table.now + table.later for table in tables.values()) / width
    reached = rng.random()
    kept = {}
    for top in sorted(tables):
        table = tables[top]
        share = (table.now + table.later) / stride
        draws, reached = divmod(reached + share, 1)
        if draws:
            kept[top] = Table(table.cards, table.now * draws / share, table.later * draws / share)
    return kept
