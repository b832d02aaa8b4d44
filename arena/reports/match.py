"""How one bot did over the games of a match, or of `arena score`."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from arena.ratings.results import PARTS, scores, win_parts
from arena.ratings.shares import Share
from arena.records import SeatResult
from arena.reports.models import AtSeat


class SeatRecord:
    def __init__(self, rotations: int = 1) -> None:
        """So many games in a row have one deal. For the intervals, their mean is one game."""
        self._score, self._wins, self._rotations = Share(), Share(), rotations
        self._deal: list[tuple[float, float]] = []
        self._seats: defaultdict[int, Share] = defaultdict(Share)
        self._sums: dict[str, float] = dict.fromkeys(("place", "points", "faults", "cpu_ms"), 0)
        self._slowest_ms = self._peak_kib = 0
        self.first_fault: str | None = None

    def add(self, results: Sequence[SeatResult], seat: int) -> None:
        own, places = results[seat], [each.place for each in results]
        won = win_parts(places, [bool(each.fault) for each in results])[seat] / PARTS
        score = scores(places)[seat]
        self._seats[seat].add(score)
        self._deal.append((score, won))
        if len(self._deal) == self._rotations:
            self._score.add(fmean(score for score, _ in self._deal))
            self._wins.add(fmean(won for _, won in self._deal))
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
        found = sorted(self._seats.items())
        return [AtSeat(seat=seat, games=each.games, score=each.mean) for seat, each in found]

    def figures(self, repeats: int) -> dict[str, Any]:
        """Means, but for wins and faults. Games that repeat others do not narrow the intervals."""
        games, sums = self._score.games * self._rotations, self._sums
        repeats //= self._rotations
        ends = (*self._wins.interval(repeats), *self._score.interval(repeats))
        return {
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
