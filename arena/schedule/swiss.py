"""Swiss rounds: bots with like scores meet, and nobody meets twice if that can be helped."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from arena.schedule.lot import Lot
from arena.schedule.seating import reseat
from arena.schedule.tables import TABLE_SIZES, Table, check_size
from arena.schedule.teams import deal, squads_of, teammates_together

_SCORE_LEVELS = 10_000  # Scores become integers, so that no rounding error decides a pairing.


class Round(NamedTuple):
    """The tables of one round, the leaders' first, and the bots that sit it out."""

    tables: list[Table]
    byes: list[int]


def swiss_sizes(bots: int, table_size: int) -> list[int]:
    """The sizes of a round's tables. The bots left over have a bye.

    As few tables as possible are a seat smaller or larger, within 3 to 5, to avoid a bye. A field
    too small for one table plays at a smaller one.
    """
    check_size(table_size)
    if bots < table_size:
        return [bots] if bots >= 2 else []
    if table_size == 2:
        return [2] * (bots // 2)
    full, left = divmod(bots, table_size)
    options = []
    if table_size > 3 and (short := table_size - left) <= full + 1:
        options.append([table_size] * (full + 1 - short) + [table_size - 1] * short)
    if left == 0 or (table_size + 1 in TABLE_SIZES and left <= full):
        options.append([table_size] * (full - left) + [table_size + 1] * left)
    if not options:
        return swiss_sizes(bots - 1, table_size)
    return min(options, key=lambda sizes: len(sizes) - sizes.count(table_size))


def swiss_round(
    scores: Sequence[float],
    earlier: Sequence[Round],
    table_size: int,
    teams: Sequence[int | None],
    seed: int,
    out: Collection[int] = (),
) -> Round:
    """Pair the next round. `scores` and `teams` are by bot; bots in `out` get no seat and no bye.

    In order of importance: teammates sit apart, few pairs meet again, like scores meet.
    """
    if len(teams) != len(scores):
        raise ValueError(f"{len(scores)} bots have scores, but {len(teams)} have teams")
    lot = Lot(seed)
    field = lot.shuffled(bot for bot in range(len(scores)) if bot not in out)
    field.sort(key=lambda bot: -scores[bot])
    sizes = swiss_sizes(len(field), table_size)

    rested = Counter(bot for past in earlier for bot in past.byes)
    byes = sorted(field, key=lambda bot: (rested[bot], scores[bot]))[: len(field) - sum(sizes)]
    ranked = [bot for bot in field if bot not in byes]
    if not ranked:
        return Round([], byes)

    levels = _levels([scores[bot] for bot in ranked])
    squads = squads_of([teams[bot] for bot in ranked])
    clashes = _clashes(ranked, earlier, squads)
    ranks = iter(range(len(ranked)))
    seating = reseat([list(islice(ranks, size)) for size in sizes], levels, clashes, lot)
    # A few huge teams can exhaust the search. It then starts again from teams already apart.
    dealt = deal(squads, len(sizes))
    if teammates_together(seating, squads) > teammates_together(dealt, squads):
        seating = reseat(dealt, levels, clashes, lot)

    seating.sort(key=lambda table: sorted(-levels[rank] for rank in table))
    return Round([tuple(ranked[rank] for rank in lot.shuffled(table)) for table in seating], byes)


def _levels(scores: list[float]) -> list[int]:
    lowest = min(scores)
    span = max(scores) - lowest or 1
    return [round((score - lowest) / span * _SCORE_LEVELS) for score in scores]


def _clashes(
    ranked: list[int], earlier: Sequence[Round], squads: list[list[int]]
) -> list[dict[int, int]]:
    """By rank, the cost of sharing a table with each rank that is better avoided."""
    rank_of = {bot: rank for rank, bot in enumerate(ranked)}
    clashes: list[dict[int, int]] = [{} for _ in ranked]
    meetings = 0
    for past in earlier:
        for table in past.tables:
            for one, other in permutations((rank_of[bot] for bot in table if bot in rank_of), 2):
                clashes[one][other] = clashes[one].get(other, 0) + 1
                meetings += 1
    for squad in squads:
        for one, other in permutations(squad, 2):
            # One pair of teammates outweighs all the repeats there could be.
            clashes[one][other] = clashes[one].get(other, 0) + meetings + 1
    return clashes
