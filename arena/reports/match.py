"""How one bot did over the games of a match, or of `arena score`."""

from collections.abc import Sequence
from typing import Any

from arena.ratings.results import PARTS, scores, win_parts
from arena.ratings.shares import Share
from arena.records import SeatResult


class SeatRecord:
    def __init__(self) -> None:
        self._score, self._wins = Share(), Share()
        self._sums: dict[str, float] = dict.fromkeys(("place", "points", "faults", "cpu_ms"), 0)
        self._slowest_ms = self._peak_kib = 0
        self.first_fault: str | None = None

    def add(self, results: Sequence[SeatResult], seat: int) -> None:
        own, places = results[seat], [each.place for each in results]
        self._score.add(scores(places)[seat])
        self._wins.add(win_parts(places, [bool(each.fault) for each in results])[seat] / PARTS)
        for key, value in zip(
            self._sums, (own.place, own.points, bool(own.fault), own.cpu_ms), strict=True
        ):
            self._sums[key] += value
        self._slowest_ms = max(self._slowest_ms, own.slowest_ms)
        self._peak_kib = max(self._peak_kib, own.peak_kib)
        if own.fault and not self.first_fault:
            self.first_fault = own.fault.detail

    def figures(self, repeats: int) -> dict[str, Any]:
        """Means, but for wins and faults. Games that repeat others do not narrow the intervals."""
        games, sums = self._score.games, self._sums
        ends = (*self._wins.interval(repeats), *self._score.interval(repeats))
        return {
            "games": games,
            "wins": round(self._wins.total, 6),
            "score": self._score.mean,
            **{key: total if key == "faults" else total / games for key, total in sums.items()},
            "slowest_ms": self._slowest_ms,
            "peak_mb": self._peak_kib / 1024,
            **dict(
                zip(("win_rate_low", "win_rate_high", "score_low", "score_high"), ends, strict=True)
            ),
        }
