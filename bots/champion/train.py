"""Train the champion's networks from nothing.

    OPENBLAS_NUM_THREADS=1 python bots/champion/train.py [--effort 1] [--seed 0] [--out FILE]

It watches the other bundled bots, learns to foresee their cards, and practises against those
imitations. The bot that comes of it plays real games, and is watched too. Then both lessons are
taken again, at more length.
"""

import argparse
from math import ceil
from pathlib import Path
from time import process_time

import numpy as np
from lessons import practice
from lessons.imitation import Notebook, imitate
from network import Network, save
from player import Player
from rivals import STYLES

from arena.training import bundled_bot, play_games

SIMPLE = [style for style in STYLES if style not in ("boss", "champion")]
SEATS = (2, 4, 2, 3, 4, 2, 4, 5)
"""The sizes of the tables that are watched, in turn."""
FIRST_ROUNDS = {2: 25, 3: 20, 4: 25, 5: 15}
LAST_ROUNDS = {2: 100, 3: 60, 4: 100, 5: 40}
"""Rounds of practice, by the size of the table."""


class Course:
    """All that has been seen and learned so far."""

    def __init__(self, effort: float, seed: int) -> None:
        self._effort, self._rng, self._notebook = effort, np.random.default_rng(seed), Notebook()
        self.networks: dict[str, Network] = {
            f"worth{players}": practice.untrained(players, self._rng) for players in FIRST_ROUNDS
        }

    def watch(self, games: int, hosts: list[str], guests: list[str]) -> None:
        """Record games between one of the `hosts` and any of the `guests`."""
        bots = {style: bundled_bot(style) for style in ("boss", *SIMPLE)}
        bots["champion"] = Player(self.networks, tables=24)
        for game in range(self._scaled(games)):
            rivals = SEATS[game % len(SEATS)] - 1
            table = [self._rng.choice(hosts), *self._rng.choice(guests, rivals)]
            watched = [self._notebook.watching(style, bots[style]) for style in table]
            play_games(watched, games=1, seed=int(self._rng.integers(2**32)))
        report(f"watched {self._scaled(games)} games of {', '.join(hosts)}")

    def imitate(self, steps: int) -> None:
        self.networks["rivals"] = imitate(self._notebook, self._scaled(steps), self._rng)
        report("learned to foresee their cards")

    def practise(self, rounds: dict[int, int], last_rate: float) -> None:
        for players, count in rounds.items():
            rates = np.linspace(0.002, last_rate, self._scaled(count))
            network, rivals = self.networks[f"worth{players}"], self.networks["rivals"]
            worth = practice.practise(network, rivals, players, rates, self._rng)
            report(f"practised at {players} seats: a new winter is worth {worth:+.2f}")

    def _scaled(self, count: int) -> int:
        return ceil(self._effort * count)


def report(news: str) -> None:
    print(f"{process_time():5.0f} s  {news}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--effort", type=float, default=1, help="scales the length of each lesson")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("weights.npz"))
    options = parser.parse_args()
    if not 0 < options.effort < 1000 or options.seed < 0:
        parser.error("--effort must be between 0 and 1000, and --seed 0 or more")
    if options.out.suffix != ".npz" or not options.out.parent.is_dir():
        parser.error("--out must name an .npz file in a folder that exists")

    course = Course(options.effort, options.seed)
    course.watch(400, SIMPLE, SIMPLE)
    course.watch(200, ["boss"], [*SIMPLE, "random", "random", "boss", "boss", "boss"])
    course.imitate(2500)
    course.practise(FIRST_ROUNDS, last_rate=0.001)
    course.watch(160, ["champion"], ["boss", "boss", "boss", "champion", "random"])
    course.imitate(6000)
    course.practise(LAST_ROUNDS, last_rate=0.00005)
    save(options.out, course.networks)


if __name__ == "__main__":
    main()
