"""How often does a team's page call an equal version better or worse, and how soon a better one?

    OPENBLAS_NUM_THREADS=1 python benchmarks/versions.py [--comparisons 20]

With 100 comparisons, as in docs/ratings.md, it takes about 12 minutes.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from math import inf
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from class_field import places_at, random_traits
from in_memory import fit_sums
from tabulate import tabulate

from arena.games.sioux import Sioux
from arena.ratings.lineups import Sums
from arena.ratings.results import Result, scores
from arena.ratings.versions import changes
from arena.schedule.ladder import Contender, ladder_tables
from arena.tournament.ladder import NEW_GAMES
from arena.tournament.pausing import IN_A_ROW
from arena.training import bundled_bot, play_games

VERSIONS, GAMES_A_VERSION = 4, 500
BUNDLED = Sioux.sparring
STOCK = 600

Play = Callable[[list[list[int]], Random], list[tuple[Sequence[int], object]]]
"""From tables of strategies to the places, and the moves if the game could be repeated."""


class Version(NamedTuple):
    team: int
    strategy: int
    uploaded: int
    """After so many games of the ladder."""
    crashes: bool = False


class Call(NamedTuple):
    verdict: str
    games: int
    """Those of the new version."""


def play_class(traits, tables, chance):
    rng = np.random.default_rng(chance.getrandbits(50))
    return [(places, None) for places in places_at(traits, np.array(tables), rng).tolist()]


def play_bundled(tables, chance):
    games = []
    for table in tables:
        order = np.argsort(table).argsort()
        places, moves = chance.choice(stock(tuple(sorted(table))))
        games.append(([places[at] for at in order], moves))
    return games


@cache
def stock(lineup: tuple[int, ...]) -> list[tuple[list[int], object]]:
    """Real games to draw from. One that came up only once stands for all that never repeat."""

    def noted(name, actions, turn):
        actions.append(bundled_bot(name)(turn))
        return actions[-1]

    games = []
    for seed in range(STOCK):
        moves = [[] for _ in lineup]
        players = [
            partial(noted, BUNDLED[bot], own) for bot, own in zip(lineup, moves, strict=True)
        ]
        games.append((play_games(players, 1, seed).places[0], str(moves)))
    seen = Counter(moves for _, moves in games)
    return [(places, moves if seen[moves] > 1 else None) for places, moves in games]


def rounds(versions: list[Version], seats: int, games: int, chance: Random) -> Iterator[list]:
    """The ladder's tables. Rounds are shortest just after an upload, when verdicts move most."""
    played, now = Counter(), 0
    while now < games:
        latest = {each.team: key for key, each in enumerate(versions) if each.uploaded <= now}
        keys = [k for k in latest.values() if not versions[k].crashes or played[k] < IN_A_ROW]
        since = now - max(versions[key].uploaded for key in latest.values())
        until = min([each.uploaded for each in versions if each.uploaded > now] + [games])
        size = min(max(since // 10, len(keys) // seats, 1), until - now)
        field = [Contender(played[key], played[key], None) for key in keys]
        tables = ladder_tables(field, seats, size, chance.getrandbits(50))
        tables = [[keys[at] for at in table] for table in tables]
        played.update(key for table in tables for key in table)
        now += size
        yield tables


def first_calls(
    versions: list[Version], seats: int, games: int, play: Play, chance: Random
) -> dict[tuple[int, int], Call | None]:
    """For each new and old version, the first verdict of a look after every round."""
    schedule = list(rounds(versions, seats, games, chance))
    tables = [[versions[key].strategy for key in table] for each in schedule for table in each]
    outcomes, sums, seen, played = iter(play(tables, chance)), Sums(), set(), Counter()
    teams = {key: each.team for key, each in enumerate(versions)}
    pairs = [(new, old) for old, new in pairwise(teams) if teams[old] == teams[new]]
    calls = dict.fromkeys(pairs)
    for tables in schedule:
        for table, (places, moves) in zip(tables, outcomes, strict=False):
            played.update(table)
            places = [9 if versions[k].crashes else at for k, at in zip(table, places, strict=True)]
            if moves is None or (game := (frozenset(table), moves)) not in seen:
                sums.add([Result(tuple(table), tuple(places))])
                seen.add(moves and game)
        if waiting := [pair for pair in pairs if played[pair[0]] and not calls[pair]]:
            for pair, verdict in zip(waiting, changes(fit_sums(sums, teams), waiting), strict=True):
                if verdict != "too early to tell":
                    calls[pair] = Call(verdict, played[pair[0]])
    return calls


def mean_scores(
    candidates: Sequence[int], rivals: list[int], seats: int, play: Play, chance: Random
) -> dict[int, float]:
    tables = [[each, *chance.sample(rivals, seats - 1)] for each in candidates for _ in range(100)]
    found = np.array([scores(places)[0] for places, _ in play(tables, chance)])
    return dict(zip(candidates, found.reshape(-1, 100).mean(axis=1).tolist(), strict=True))


def draw_field(kind: str, teams: int, chance: Random) -> tuple[Play, list[int], Sequence[int]]:
    """How its games are played, each team's strategy, and others to change to. 0 plays randomly."""
    if kind == "class":
        traits = random_traits(12 + teams, np.random.default_rng(chance.getrandbits(50)))
        traits[1][0] = 1
        return partial(play_class, traits), list(range(12, 12 + teams)), range(12)
    others = range(len(BUNDLED))
    if kind == "fillers":
        return play_bundled, [chance.choice(others), *range(teams - 1)], others
    return play_bundled, chance.sample(others[2:], teams), others


def equal_versions(kind: str, teams: int, seats: int, change: str, chance: Random) -> list[bool]:
    """Of a season, whether each comparison of equal versions was ever called."""
    play, strategies, others = draw_field(kind, teams, chance)
    games, versions = teams * VERSIONS * GAMES_A_VERSION // seats, []
    if change != "none":
        strength = mean_scores(others, strategies, seats, play, chance)
    for team, strategy in enumerate(strategies):
        times = sorted(chance.randrange(1, games * 4 // 5) for _ in range(1, VERSIONS))
        if change == "stronger at once":
            rush = 20 * teams // seats
            times = [games * n // VERSIONS + chance.randrange(rush) for n in range(1, VERSIONS)]
        own = [strategy] * (1 if kind == "fillers" and team else VERSIONS)
        if change != "none" and team % 3:
            own = sorted(chance.sample(others, VERSIONS), key=strength.get)
        versions += map(partial(Version, team), own, [0, *times])
    calls = first_calls(versions, seats, games, play, chance)
    return [
        call is not None
        for (new, old), call in calls.items()
        if versions[new].strategy == versions[old].strategy
    ]


def improvement(kind: str, teams: int, seats: int, old: str, chance: Random) -> tuple[float, float]:
    """The gain in score of a change to the best strategy, and the games until it is called."""
    play, strategies, others = draw_field(kind, teams, chance)
    strength = mean_scores(others, strategies[1:], seats, play, chance)
    best, first = max(others, key=strength.get), 0
    if old.startswith("weak"):
        first = min(others, key=strength.get)
    games = teams * NEW_GAMES // seats
    versions = [Version(0, first, 0, old == "crash"), Version(0, best, games)]
    for team in range(1, teams):
        versions.append(Version(team, strategies[team], 0))
        if old == "weak, rivals upload":
            versions.append(Version(team, strategies[team], chance.randrange(1, 2 * games)))
    if old == "crash" and teams == seats:  # A filler would take its seat once it is paused.
        versions[1] = Version(0, best, IN_A_ROW)
    call = first_calls(versions, seats, versions[1].uploaded + games, play, chance)[1, 0]
    # Measured afresh, as the best was picked partly for its luck.
    strength = mean_scores({best, first}, strategies[1:], seats, play, chance)
    gain = strength[best] - (0 if old == "crash" else strength[first])
    return gain, call.games if call and call.verdict == "better" else inf


FIELDS = {
    "1 entry and fillers, 2 seats": ("fillers", 2, 2),
    "1 entry and fillers, 4 seats": ("fillers", 4, 4),
    "3 bundled bots, 2 seats": ("bundled", 3, 2),
    "4 bots, 4 seats": ("class", 4, 4),
    "6 bots, 2 seats": ("class", 6, 2),
    "6 bots, 4 seats": ("class", 6, 4),
    "24 bots, 2 seats": ("class", 24, 2),
    "24 bots, 4 seats": ("class", 24, 4),
}
CHANGES = ("none", "stronger", "stronger at once")
OLD = ("crash", "random", "weak", "weak, rivals upload")


def row(name: str, comparisons: int) -> list[str]:
    """The equal versions called; then each gain, the share called in time, and the median games."""
    field, cells, chance = FIELDS[name], [name], Random(name)
    for change in CHANGES:
        called = []
        while len(called) < comparisons and (field[0] == "class" or change == "none"):
            called += equal_versions(*field, change, chance)
        cells.append(f"{sum(called)} of {len(called)}" if called else "")
    for old in OLD:
        runs = [improvement(*field, old, chance) for _ in range(comparisons // 10 or 1)]
        gains, games = zip(*runs, strict=True)
        soon = fmean(each <= NEW_GAMES for each in games)
        cells.append(f"+{fmean(gains):.2f}: {soon:.0%}, {median(games):.0f}")
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--comparisons", type=int, default=20)
    rows = [row(name, parser.parse_args().comparisons) for name in FIELDS]
    print(tabulate(rows, ["field", *CHANGES, *OLD], "github"))
