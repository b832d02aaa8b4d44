"""The next tables of a ladder that never ends.

Seats are shared out first, with more for new versions, and then dealt into tables at random.
Seating close rivals together would measure who spoils whom, and not who is strong.

The arithmetic keeps to + − × ÷, which every machine rounds alike.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.schedule.draws import Draws
from arena.schedule.tables import Table
from arena.schedule.teams import squads_of

_NEW_BOOST = 5  # A settled bot has a weight of 1, and a new version this much more.
_NEW_GAMES = 100  # The boost fades over this many games.
_ROTA = 4  # One seat in so many goes round the field in turn.


class Contender(NamedTuple):
    """What the ladder needs to know of a bot."""

    games: int
    """All its games."""
    recent: int
    """Its games since this ladder started."""
    team: int | None


def ladder_tables(
    field: Sequence[Contender], table_size: int, count: int, seed: int
) -> list[Table]:
    """The next `count` tables, of indices into `field`. Give each call a new seed.

    A field too small for the table plays at a smaller one, and a lone bot not at all.
    """
    if len(field) < 2:
        return []
    table_size = min(table_size, len(field))
    draws = Draws(seed)
    sides = _sides(field, table_size, draws)
    queue = draws.shuffled(_share_seats(field, sides, table_size, count, draws))
    return draws.shuffled(tuple(draws.shuffled(table)) for table in _group(queue, sides, count))


def _sides(field: Sequence[Contender], table_size: int, draws: Draws) -> list[int]:
    """By bot, its side. A side has at most one seat at a table.

    A side is a team, or a bot without one. If they are too few for a table, the largest are split.
    """
    members = squads_of([contender.team for contender in field])
    parts = [1] * len(members)
    for _ in range(table_size - len(members)):
        parts[max(range(len(members)), key=lambda team: len(members[team]) / parts[team])] += 1

    sides = [0] * len(field)
    for team, split in zip(members, parts, strict=True):
        for index, bot in enumerate(draws.shuffled(team) if split > 1 else team):
            sides[bot] = team[index % split]
    return sides


def _share_seats(
    field: Sequence[Contender], sides: list[int], table_size: int, count: int, draws: Draws
) -> list[int]:
    """A bot for each seat, with more for new versions, and no side more than `count` times.

    Each bot falls due at even intervals from a random start. Evening out the totals instead
    would let a newcomer hold the ladder until it had as many games as the rest.
    """
    weights = [1 + _NEW_BOOST * max(1 - each.games / _NEW_GAMES, 0) for each in field]
    rota = _rota(field, count * table_size)
    # Bots that this ladder has not yet seated go first, then the rota, but each only for one seat.
    due = [
        (field[bot].recent > 0, bot not in rota, draws.fraction() / weight, bot)
        for bot, weight in enumerate(weights)
    ]
    heapq.heapify(due)
    taken: Counter[int] = Counter()
    seats: list[int] = []
    while len(seats) < count * table_size:
        *_, time, bot = heapq.heappop(due)
        if taken[sides[bot]] < count:
            taken[sides[bot]] += 1
            seats.append(bot)
            heapq.heappush(due, (True, True, time + 1 / weights[bot], bot))
    return seats


def _rota(field: Sequence[Contender], seats: int) -> set[int]:
    """The bots whose turn it is. By lot alone, an unlucky bot could wait for any length of time."""
    clock = sum(contender.recent for contender in field)
    return {turn % len(field) for turn in range(clock // _ROTA, (clock + seats) // _ROTA)}


def _group(queue: list[int], sides: list[int], count: int) -> list[list[int]]:
    """Empty the queue into `count` tables from its front, with no side twice at a table."""
    seats_left = Counter(sides[bot] for bot in queue)
    tables = []
    for tables_left in range(count, 0, -1):
        # A side with a seat for each remaining table cannot wait.
        urgent = {side for side, seats in seats_left.items() if seats == tables_left}
        table_size = len(queue) // tables_left
        table: dict[int, int] = {}
        for bot in queue:
            side = sides[bot]
            if side not in table and (side in urgent or len(table) + len(urgent) < table_size):
                table[side] = bot
                urgent.discard(side)
                if len(table) == table_size:
                    break
        for side, bot in table.items():
            seats_left[side] -= 1
            queue.remove(bot)
        tables.append(list(table.values()))
    return tables
