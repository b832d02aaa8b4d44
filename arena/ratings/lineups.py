"""Running sums that take the lineup, not the game, as the unit of evidence.

A *lineup* is the bots at a table, however seated. Its games all have the same opponents, so the
twentieth tells far less than a game at a new table. Every sum here is a whole number that depends
only on each lineup's totals, so neither the order of the games nor their batches can matter.

The games of one deal share their luck. Here they are one game, whose outcome is their mean, so
they must be added together. A race draws each table afresh, so each of its deals is a lineup of
its own, which nothing is ever added to.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from arena.ratings.results import Result, meetings

ONE = 100_000
"""Fractions are kept as whole multiples of 1 / ONE."""

OPPONENT_SHARE = 0.3
"""How much of the variance of one game's score is usually due to the opponents, not to luck."""

Players = tuple[int, ...]
"""A lineup, in ascending order."""


class Sitting(NamedTuple):
    """A lineup. Its deals are added up apart from those that were played more or less often."""

    players: Players
    rotations: int = 1
    """How often each deal was played."""

    @property
    def key(self) -> str:
        """Such as `3 5 8`, or `3 5 8 x3` with three rotations."""
        players = " ".join(map(str, self.players))
        return f"{players} x{self.rotations}" if self.rotations > 1 else players


class PairSums(NamedTuple):
    """Over the weighted meetings of players a < b."""

    weight: int
    lead: int
    """How often a finished ahead, less how often b did."""


class Moments(NamedTuple):
    """Over one player's lineups, each with n games, a weight W and a mean score of 0.5 + y."""

    games: int
    lineups: int
    seats: int
    weight: int
    """W."""
    first: int
    """W × y."""
    second: int
    """W × y²."""
    weight_squared: int
    """W²."""
    luck_weight: int
    """W² / n."""
    scatter: int
    """The squared distances of its games' scores from that mean."""


@dataclass(slots=True)
class Lineup:
    """The totals of one lineup's games."""

    games: int
    leads: list[int]
    """For each pair of different players, in order."""
    squares: list[int]
    """For each player, in order: the squares of its lead over all rivals in each game."""


def discounted(games: int) -> float:
    """How many games at different tables tell as much as so many at one."""
    return games / (1 + (games - 1) * OPPONENT_SHARE)


def is_uneven(games: float, tables: float) -> bool:
    """Whether most of a bot's `games` are wasted, if they are worth `tables` even tables."""
    return games >= max(3 * tables, 8) and tables < 100


@dataclass
class Sums:
    """What games add to the sums of each pair and each player."""

    weigh: Callable[[int], float] = discounted
    """A lineup's weight, given its games."""
    lineups: dict[Sitting, Lineup] = field(default_factory=dict)
    """It must hold the earlier totals of every lineup that is added to."""
    pairs: defaultdict[tuple[int, int], list[int]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * len(PairSums._fields))
    )
    one_sided: defaultdict[tuple[int, int], list[int]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * len(PairSums._fields))
    )
    """The same for a's meetings with a filler b, which count only for a. It may be above b."""
    moments: defaultdict[int, list[int]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * len(Moments._fields))
    )

    def add(self, results: Iterable[Result]) -> "Sums":
        """Count games. One in which a player met only itself says nothing."""
        for sitting, deals in by_sitting(results).items():
            seats, usual = Counter(sitting.players), []
            for deal in deals:
                if (fillers := deal[0].fillers) is None:
                    usual.append(deal)
                else:
                    self._count(sitting, seats, _added(None, seats, [deal]), 1, fillers)
            if usual:
                if earlier := self.lineups.get(sitting):
                    self._count(sitting, seats, earlier, -1)
                self.lineups[sitting] = _added(earlier, seats, usual)
                self._count(sitting, seats, self.lineups[sitting], 1)
        return self

    def _count(
        self,
        sitting: Sitting,
        seats: Counter[int],
        lineup: Lineup,
        sign: int,
        fillers: Collection[int] = (),
    ) -> None:
        """Add a lineup's terms to the sums, or with a sign of -1 take them out."""
        (players, rotations), games = sitting, lineup.games
        weight, size, leads = self.weigh(games), len(players), dict.fromkeys(seats, 0)
        for (a, b), lead in zip(combinations(seats, 2), lineup.leads, strict=True):
            leads[a] += lead
            leads[b] -= lead
            if a in fillers:
                a, b, lead = b, a, -lead
            if a not in fillers:
                sums = (self.one_sided if b in fillers else self.pairs)[a, b]
                sums[0] += sign * round(ONE * weight) * seats[a] * seats[b]
                sums[1] += sign * round(ONE * weight * lead / (games * rotations))
        for (player, lead), square in zip(leads.items(), lineup.squares, strict=True):
            if player in fillers:
                continue
            # From losing all to winning all.
            whole = 2 * rotations * seats[player] * (size - seats[player])
            mean = lead / (whole * games)
            fractions = (
                weight,
                weight * mean,
                weight * mean * mean,
                weight * weight,
                weight * weight / games,
                (square - lead * lead / games) / (whole * whole),
            )
            sums = self.moments[player]
            for index, term in enumerate((games, 1, size, *[round(ONE * f) for f in fractions])):
                sums[index] += sign * term


def _added(lineup: Lineup | None, seats: Counter[int], deals: list[list[Result]]) -> Lineup:
    pairs = {pair: index for index, pair in enumerate(combinations(seats, 2))}
    lineup = lineup or Lineup(0, [0] * len(pairs), [0] * len(seats))
    for deal in deals:
        leads = dict.fromkeys(seats, 0)
        for result in deal:
            for a, b, outcome in meetings(result):
                lineup.leads[pairs[a, b]] += outcome
                leads[a] += outcome
                leads[b] -= outcome
        for index, lead in enumerate(leads.values()):
            lineup.squares[index] += lead * lead
    lineup.games += len(deals)
    return lineup


def lineup_of(result: Result) -> Players:
    return tuple(sorted(result.players))


def by_sitting(results: Iterable[Result]) -> dict[Sitting, list[list[Result]]]:
    """The deals of each, with their games. Most deals are played once."""
    deals: defaultdict[Hashable, list[Result]] = defaultdict(list)
    for number, result in enumerate(results):
        deals[number if result.deal is None else (result.deal, lineup_of(result))].append(result)
    found = defaultdict(list)
    for deal in deals.values():
        players = lineup_of(deal[0])
        if players[0] != players[-1]:
            found[Sitting(players, len(deal))].append(deal)
    return found
