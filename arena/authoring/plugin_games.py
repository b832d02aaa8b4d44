"""The whole games that `arena plugin check` plays: at random, stubbornly, and to lose."""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any, NamedTuple

from arena.authoring.plugin_trial import At, Policy, Record, Trial, at_random, replay, where
from arena.plugins import Plugin
from arena.rulesets import Ruleset, blaming, make_ruleset

# After so long no more games are begun, once each size of table has had one.
_RANDOM_SECONDS = 10.0
_OTHER_SECONDS = 3.0
_SEARCH_STEPS = 1000
# Where in its list of choices a stubborn seat's action is.
_HABITS = {"first": 0.0, "last": 0.999_999, "middle": 0.5}


class RandomGames(NamedTuple):
    records: list[Record]
    rounds_to_a_draw: bool


def load(plugin: Plugin, options: dict[str, Any]) -> tuple[str, Ruleset]:
    """The game's name, and its rules."""
    rules = make_ruleset(plugin, **options)
    rules.seats()
    return rules.game.name, rules


def play_at_random(rules: Ruleset, games: int, at: At) -> RandomGames:
    with blaming(rules.game):
        "".join([rules.game.narrator.primer(rules.filled())])
    until, seats = time.monotonic() + _RANDOM_SECONDS, rules.seats()
    records, rounds_to_a_draw = [], False
    for seed in range(max(games, len(seats))):
        if seed >= len(seats) and time.monotonic() > until:
            break
        at(where(size := seats[seed % len(seats)], seed))
        trial = Trial(rules, size, seed)
        records.append(trial.run(at_random(seed)))
        replay(rules, records[-1])
        rounds_to_a_draw |= trial.rounds_to_a_draw
    return RandomGames(records, rounds_to_a_draw)


def replay_all(rules: Ruleset, records: Sequence[Record], at: At) -> None:
    """In a process whose sets are in another order than in the one that played them."""
    for record in records:
        at(f"{record.where}, played again in another process")
        replay(rules, record)


def play_stubbornly(rules: Ruleset, at: At) -> None:
    """Simple bots keep to one action, and so reach positions that random play never does."""
    until, seats = time.monotonic() + _OTHER_SECONDS, rules.seats()
    for seed, (size, seat, own, others) in enumerate(_stubborn_tables(seats)):
        if seed >= len(_HABITS) ** 2 and time.monotonic() > until:
            break
        at(
            f"{where(size, seed)}, where seat {seat} always takes its {own} action and the "
            f"others their {others}"
        )
        habits = [[_HABITS[own if each == seat else others]] for each in range(size)]
        Trial(rules, size, seed).run(_following(habits), looks=100)


def _stubborn_tables(seats: range) -> Iterator[tuple[int, int, str, str]]:
    for size in dict.fromkeys((seats[0], seats[-1])):
        yield from product([size], (0, size - 1), _HABITS, _HABITS)


def search_for_lowest(rules: Ruleset, records: Sequence[Record], at: At) -> float:
    """Change what seats do in the worst game, and keep each change that is no better."""
    worst = min(records, key=lambda record: min(record.points))
    at(f"{worst.where}, played to lose")
    until, rng, length = time.monotonic() + _OTHER_SECONDS, Random(0), len(worst.moves) + 1
    plans = [[rng.random() for _ in range(length)] for _ in range(worst.seats)]
    lowest = float("inf")
    for _ in range(_SEARCH_STEPS):
        tried, first = [[*plan] for plan in plans], rng.randrange(length)
        last = rng.choice((first + 1, rng.randint(first + 1, length)))
        first, last = (0, length) if rng.random() < 0.2 else (first, last)
        rng.choice(tried)[first:last] = [rng.random()] * (last - first)
        points = Trial(rules, worst.seats, worst.seed).run(_following(tried), looks=0).points
        if min(points) <= lowest:
            plans, lowest = tried, min(points)
        if time.monotonic() > until:
            break
    return min(lowest, *worst.points)


def _following(plans: Sequence[Sequence[float]]) -> Policy:
    """Each seat's plan says how far down its choices to go at each move. It repeats."""
    return lambda move, seat, legal: legal[int(plans[seat][move % len(plans[seat])] * len(legal))]
