"""How well does each format rank a class's bots, and are its stated confidences true?

    OPENBLAS_NUM_THREADS=1 python benchmarks/calibration.py [--fields 40]

It takes about a quarter of an hour.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np
from class_field import Field, class_field
from in_memory import Play, certainty, fit, play_ladder, play_stage, standings
from tabulate import tabulate

from arena.ratings.fitted import chance_first
from arena.ratings.results import Result
from arena.schedule.stage import Stage

BOTS = range(24)
Played = tuple[list[Result], list[Result], int | None]
"""All games, those of the stage that has the whole field, and the winner of a final."""
Format = Callable[[Play, Random], Played]


def one_stage(play: Play, chance: Random, **settings: object) -> Played:
    results = play_stage(Stage(**settings), BOTS, play, chance)
    return results, results, None


def swiss_and_final(play: Play, chance: Random) -> Played:
    swiss = play_stage(Stage(rounds=4, games=4), BOTS, play, chance)
    best = [line.player for line in standings(BOTS, swiss)[:4]]
    final = play_stage(Stage(schedule="round-robin", games=16), best, play, chance)
    return swiss + final, swiss, standings(best, final)[0].player


def ladder(play: Play, chance: Random) -> Played:
    results = play_ladder(len(BOTS), 6000, play, chance)
    return results, results, None


def drawn(play: Play, chance: Random, games: int) -> Played:
    results = [play(tuple(chance.sample(BOTS, 4))) for _ in range(games)]
    return results, results, None


round_robin = partial(one_stage, schedule="round-robin")
FORMATS: dict[str, tuple[Format, int]] = {  # With the runs for each field.
    "Swiss, by default": (one_stage, 4),
    "Swiss 4×4 and a final of four": (swiss_and_final, 6),
    "round robin, `--rounds 2`": (partial(round_robin, rounds=2), 6),
    "Swiss, `--rounds 40 --games 4`": (partial(one_stage, rounds=40, games=4), 1),
    "round robin, `--games 20`": (partial(round_robin, games=20), 6),
    "round robin, `--rounds 20`": (partial(round_robin, rounds=20), 6),
    "the ladder": (ladder, 2),
    "tables drawn evenly": (partial(drawn, games=6000), 2),
}
HEADERS = {
    "games": ",.0f",
    "winner from the worse half": ".0%",
    "pairs in the wrong order": ".0%",
    "Elo error": ".1f",
    "Elo intervals hold": ".1%",
    "score intervals hold": ".1%",
    "rank intervals hold": ".1%",
    "favourite's chance": ".0%",
    "it is best": ".0%",
}


def measure(field: Field, played: Played) -> list[float]:
    (results, first_stage, finalist), true = played, field.strengths
    found, (lines, sure) = fit(results), certainty(BOTS, first_stage)
    chances, order = chance_first(found, found.players), [line.player for line in lines]
    true_rank = 1 + (true > true[:, None]).sum(axis=1)
    scores, ranks, favourite = np.array(sure.scores), np.array(sure.ranks), np.argmax(chances)
    wrong = np.triu(true[order] > true[order][:, None]).sum() / (len(BOTS) * (len(BOTS) - 1) / 2)
    return [
        len(results),
        true_rank[order[0] if finalist is None else finalist] > len(BOTS) / 2,
        wrong,
        np.sqrt(np.mean((found.elo - field.elo) ** 2)),
        np.mean((found.low <= field.elo) & (field.elo <= found.high)),
        np.mean((scores[:, 0] <= true[order]) & (true[order] <= scores[:, 1])),
        np.mean((ranks[:, 0] <= true_rank[order]) & (true_rank[order] <= ranks[:, 1])),
        chances[favourite],
        true_rank[favourite] == 1,
    ]


def report(fields: Sequence[Field]) -> None:
    rows = []
    for name, (play_format, runs) in FORMATS.items():
        chance = Random(name)
        figures = [
            measure(field, play_format(partial(field.play, chance=chance), chance))
            for field in fields
            for _ in range(runs)
        ]
        rows.append([name, len(figures), *np.mean(figures, axis=0)])
    print(tabulate(rows, ["format", "runs", *HEADERS], "github", ["", "", *HEADERS.values()]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fields", type=int, default=40)
    report([class_field(seed) for seed in range(parser.parse_args().fields)])
