"""`arena compare`: two bots in pairs of games that differ in nothing but which of them plays.

They never share a table, where two like bots keep tying and spoil each other's results.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.authoring.sparring import Tables
from arena.errors import InputError
from arena.ratings.results import scores
from arena.ratings.sequential import Comparison
from arena.records import Played
from arena.store.codec import fingerprint
from arena.tournament.field import Entrant

# After this many pairs in a row that were all seen before, more play would add nothing.
_MOST_REPEATS = 100


class Report(NamedTuple):
    """Lists hold the new bot's figure, then the old one's."""

    verdict: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    repeats: int
    """Games that were played, but left out as repeats."""
    scores: list[float]
    faults: list[int]
    first_faults: list[str | None]
    field: list[str]


def check_apart(new: Entrant, old: Entrant, field: Sequence[Entrant]) -> None:
    for rival in field:
        if new.hash != old.hash and rival.hash in (new.hash, old.hash):
            raise InputError(
                f"'{rival.word}' is one of the two being compared, and they must not meet. "
                "Take it out of --field."
            )


class Trial:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._test = Comparison()
        self._waiting: list[Played] = []
        self._seen: set[tuple[int, ...]] = set()
        self._repeats = self._repeats_in_a_row = 0
        self._scores = [0.0, 0.0]
        self._faults: list[list[str]] = [[], []]

    @property
    def has_begun(self) -> bool:
        """Whether there is anything to report."""
        return bool(self._seen)

    def add(self, batch: Sequence[Played]) -> bool:
        """Count games in schedule order, up to the pair that settles it. Is it settled?"""
        for game in batch:
            self._waiting.append(game)
            if len(self._waiting) == 2:
                self._count(self._waiting)
                self._waiting = []
                if self._test.decided or self._repeats_in_a_row >= _MOST_REPEATS:
                    return True
        return False

    def report(self) -> Report:
        verdict = self._test.verdict()
        return Report(
            verdict=verdict.outcome,
            elo=round(verdict.elo, 2),
            elo_low=round(verdict.low, 2),
            elo_high=round(verdict.high, 2),
            games=2 * (verdict.pairs + self._repeats),
            repeats=2 * self._repeats,
            scores=[round(total / verdict.pairs, 4) for total in self._scores],
            faults=[len(details) for details in self._faults],
            first_faults=[next(iter(details), None) for details in self._faults],
            field=self._tables.names,
        )

    def _count(self, pair: Sequence[Played]) -> None:
        seat, scored = self._tables.seat_in(pair[0][0]), []
        for (_, outcome), faults in zip(pair, self._faults, strict=True):
            scored.append(scores([result.place for result in outcome.seats])[seat])
            if fault := outcome.seats[seat].fault:
                faults.append(fault.detail)
        marks = tuple(fingerprint(*game) for game in pair)
        if marks in self._seen:
            self._repeats += 1
            self._repeats_in_a_row += 1
            return
        self._repeats_in_a_row = 0
        self._test.add(*scored)
        self._seen.add(marks)
        self._scores = [total + score for total, score in zip(self._scores, scored, strict=True)]
