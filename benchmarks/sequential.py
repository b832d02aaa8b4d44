"""How often does `arena compare` call equal bots different, and how soon does it find a real gap?

python benchmarks/sequential.py
"""

import random
from collections.abc import Sequence
from functools import cache
from itertools import product
from math import log10
from statistics import fmean, median

from ratings import STRATEGIES, choose, show

from arena.ratings.results import scores
from arena.ratings.sequential import Comparison, Conclusion
from arena.sioux import Position

MAX_PAIRS = 2000
DEALS = 6000

Pool = Sequence[tuple[float, float]]
"""Equally likely pairs of scores, new and old. Runs draw from it, so their truth is known."""


def duels(new_wins: int, old_wins: int) -> Pool:
    """Independent two-seat games, of which each bot wins so many in a hundred."""
    return [(float(i < new_wins), float(j < old_wins)) for i, j in product(range(100), repeat=2)]


def mostly_tied(gains: int, losses: int) -> Pool:
    """A change that alters the result of only so many games in a hundred."""
    same = (100 - gains - losses) // 2
    return [(1.0, 0.0)] * gains + [(0.0, 1.0)] * losses + [(0.0, 0.0), (1.0, 1.0)] * same


@cache
def sioux_scores(slips: float, salt: str) -> list[float]:
    """A bot's score in each deal of four-seat Sioux. A deal fixes its seat, rivals and seeds.

    The bot plays its highest card, but at random in a share `slips` of its moves. Bots that differ
    only in `salt` are equally strong, yet play different games.
    """
    found = []
    for deal in range(DEALS):
        dealer = random.Random(deal)
        table, own = dealer.sample(range(1, len(STRATEGIES)), 4), dealer.randrange(4)
        table[own] = 0
        rngs = [random.Random(f"{deal} {seat} {salt * (seat == own)}") for seat in range(4)]
        game = Position(4)
        while not game.over:
            move: list[str | None] = [None] * 4
            for seat, legal in enumerate(game.choices()):
                if legal:
                    # Both numbers are always drawn, so that a slip does not shift the later ones.
                    luck, guess = rngs[seat].random(), rngs[seat].choice(legal)
                    slip = luck < (slips if seat == own else 0.2)
                    move[seat] = guess if slip else choose(table[seat], game, seat, legal)
            game.step(move)
        found.append(scores(game.places())[own])
    return found


def sioux(new_slips: float, old_slips: float) -> Pool:
    return list(zip(sioux_scores(new_slips, ""), sioux_scores(old_slips, ""), strict=True))


def sioux_twins(slips: float) -> Pool:
    """Equal bots. Each pair is as likely as its mirror image, which makes the pool exactly even."""
    pairs = list(zip(sioux_scores(slips, ""), sioux_scores(slips, "twin"), strict=True))
    return pairs + [(old, new) for new, old in pairs]


def true_elo(pool: Pool) -> float:
    new, old = map(fmean, zip(*pool, strict=True))
    return 400 * log10(new * (1 - old) / (old * (1 - new)))


def compare(pool: Pool, rng: random.Random) -> Conclusion:
    """Look after every pair, and stop at the first chance."""
    comparison = Comparison()
    for pair in rng.choices(pool, k=MAX_PAIRS):
        comparison.add(*pair)
        if comparison.decided:
            break
    return comparison.conclusion()


def measure(name: str, pool: Pool, runs: int) -> list[str]:
    rng, truth = random.Random(name), true_elo(pool)
    verdicts = [compare(pool, rng) for _ in range(runs)]
    return [
        name,
        f"{truth:+.0f}",
        f"{fmean(verdict.outcome == 'better' for verdict in verdicts):.1%}",
        f"{fmean(verdict.outcome == 'worse' for verdict in verdicts):.1%}",
        f"{median(verdict.pairs for verdict in verdicts):.0f}",
        f"{fmean(verdict.low <= truth <= verdict.high for verdict in verdicts):.1%}",
    ]


def main() -> None:
    equal = {
        "two seats, both win 50%": duels(50, 50),
        "two seats, both win 90%": duels(90, 90),
        "96% of pairs tied": mostly_tied(2, 2),
        "rare large gains, many small losses": [(1.0, 0.0)] + [(0.5, 0.625)] * 8,
        "Sioux, equal bots": sioux_twins(0.2),
    }
    unequal = {
        "two seats, 55% against 50%": duels(55, 50),
        "two seats, 64% against 50%": duels(64, 50),
        "two seats, 95% against 90%": duels(95, 90),
        "98% of pairs tied, the rest gains": mostly_tied(2, 0),
        # Against these rivals, the bot with more random moves is the stronger.
        "Sioux, 10% random moves against 20%": sioux(0.1, 0.2),
        "Sioux, 20% random moves against 50%": sioux(0.2, 0.5),
    }
    headers = ("true Elo", "better", "worse", "median pairs", "interval holds")
    show([measure(name, pool, 600) for name, pool in equal.items()], "equal bots", *headers)
    show([measure(name, pool, 200) for name, pool in unequal.items()], "unequal bots", *headers)


if __name__ == "__main__":
    main()
