"""The schedules that are known before play: round robin, every combination, and gauntlet."""

from itertools import combinations

from arena.schedule.covering import covering
from arena.schedule.lot import Lot
from arena.schedule.tables import Table, check_field


def round_robin(bots: int, table_size: int, seed: int) -> list[Table]:
    """One cycle in which every pair meets, and bots' table counts differ by at most one.

    The seed deals the bots into one fixed design, so another seed gives new groupings.
    """
    check_field(bots, table_size)
    lot = Lot(seed)
    dealt = lot.shuffled(range(bots))
    return [
        tuple(dealt[place] for place in lot.shuffled(table))
        for table in lot.shuffled(covering(bots, table_size))
    ]


def round_robin_size(bots: int, table_size: int) -> int:
    """The number of tables in a round-robin cycle, whatever its seed."""
    check_field(bots, table_size)
    return len(covering(bots, table_size))


def exhaustive(bots: int, table_size: int) -> list[Table]:
    """Every combination of bots once. Ask `math.comb` first: there may be billions."""
    check_field(bots, table_size)
    return list(combinations(range(bots), table_size))


def gauntlet(bots: int, challenger: int, table_size: int, seed: int) -> list[Table]:
    """The fewest full tables at which the challenger meets every other bot."""
    check_field(bots, table_size)
    if challenger not in range(bots):
        raise ValueError(f"challenger {challenger} is not in a field of {bots}")
    lot = Lot(seed)
    rivals = lot.shuffled(bot for bot in range(bots) if bot != challenger)
    seats = table_size - 1
    # The first rivals play again if the last table needs filling.
    queue = rivals + rivals[: -len(rivals) % seats]
    return [
        tuple(lot.shuffled([challenger, *queue[start : start + seats]]))
        for start in range(0, len(queue), seats)
    ]
