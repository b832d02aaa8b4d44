"""`arena score`: how one bot does against a field."""

from typing import NamedTuple

from arena.authoring.sparring import Tables
from arena.reports.match import SeatRecord
from arena.reports.models import POINTS
from arena.store.codec import fingerprint
from arena.workers.venue import Machine


class ScoreResult(NamedTuple):
    score: float
    score_low: float
    score_high: float
    win_rate: float
    games: int
    repeats: int
    """Games that repeated earlier ones, and so do not narrow the interval."""
    faults: int
    first_fault: str | None
    points: float | None
    points_low: float | None
    points_high: float | None
    """The mean and its interval, if points rank."""


def score(machine: Machine, tables: Tables, games: int) -> ScoreResult:
    lowest = tables.settings.rules.lowest_points
    record, seen = SeatRecord(lowest_points=lowest), set()
    with machine.open(tables.settings) as venue:
        venue.build([*tables.tried, *tables.field])
        for batch in venue.play(tables.specs(games), games):
            for spec, outcome in batch:
                record.add(outcome.seats, tables.seat_in(spec))
                seen.add(fingerprint(spec, outcome))
    found = record.figures(repeats := games - len(seen))
    shares = (found["score"], found["score_low"], found["score_high"], found["wins"] / games)
    rounded = (round(share, 4) for share in shares)
    faults = found["faults"], record.first_fault
    points = (None if lowest is None else found[key] for key in POINTS)
    return ScoreResult._make((*rounded, games, repeats, *faults, *points))
