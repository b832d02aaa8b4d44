"""A tournament's ranking: by mean score, then opponents' score, wins and a seeded lot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from arena.ratings.results import Result

# Scores and wins are counted in these parts, which every share at a table of up to five seats
# fills exactly. So a tie is a tie, in whatever order the games are added.
_PARTS = 120


class Standing(NamedTuple):
    """One line of the ranking."""

    player: int
    rank: int
    """From 1, and never shared."""
    score: float
    """The mean share of rivals beaten; 0 without a game."""
    opponents: float
    """The mean score of the opponents, each counted as often as it was met."""
    wins: float
    games: int
    lot: int
    """From 1; the lower wins."""
    decided_by: str
    """The last tie-break needed to part it from a neighbour with the same score, or ""."""


@dataclass(slots=True)
class _Record:
    lot: int
    games: int = 0
    score: int = 0
    wins: int = 0
    met: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))


class _Merit(NamedTuple):
    """What ranks a player, weightiest first. More is better."""

    played: bool
    score: Fraction
    opponents: Fraction
    wins: int


class Tally:
    """The running totals of a tournament. Its size depends on the field, not on the games."""

    def __init__(self, field: Sequence[int]) -> None:
        """`field` is in the order of the lot: the earlier player wins a tie that nothing breaks."""
        self._records = {player: _Record(lot) for lot, player in enumerate(field, start=1)}

    def add(self, result: Result) -> None:
        """Count a game among players of the field. A seat without rivals does not count."""
        seats = list(zip(result.players, result.places, strict=True))
        best = min(result.places, default=None)
        for player, place in seats:
            record = self._records[player]
            rivals = halves = 0
            for rival, rival_place in seats:
                if rival != player:
                    rivals += 1
                    halves += (place < rival_place) + (place <= rival_place)
                    record.met[rival] += 1
            if rivals:
                record.games += 1
                record.score += _PARTS * halves // (2 * rivals)
                if place == best:
                    record.wins += _PARTS // result.places.count(best)

    def score(self, player: int) -> float:
        """The mean score, for pairing: 0.5 before any game, so that an early bye is neutral."""
        record = self._records[player]
        return record.score / (_PARTS * record.games) if record.games else 0.5

    def standings(self) -> list[Standing]:
        """The whole field, best first. Players without a game come last."""
        merits = self._merits()
        # The sort is stable, even in reverse, so equal merits stay in the order of the lot.
        order = sorted(merits, key=merits.__getitem__, reverse=True)
        standings = []
        for index, player in enumerate(order):
            record, merit = self._records[player], merits[player]
            neighbours = order[max(index - 1, 0) : index] + order[index + 1 : index + 2]
            standings.append(
                Standing(
                    player=player,
                    rank=index + 1,
                    score=float(merit.score),
                    opponents=float(merit.opponents),
                    wins=record.wins / _PARTS,
                    games=record.games,
                    lot=record.lot,
                    decided_by=_tie_break(merit, [merits[other] for other in neighbours]),
                )
            )
        return standings

    def _merits(self) -> dict[int, _Merit]:
        # On a common denominator the sums over opponents are of integers, not of slow fractions.
        games = {player: record.games or 1 for player, record in self._records.items()}
        common = lcm(*games.values())
        means = {
            player: record.score * (common // games[player])
            for player, record in self._records.items()
        }
        return {
            player: _Merit(
                played=record.games > 0,
                score=Fraction(means[player], _PARTS * common),
                opponents=Fraction(
                    sum(means[rival] * times for rival, times in record.met.items()),
                    _PARTS * common * (sum(record.met.values()) or 1),
                ),
                wins=record.wins,
            )
            for player, record in self._records.items()
        }


def _tie_break(merit: _Merit, neighbours: Sequence[_Merit]) -> str:
    level = [n for n in neighbours if (n.played, n.score) == (merit.played, merit.score)]
    if merit in level:
        return "lot"
    if any(other.opponents == merit.opponents for other in level):
        return "wins"
    return "opponents" if level else ""
