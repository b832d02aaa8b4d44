"""A stage's ranking: by mean score, then opponents' score, wins and a seeded lot.

Where points rank, mean points come before all of these.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from arena.ratings.points import POINT, Sum
from arena.ratings.results import PARTS, Result, score_parts, win_parts


class Totals(NamedTuple):
    """A player's games in one stage, with its score and its wins in PARTS."""

    games: int = 0
    score: int = 0
    wins: int = 0
    faults: int = 0

    @property
    def mean(self) -> float:
        """The mean score, for pairing: 0.5 before any game, so that an early bye is neutral."""
        return self.score / (PARTS * self.games) if self.games else 0.5


class Standing(NamedTuple):
    """One line of the ranking."""

    player: int
    score: float
    """The mean share of rivals beaten; 0 without a game."""
    opponents: float
    """The mean score of the opponents, each counted as often as it was met."""
    wins: float
    games: int
    faults: int
    lot: int
    """From 1; the lower wins."""
    decided_by: str
    """The last tie-break needed to part it from a neighbour that is level with it, or ""."""
    points: float | None = None
    """The mean, if points rank and it has a game."""


class _Merit(NamedTuple):
    """What ranks a player, weightiest first. More is better."""

    complete: bool
    played: bool
    points: Fraction | int
    score: Fraction
    opponents: Fraction
    wins: int


def add_up(games: Iterable[tuple[Result, Sequence[bool]]]) -> dict[int, Totals]:
    """Each game comes with who forfeited it, by seat. A forfeit is noted even for a filler."""
    totals: defaultdict[int, list[int]] = defaultdict(lambda: [*Totals()])
    for result, forfeited in games:
        won = win_parts(result.places, forfeited)
        seats = zip(result.players, score_parts(result), won, forfeited, strict=True)
        for player, score, wins, fault in seats:
            if score is not None:
                row = totals[player]
                row[0] += 1
                row[1] += score
                row[2] += wins
            if fault:
                totals[player][3] += 1
    return {player: Totals(*row) for player, row in totals.items()}


def scores_by(scores: Iterable[tuple[tuple[int, ...], int | None]]) -> list[tuple[int, ...]]:
    """Add up pairs of a key and a `score_parts`, into rows of the key's parts, games and score."""
    found = defaultdict(list)
    for key, score in scores:
        if score is not None:
            found[key].append(score)
    return [(*key, len(each), sum(each)) for key, each in found.items()]


def by_rival(results: Iterable[Result]) -> list[tuple[int, ...]]:
    """Each player's games and score with each rival at its table."""
    return scores_by(
        ((player, rival), score)
        for result in results
        for player, score in zip(result.players, score_parts(result), strict=True)
        for rival in result.players
        if rival != player
    )


def rank(
    field: Sequence[int],
    totals: Mapping[int, Totals],
    met: Sequence[Sequence[int]],
    ranked: int | None = None,
    behind: Collection[int] = (),
    points: Mapping[int, Sum] | None = None,
) -> list[Standing]:
    """The field, or the first `ranked` of it, best first.

    Players without a game come after the others, and those that are `behind` with theirs last.
    `field` is in the order of the lot, and so are the rows and columns of `met`. With `points`,
    those rank.
    """
    records = [totals.get(player, Totals()) for player in field]
    merits = _merits(records, met, [player not in behind for player in field])
    scored = [points.get(player) if points else None for player in field]
    for lot, own in enumerate(scored):
        if own:
            merits[lot] = merits[lot]._replace(points=Fraction(own.total, POINT * own.games))
    # The sort is stable, even in reverse, so equal merits stay in the order of the lot.
    order = sorted(range(len(field))[:ranked], key=merits.__getitem__, reverse=True)
    standings = []
    for index, lot in enumerate(order):
        neighbours = order[max(index - 1, 0) : index] + order[index + 1 : index + 2]
        others, by_points = [merits[other] for other in neighbours], bool(scored[lot])
        standings.append(
            Standing(
                player=field[lot],
                score=float(merits[lot].score),
                opponents=float(merits[lot].opponents),
                wins=records[lot].wins / PARTS,
                games=records[lot].games,
                faults=records[lot].faults,
                lot=lot + 1,
                decided_by=_tie_break(merits[lot], others, by_points),
                points=float(merits[lot].points) if by_points else None,
            )
        )
    return standings


def _merits(
    records: Sequence[Totals], met: Sequence[Sequence[int]], complete: Sequence[bool]
) -> list[_Merit]:
    # On a common denominator the sums over opponents are of integers, not of slow fractions.
    common = lcm(*(record.games or 1 for record in records))
    means = [record.score * (common // (record.games or 1)) for record in records]
    return [
        _Merit(
            complete=is_complete,
            played=record.games > 0,
            points=0,
            score=Fraction(mean, PARTS * common),
            opponents=Fraction(sum(map(int.__mul__, means, row)), PARTS * common * (sum(row) or 1)),
            wins=record.wins,
        )
        for record, mean, row, is_complete in zip(records, means, met, complete, strict=True)
    ]


def _tie_break(merit: _Merit, neighbours: Sequence[_Merit], by_points: bool) -> str:
    level = [n for n in neighbours if n[:4] == merit[:4]]  # As far as the score.
    if merit in level:
        return "lot"
    if any(other.opponents == merit.opponents for other in level):
        return "wins"
    if level:
        return "opponents"
    return "score" if by_points and any(n[:3] == merit[:3] for n in neighbours) else ""
