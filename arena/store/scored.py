"""Stored games as ratings and standings see them: without the seats that do not count."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from sqlmodel import Session

from arena.ratings.points import counted_points, in_units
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
    seats: list[int]
    """Their numbers at the table."""
    forfeited: list[bool]
    usage: list[tuple[int, ...]]
    """By seat: CPU time, slowest move and peak memory."""


def scored(session: Session, run_id: int, first_id: int = 0) -> Iterator[Scored]:
    """A run's games in the order stored, from `first_id` on."""
    connection, out = sql(session), Eligibility(session).uncounted_versions()
    query = "SELECT lowest_points FROM run WHERE id = ?"
    (lowest,) = connection.execute(query, (run_id,)).fetchone()

    @lru_cache(maxsize=1)
    def about(number: int) -> tuple[int | None, set[int] | None]:
        """A round's stage and contenders."""
        query = "SELECT stage + 1, contenders FROM round WHERE run_id = ? AND number = ?"
        stage, listed = connection.execute(query, (run_id, number)).fetchone() or (None, None)
        return stage, listed and set(json.loads(listed))

    rows = connection.execute(
        "SELECT version_id, place, seat, fault IS NOT NULL, cpu_ms, slowest_ms, peak_kib, points, "
        "id, fingerprint, round, table_no, deal FROM game INDEXED BY ix_game_run_id "
        "CROSS JOIN seat ON game_id = id WHERE run_id = ? AND id >= ? ORDER BY id, seat",
        (run_id, first_id),
    )
    for (game_id, mark, at, table, deal), group in groupby(rows, key=itemgetter(slice(8, None))):
        if len(counted := [row for row in group if row[0] not in out]) < 2:
            continue
        players, places, seats, faults, *_ = zip(*counted, strict=True)
        stage, contenders = about(at)
        fillers = None if contenders is None else set(players) - contenders
        result = Result(players, places, fillers, deal and (at, table, deal))
        if lowest is not None:
            points = (in_units(counted_points(row[7], row[3], lowest)) for row in counted)
            result = result._replace(points=tuple(points))
        by_seat = list(seats), list(map(bool, faults)), [row[4:7] for row in counted]
        yield Scored(game_id, stage, mark, result, *by_seat)


def in_scope(session: Session, scope: int) -> Iterator[Scored]:
    """The rated games of a season or of a tournament."""
    for run in rated_runs(session, 0):
        if scope in (run.season, run.id):
            yield from scored(session, run.id)


def rated_runs(session: Session, first_id: int, last_id: int = LARGEST_ID) -> list[RatedRun]:
    query = "SELECT id, kind = 'tournament', season FROM run WHERE rated AND id BETWEEN ? AND ?"
    rows = sql(session).execute(f"{query} ORDER BY id", (first_id, last_id))
    return list(map(RatedRun._make, rows))


def by_deal(games: Iterable[Scored]) -> Iterator[list[Scored]]:
    return (list(deal) for _, deal in groupby(games, lambda game: game.result.deal or game.id))


def batches(games: Iterator[Scored]) -> Iterable[list[Scored]]:
    """The games of one deal stay together."""
    deals = by_deal(games)
    return iter(lambda: list(chain.from_iterable(islice(deals, _AT_A_TIME))), [])
