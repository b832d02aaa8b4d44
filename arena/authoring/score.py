"""`arena score`: how one bot does against a field."""

from typing import NamedTuple

from arena.ratings.results import PARTS, scores, win_parts
from arena.ratings.shares import Share
from arena.records import Played
from arena.store.codec import fingerprint


class Report(NamedTuple):
    score: float
    score_low: float
    score_high: float
    win_rate: float
    games: int
    repeats: int
    """Games that repeated earlier ones, and so do not narrow the interval."""
    faults: int
    first_fault: str | None


class Scorecard:
    def __init__(self) -> None:
        self._score, self._wins = Share(), Share()
        self._seen: set[int] = set()
        self._faults: list[str] = []

    def add(self, game: Played, seat: int) -> None:
        results = game[1].seats
        places = [result.place for result in results]
        self._score.add(scores(places)[seat])
        self._wins.add(win_parts(places, [bool(each.fault) for each in results])[seat] / PARTS)
        self._seen.add(fingerprint(*game))
        if fault := results[seat].fault:
            self._faults.append(fault.detail)

    def report(self) -> Report:
        games = self._score.games
        low, high = self._score.interval(repeats := games - len(self._seen))
        return Report(
            score=round(self._score.mean, 4),
            score_low=round(low, 4),
            score_high=round(high, 4),
            win_rate=round(self._wins.mean, 4),
            games=games,
            repeats=repeats,
            faults=len(self._faults),
            first_fault=next(iter(self._faults), None),
        )
