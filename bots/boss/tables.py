"""The tables that the rivals may lay, with those that make the same hunt merged into one.

Three full hands can be laid in 2,744 ways, but a hunt turns only on who is highest and by how
much. That leaves about 300 tables, and a few dozen results for the engine to play out.
"""

from collections.abc import Mapping

from habits import RANK, Chances

Top = tuple[float, float, tuple[int, ...], tuple[int, ...]]
"""The highest rank, the second highest, the seats with the highest, and the ravens that count."""

NOTHING: Top = (0, 0, (), ())
HUNTER = RANK["hunter"]


class Table:
    """One way to lay some seats' cards, which stands for all with the same top."""

    __slots__ = ("cards", "later", "now")

    def __init__(self, cards: tuple[str, ...], now: float, later: float) -> None:
        self.cards = cards
        self.now = now
        """The chance in this hunt."""
        self.later = later
        """The chance in some later hunt, when any card in hand may come."""


def likely_tables(forecasts: Mapping[int, Chances], hunter_about: bool) -> dict[Top, Table]:
    """Every top that the seats in `forecasts` can make. A table's cards are in their order."""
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
        tables = grown
    return tables


def lay(top: Top, seat: int, card: str, hunter_about: bool) -> Top:
    """The top after one more card."""
    high, second, leaders, ravens = top
    rank = RANK[card]
    if rank == 1 and hunter_about:
        ravens += (seat,)
    if rank > high:
        return rank, 0 if rank == HUNTER else high, (seat,), ravens
    if rank == high:
        return high, high, (*leaders, seat), ravens
    return high, rank if second < rank and high != HUNTER else second, leaders, ravens


def result(top: Top) -> object:
    """What is equal for two full tables that end alike."""
    high, second, leaders, ravens = top
    if high == HUNTER:
        return ravens or leaders
    return high - second, leaders
