"""How one bot did over the games of a match, or of `arena score`."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from arena.ratings.points import counted_points
from arena.ratings.results import PARTS, scores, win_parts
from arena.ratings.shares import MeanPoints, Share
from arena.records import SeatResult
from arena.reports.models import POINTS, AtSeat


class SeatRecord:
    def __init__(self, rotations: int = 1, lowest_points: float | None = None) -> None:
        """So many games in a row have one deal. For the intervals, their mean is one game.

        With `lowest_points`, points rank.
        """
        self._points = None if lowest_points is None else MeanPoints(lowest_points)
        self._score, self._wins, self._rotations = Share(), Share(), rotations
        self._deal: list[tuple[float, float, float]] = []
        self._seats: defaultdict[int, Share] = defaultdict(Share)
        self._seat_points: defaultdict[int, float] = defaultdict(float)
        self._sums: dict[str, float] = dict.fromkeys(("place", "points", "faults", "cpu_ms"), 0)
        self._slowest_ms = self._peak_kib = 0
        self.first_fault: str | None = None

    def add(self, results: Sequence[SeatResult], seat: int) -> None:
        own, places = results[seat], [each.place for each in results]
        won = win_parts(places, [bool(each.fault) for each in results])[seat] / PARTS
        score, points = scores(places)[seat], own.points
        if self._points:
            points = counted_points(points, bool(own.fault), self._points.floor)
        self._seats[seat].add(score)
        self._seat_points[seat] += points
        self._deal.append((score, won, points))
        if len(self._deal) == self._rotations:
            deal_scores, deal_wins, deal_points = zip(*self._deal, strict=True)
            self._score.add(fmean(deal_scores))
            self._wins.add(fmean(deal_wins))
            if self._points:
                self._points.add(deal_points)
            self._deal.clear()
        for key, value in zip(
            self._sums, (own.place, own.points, bool(own.fault), own.cpu_ms), strict=True
        ):
            self._sums[key] += value
        self._slowest_ms = max(self._slowest_ms, own.slowest_ms)
        self._peak_kib = max(self._peak_kib, own.peak_kib)
        if own.fault and not self.first_fault:
            self.first_fault = own.fault.detail

    def by_seat(self) -> list[AtSeat]:
        rows = []
        for seat, each in sorted(self._seats.items()):
            points = self._seat_points[seat] / each.games if self._points else None
            rows.append(AtSeat(seat=seat, games=each.games, score=each.mean, points=points))
        return rows

    def figures(self, repeats: int) -> dict[str, Any]:
        """Means, but for wins and faults. Games that repeat others do not narrow the intervals."""
        games, sums = self._score.games * self._rotations, self._sums
        repeats //= self._rotations
        ends = (*self._wins.interval(repeats), *self._score.interval(repeats))
        figures = {
            "games": games,
            "wins": round(self._wins.total * self._rotations, 6),
            "score": self._score.mean,
            **{key: total if key == "faults" else total / games for key, total in sums.items()},
            "slowest_ms": self._slowest_ms,
            "peak_mb": self._peak_kib / 1024,
            **dict(
                zip(("win_rate_low", "win_rate_high", "score_low", "score_high"), ends, strict=True)
            ),
        }
        if self._points:
            points = (round(each, 6) for each in self._points.figures(repeats))
            figures |= zip(POINTS, points, strict=True)
        return figures
