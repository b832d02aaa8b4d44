"""`arena compare`: two bots in pairs of games that differ in nothing but which of them plays.

They never share a table, where two like bots keep tying and spoil each other's results.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.admission.admit import admit
from arena.admission.entrants import Entrant
from arena.authoring.sparring import Tables
from arena.errors import BrokenBot, InputError
from arena.ratings.points import counted_points
from arena.ratings.results import scores
from arena.ratings.sequential import Comparison, PointsComparison
from arena.records import Played
from arena.store.codec import fingerprint
from arena.store.database import Database
from arena.text import writer_for
from arena.workers import dispatch
from arena.workers.venue import Machine

# After this many pairs in a row that were all seen before, more play would add nothing.
_MOST_REPEATS = 100


class ComparisonResult(NamedTuple):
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
    points: list[float] | None = None
    """The means, if points rank. The verdict is then about these, and not about Elo."""
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None

    @property
    def estimate(self) -> str:
        """Of the difference that the verdict is about."""
        if not self.points:
            return f"{self.elo:+.0f} (95%: {self.elo_low:+.0f} to {self.elo_high:+.0f})"
        figures = self.difference, self.difference_low, self.difference_high
        return "{} (95%: {} to {})".format(*map(self.in_points, figures))

    def in_points(self, number: float | None) -> str:
        return writer_for((self.difference_low, self.difference_high))(number)


def compare(
    machine: Machine, tables: Tables, most_games: int
) -> tuple[list[str], ComparisonResult, bool]:
    """What to call the two, the result, and whether it is only that so far, after Ctrl-C."""
    pairs, interrupted = _Pairs(tables), False

    def so_far() -> str:
        """No time is estimated, since the test mostly stops long before the limit."""
        if not pairs.has_begun:
            return "Comparing"
        now = pairs.report()
        estimate = f"{now.estimate} {'points' if now.points else 'Elo'}"
        return f"Comparing: {estimate} after {now.games:,} of at most {most_games:,} games"

    with machine.open(tables.settings) as venue:
        venue.build([*tables.tried, *tables.field])
        workers, labels = venue.start_workers(), _keep_versions(machine.database, tables.tried)
        try:
            with machine.listener.status() as show:
                for batch in dispatch.play(workers, tables.specs(most_games // 2)):
                    if pairs.add(batch):
                        break
                    show(so_far)
        except KeyboardInterrupt:
            if not (interrupted := pairs.has_begun):
                raise
    return labels, pairs.report(), interrupted


def _keep_versions(database: Database, pair: Sequence[Entrant]) -> list[str]:
    """Store both, so that a later change can be compared with them. Returns what to call them.

    A copy of a bot's folder cannot take the bot's name, and is compared without being stored.
    """
    labels = []
    with database.writing() as session:
        for entrant in pair:
            try:
                labels.append(admit(session, entrant).version.player.label)
            except BrokenBot:
                labels.append(entrant.word)
    return labels


def check_apart(tables: Tables) -> None:
    new, old = tables.tried
    for rival in tables.field:
        if new.hash != old.hash and rival.hash in (new.hash, old.hash):
            raise InputError(
                f"'{rival.word}' is one of the two being compared, and they must not meet. "
                "Take it out of --field."
            )


class _Pairs:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._test, lowest = Comparison(), tables.settings.rules.lowest_points
        self._points = None if lowest is None else PointsComparison(lowest)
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
                if (self._points or self._test).decided or self._repeats_in_a_row >= _MOST_REPEATS:
                    return True
        return False

    def report(self) -> ComparisonResult:
        found = self._test.conclusion()
        report = ComparisonResult(
            verdict=found.outcome,
            elo=round(found.elo, 2),
            elo_low=round(found.low, 2),
            elo_high=round(found.high, 2),
            games=2 * (found.pairs + self._repeats),
            repeats=2 * self._repeats,
            scores=[round(total / found.pairs, 4) for total in self._scores],
            faults=[len(details) for details in self._faults],
            first_faults=[next(iter(details), None) for details in self._faults],
            field=self._tables.names,
        )
        if not self._points:
            return report
        by_points = self._points.conclusion()
        return report._replace(
            verdict=by_points.outcome,
            points=[round(mean, 6) for mean in by_points.means],
            difference=round(by_points.difference, 6),
            difference_low=round(by_points.low, 9),  # It may exclude 0 only narrowly.
            difference_high=round(by_points.high, 9),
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
        if self._points:
            own, lowest = (outcome.seats[seat] for _, outcome in pair), self._points.floor
            self._points.add(*(counted_points(s.points, bool(s.fault), lowest) for s in own))
        self._seen.add(marks)
        self._scores = [total + score for total, score in zip(self._scores, scored, strict=True)]
