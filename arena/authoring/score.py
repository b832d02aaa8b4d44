"""`arena score`: how one bot does against a field."""

from typing import NamedTuple

from arena.authoring.sparring import Tables
from arena.reports.match import SeatRecord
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


def score(machine: Machine, tables: Tables, games: int) -> ScoreResult:
    record, seen = SeatRecord(), set()
    with machine.open(tables.settings) as venue:
        venue.build([*tables.tried, *tables.field])
        for batch in venue.play(tables.specs(games), games):
            for spec, outcome in batch:
                record.add(outcome.seats, tables.seat_in(spec))
                seen.add(fingerprint(spec, outcome))
    found = record.figures(repeats := games - len(seen))
    shares = (found["score"], found["score_low"], found["score_high"], found["wins"] / games)
    rounded = (round(share, 4) for share in shares)
    return ScoreResult._make((*rounded, games, repeats, found["faults"], record.first_fault))
