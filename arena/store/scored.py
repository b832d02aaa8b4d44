"""Stored games as ratings and standings see them: without the seats that do not count."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from sqlmodel import Session

from arena.ratings.results import Result
from arena.store.connection import sql
from arena.store.eligibility import Eligibility
from arena.store.schema import LARGEST_ID

_AT_A_TIME = 5000


class RatedRun(NamedTuple):
    id: int
    is_tournament: bool
    season: int | None


class Scored(NamedTuple):
    id: int
    stage: int | None
    """From 1, for a game of a tournament."""
    fingerprint: int
    result: Result
    forfeited: list[bool]
    usage: list[tuple[int, ...]]
    """By seat: CPU time, slowest move and peak memory."""


def scored(session: Session, run_id: int, first_id: int = 0) -> Iterator[Scored]:
    """A run's games in the order stored, from `first_id` on."""
    out = Eligibility(session).uncounted_versions()
    rows = sql(session).execute(
        "SELECT id, stage + 1, fingerprint, version_id, place, fault IS NOT NULL, cpu_ms, "
        "slowest_ms, peak_kib FROM game INDEXED BY ix_game_run_id "
        "LEFT JOIN round ON round.run_id = game.run_id AND number = game.round "
        "CROSS JOIN seat ON game_id = id WHERE game.run_id = ? AND id >= ? ORDER BY id, seat",
        (run_id, first_id),
    )
    for game, group in groupby(rows, key=itemgetter(0, 1, 2)):
        seats = [row for row in group if row[3] not in out]
        if len(seats) > 1:
            result = Result(tuple([row[3] for row in seats]), tuple([row[4] for row in seats]))
            forfeited, usage = [bool(row[5]) for row in seats], [row[6:] for row in seats]
            yield Scored._make((*game, result, forfeited, usage))


def in_scope(session: Session, scope: int) -> Iterator[Scored]:
    """The rated games of a season or of a tournament."""
    for run in rated_runs(session, 0):
        if scope in (run.season, run.id):
            yield from scored(session, run.id)


def rated_runs(session: Session, first_id: int, last_id: int = LARGEST_ID) -> list[RatedRun]:
    query = "SELECT id, kind = 'tournament', season FROM run WHERE rated AND id BETWEEN ? AND ?"
    rows = sql(session).execute(f"{query} ORDER BY id", (first_id, last_id))
    return list(map(RatedRun._make, rows))


def batches(games: Iterator[Scored]) -> Iterable[list[Scored]]:
    return iter(lambda: list(islice(games, _AT_A_TIME)), [])
