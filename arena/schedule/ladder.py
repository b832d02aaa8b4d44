"""The next tables of a ladder that never ends.

Seats are shared out first, by what each bot's games would teach, and only then grouped into
tables of close rivals. So nobody gains or loses games by being, or not being, somebody's rival.

The arithmetic keeps to + − × ÷, which every machine rounds alike.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from arena.schedule.lot import Lot
from arena.schedule.tables import Table, check_size
from arena.schedule.teams import squads_of

# A settled bot has a weight of 1, and these are the most that is added to it.
_NEW_BOOST = 5
_DOUBT_BOOST = 0.5

_NEW_GAMES = 100  # The boost of a new version fades over this many games.
_CLOSE = 100  # Elo within which two bots are close rivals.
_WIDEST_ERROR = 400
_ROTA = 4  # One seat in so many goes round the field in turn.
_ROAMING = 0.1  # The share of seats taken anywhere in the field, to tie its ends together.


class Contender(NamedTuple):
    """What the ladder needs to know of a bot."""

    elo: float
    error: float
    """One standard error, in Elo."""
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
    check_size(table_size)
    if len(field) < 2:
        return []
    table_size = min(table_size, len(field))
    lot = Lot(seed)
    sides = _sides(field, table_size, lot)
    queue = _share_seats(field, sides, table_size, count, lot)
    queue.sort(key=lambda bot: _form(field[bot], field, lot))
    return lot.shuffled(tuple(lot.shuffled(table)) for table in _group(queue, sides, count))


def _sides(field: Sequence[Contender], table_size: int, lot: Lot) -> list[int]:
    """By bot, its side. A side has at most one seat at a table.

    A side is a team, or a bot without one. If they are too few for a table, the largest are split.
    """
    members = squads_of([contender.team for contender in field])
    parts = [1] * len(members)
    for _ in range(table_size - len(members)):
        parts[max(range(len(members)), key=lambda team: len(members[team]) / parts[team])] += 1

    sides = [0] * len(field)
    for team, split in zip(members, parts, strict=True):
        for index, bot in enumerate(lot.shuffled(team) if split > 1 else team):
            sides[bot] = team[index % split]
    return sides


def _weights(field: Sequence[Contender]) -> list[float]:
    """By bot, its claim to seats. It is bounded, so nobody starves and nobody takes over."""
    errors = [min(contender.error, _WIDEST_ERROR) for contender in field]
    usual = max(median(errors), 1)
    ranking = sorted(range(len(field)), key=lambda bot: field[bot].elo)
    elos = [-float("inf"), *(field[bot].elo for bot in ranking), float("inf")]
    weights = [1.0] * len(field)
    for bot, below, above in zip(ranking, elos, elos[2:], strict=False):
        contender = field[bot]
        newness = max(1 - contender.games / _NEW_GAMES, 0)
        doubt = min(max(errors[bot] / usual - 1, 0), 1)
        # More games do little for the error of a bot that has no close rival.
        gap = min(contender.elo - below, above - contender.elo) / _CLOSE
        weights[bot] += _NEW_BOOST * newness + _DOUBT_BOOST * doubt / (1 + gap * gap)
    return weights


def _share_seats(
    field: Sequence[Contender], sides: list[int], table_size: int, count: int, lot: Lot
) -> list[int]:
    """A bot for each seat, in proportion to the weights, and no side more than `count` times.

    Each bot falls due at even intervals from a random start. Evening out the totals instead
    would let a newcomer hold the ladder until it had as many games as the rest.
    """
    weights = _weights(field)
    rota = _rota(field, count * table_size)
    # Bots that this ladder has not yet seated go first, then the rota, but each only for one seat.
    due = [
        (field[bot].recent > 0, bot not in rota, lot.fraction() / weight, bot)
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


def _form(contender: Contender, field: Sequence[Contender], lot: Lot) -> float:
    """The rating at which a bot takes one seat: its own, blurred so that its rivals vary."""
    if lot.fraction() < _ROAMING:
        return lot.pick(field).elo
    blur = _CLOSE + min(contender.error, _WIDEST_ERROR)
    return contender.elo + blur * (lot.fraction() - lot.fraction())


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
