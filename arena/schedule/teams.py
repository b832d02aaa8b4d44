"""Teams, whose bots could spoil or help each other at one table."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb


def squads_of(teams: Sequence[int | None]) -> list[list[int]]:
    """The bots of each team, given the team of each bot. A bot without one is its own squad."""
    members = defaultdict(list)
    for bot, team in enumerate(teams):
        members[team].append(bot)
    loners = [[bot] for bot in members.pop(None, [])]
    return [*members.values(), *loners]


def deal(squads: list[list[int]], tables: int) -> list[list[int]]:
    """Deal squad after squad round the tables, which spreads each as thinly as it can be."""
    bots = [bot for squad in squads for bot in squad]
    return [bots[table::tables] for table in range(tables)]


def teammates_together(tables: list[list[int]], squads: list[list[int]]) -> int:
    """The number of pairs of teammates that share a table."""
    table_of = {bot: index for index, table in enumerate(tables) for bot in table}
    spreads = (Counter(table_of[bot] for bot in squad) for squad in squads)
    return sum(comb(count, 2) for spread in spreads for count in spread.values())
