"""The running sums from which Elo is fitted, so that no game has to be read twice."""

from collections.abc import Iterable

from arena.ratings.results import Result, meetings

FIELDS = ("wins", "draws", "losses", "seats", "net_a", "net_b", "swing_a", "swing_b")
"""The sums over the meetings of a pair a < b. They are integers, so order cannot matter.

- `wins`, `draws`, `losses`: of a against b.
- `seats`: the size of the table.
- `net_a`, `net_b`: that player's net in the game, which is rivals beaten minus rivals lost to.
- `swing_a`, `swing_b`: its net, times 1, 0 or -1 as it beat, tied or lost to the other.

The last five tell how far a player's results within one game go together.
"""


def pair_sums(results: Iterable[Result]) -> dict[tuple[int, int], list[int]]:
    """The FIELDS of every pair that met. The sums of two batches add up to those of both."""
    sums: dict[tuple[int, int], list[int]] = {}
    for result in results:
        met = meetings(result)
        net = dict.fromkeys(result.players, 0)
        for a, b, outcome in met:
            net[a] += outcome
            net[b] -= outcome
        for a, b, outcome in met:
            row = sums.get((a, b))
            if row is None:
                row = sums[a, b] = [0] * len(FIELDS)
            row[1 - outcome] += 1
            row[3] += len(result.players)
            row[4] += net[a]
            row[5] += net[b]
            row[6] += outcome * net[a]
            row[7] -= outcome * net[b]
    return sums
