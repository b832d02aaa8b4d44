"""Split a ranking into tables with the fewest clashes and, after that, the closest levels."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import lcm

from arena.schedule.lot import Lot

# Effort counts the swaps weighed and the clashes updated, and so stands in for time.
_EFFORT = 600_000
_EFFORT_EACH = 3_000  # A small field needs less than the whole.
_STARTS = 8
_NEAR = 24  # How many ranks up and down a bot looks first for a swap.
_REST = 4  # Steps, at most, for which a bot that has moved stays put.


def seat(
    levels: Sequence[int], clashes: Sequence[Mapping[int, int]], sizes: Sequence[int], lot: Lot
) -> list[list[int]]:
    """Tables of the given sizes for the bots 0, 1, ..., whose `levels` must not rise.

    `clashes[a][b]`, which must equal `clashes[b][a]`, is the cost of seating a with b.
    """
    effort = min(_EFFORT, _EFFORT_EACH * len(levels))
    found = []
    while effort > 0 and len(found) < _STARTS:
        seating = _Seating(levels, clashes, sizes)
        if not seating.clash or len(sizes) == 1:
            return seating.tables()
        seating.part(effort, lot)
        seating.tighten(seating.effort + _EFFORT // 2)
        found.append(seating)
        effort -= seating.effort
    return min(found, key=lambda seating: (seating.clash, seating.spread)).tables()


class _Seating:
    """Bots at tables, from the top of the ranking down, and the totals to price a swap at once."""

    def __init__(
        self, levels: Sequence[int], clashes: Sequence[Mapping[int, int]], sizes: Sequence[int]
    ) -> None:
        self._levels = levels
        self._clashes = clashes
        self._sizes = sizes
        self._table = [table for table, size in enumerate(sizes) for _ in range(size)]
        unseated = iter(levels)
        self._total = [sum(islice(unseated, size)) for size in sizes]
        common = lcm(*sizes)
        self._scale = [common // size for size in sizes]
        self._friction = [[0] * len(levels) for _ in sizes]
        """By table and bot, what the bot's clashes with those at the table cost."""
        for bot, table in enumerate(self._table):
            for other, cost in clashes[bot].items():
                self._friction[table][other] += cost

        self.clash = sum(self._friction[table][bot] for bot, table in enumerate(self._table)) // 2
        self.spread = 0
        """The growth since the start in squared distance from the tables' mean levels, scaled."""
        self.effort = sum(map(len, clashes))

    def tables(self) -> list[list[int]]:
        """The bots at each table."""
        tables: list[list[int]] = [[] for _ in self._sizes]
        for bot, table in enumerate(self._table):
            tables[table].append(bot)
        return tables

    def part(self, effort: int, lot: Lot) -> None:
        """Move clashing bots, for the worse if need be, and end at the best seating seen."""
        everyone = range(len(self._levels))
        rests_until = [0] * len(everyone)
        best = self.clash, self.spread
        since_best: list[tuple[int, int]] = []
        waiting: list[int] = []
        step = 0
        while self.clash and self.effort < effort:
            waiting = waiting or lot.shuffled(filter(self._clashing, everyone))
            bot = waiting.pop()
            if not self._clashing(bot):
                continue
            step += 1
            for others in self._near(bot), everyone:
                swaps = self._swaps(bot, others)
                swaps = [swap for swap in swaps if rests_until[swap[2]] <= step]
                if swaps and min(swaps)[0] < 0:
                    break
            if not swaps:
                continue
            other = min(swaps)[2]
            self._swap(bot, other)
            rests_until[bot] = rests_until[other] = step + 2 + lot.below(_REST)
            since_best.append((bot, other))
            if (self.clash, self.spread) < best:
                best = self.clash, self.spread
                since_best.clear()
        for bot, other in reversed(since_best):
            self._swap(bot, other)

    def tighten(self, effort: int) -> None:
        """Make swaps that improve the seating until there are none."""
        improved = True
        while improved and self.effort < effort:
            improved = False
            for bot in range(len(self._levels)):
                swaps = self._swaps(bot, self._near(bot))
                if swaps and (best := min(swaps))[:2] < (0, 0):
                    self._swap(bot, best[2])
                    improved = True

    def _clashing(self, bot: int) -> bool:
        return self._friction[self._table[bot]][bot] > 0

    def _near(self, bot: int) -> range:
        return range(max(bot - _NEAR, 0), min(bot + _NEAR + 1, len(self._levels)))

    def _swaps(self, bot: int, others: Iterable[int]) -> list[tuple[int, int, int]]:
        """For each of the others at another table: the changes in clash and spread, and who."""
        friction, total, scale, levels = self._friction, self._total, self._scale, self._levels
        here, mutual = self._table[bot], self._clashes[bot]
        swaps = []
        for other in others:
            there = self._table[other]
            if there == here:
                continue
            clash = friction[there][bot] - friction[here][bot] - 2 * mutual.get(other, 0)
            clash += friction[here][other] - friction[there][other]
            rise = levels[other] - levels[bot]
            pull = scale[there] * (2 * total[there] - rise) - scale[here] * (2 * total[here] + rise)
            swaps.append((clash, rise * pull, other))
        self.effort += len(swaps) + 1
        return swaps

    def _swap(self, one: int, other: int) -> None:
        ((clash, spread, _),) = self._swaps(one, [other])
        self.clash += clash
        self.spread += spread
        here, there = self._table[one], self._table[other]
        for bot, source, target in (one, here, there), (other, there, here):
            self._table[bot] = target
            self._total[source] -= self._levels[bot]
            self._total[target] += self._levels[bot]
            for rival, cost in self._clashes[bot].items():
                self._friction[source][rival] -= cost
                self._friction[target][rival] += cost
            self.effort += len(self._clashes[bot]) // 4
