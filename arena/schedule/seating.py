"""Improve a seating: the fewest clashes and, after that, the closest levels."""

from collections.abc import Iterable, Mapping, Sequence
from math import lcm

from arena.schedule.draws import Draws

# Effort counts the swaps weighed and the clashes updated, and so stands in for time.
_EFFORT = 100_000
_EFFORT_EACH = 400  # For each bot.
_PATIENCE_EACH = 1_000  # For each bot: a small field does better by starting afresh.
_UPDATES_A_SWAP = 4  # So many updates take as long as weighing one swap.
_ATTEMPTS = 8
_NEAR = 24  # How many ranks up and down a bot looks first for a swap.
_REST = 4  # Steps, at most, for which a bot that has moved stays put.


def reseat(
    tables: list[list[int]],
    levels: Sequence[int],
    clashes: Sequence[Mapping[int, int]],
    draws: Draws,
) -> list[list[int]]:
    """Tables of the same sizes that are no worse, for the bots 0, 1, ... in order of `levels`.

    `clashes[a][b]`, which must equal `clashes[b][a]`, is the cost of seating a with b.
    """
    if len(tables) == 1:
        return tables
    effort = _EFFORT + _EFFORT_EACH * len(levels)
    found: list[_Seating] = []
    while effort > 0 and len(found) < _ATTEMPTS:
        seating = _Seating(tables, levels, clashes)
        seating.part(min(effort, _PATIENCE_EACH * len(levels)), draws)
        seating.tighten(seating.effort + _EFFORT)
        found.append(seating)
        effort -= seating.effort
    return min(found, key=lambda seating: (seating.clash, seating.spread)).tables()


class _Seating:
    """Bots at tables, with the running totals that price a swap in constant time."""

    def __init__(
        self, tables: list[list[int]], levels: Sequence[int], clashes: Sequence[Mapping[int, int]]
    ) -> None:
        self._levels = levels
        self._clashes = clashes
        self._total = [sum(levels[bot] for bot in bots) for bots in tables]
        common = lcm(*map(len, tables))
        self._scale = [common // len(bots) for bots in tables]
        self._table = [0] * len(levels)
        self._friction = [[0] * len(levels) for _ in tables]
        """By table and bot, what the bot's clashes with those at the table cost."""
        for table, bots in enumerate(tables):
            for bot in bots:
                self._table[bot] = table
                for other, cost in clashes[bot].items():
                    self._friction[table][other] += cost

        self.clash = sum(self._friction[table][bot] for bot, table in enumerate(self._table)) // 2
        self.spread = 0
        """The growth since the start in squared distance from the tables' mean levels, scaled."""
        self.effort = sum(map(len, clashes)) // _UPDATES_A_SWAP

    def tables(self) -> list[list[int]]:
        """The bots at each table."""
        tables: list[list[int]] = [[] for _ in self._total]
        for bot, table in enumerate(self._table):
            tables[table].append(bot)
        return tables

    def part(self, effort: int, draws: Draws) -> None:
        """Move clashing bots, for the worse if need be, and end at the best seating seen."""
        everyone = range(len(self._levels))
        rests_until = [0] * len(everyone)
        best = self.clash, self.spread
        since_best: list[tuple[int, int]] = []
        waiting: list[int] = []
        step = 0
        while self.clash and self.effort < effort:
            waiting = waiting or draws.shuffled(filter(self._clashing, everyone))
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
            rests_until[bot] = rests_until[other] = step + 2 + draws.below(_REST)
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
            self.effort += len(self._clashes[bot]) // _UPDATES_A_SWAP
