"""Read the running sums. A scope is a season's id or a tournament's run id."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import Session

from arena.ratings.lineups import Moments, PairSums
from arena.ratings.results import Result, Tally
from arena.store import history, point_sums
from arena.store.bots import BotVersion
from arena.store.connection import number_from, sql, whole_numbers
from arena.store.schema import FOR_ELO
from arena.store.scored import in_scope

if TYPE_CHECKING:
    from arena.ratings.uncertainty import Integers


class Record(NamedTuple):
    """How often one bot finished ahead of, level with and behind another."""

    ahead: int
    level: int
    behind: int


class SeatTotal(NamedTuple):
    version_id: int
    seat: int
    is_filler: bool
    """Games in which it only filled a seat of a race say something of the seat, but not of it."""
    games: int
    score: int
    """In PARTS."""
    points: int | None = None
    """Of a stage that is ranked by them, in the units of `points.POINT`."""


def seat_totals(session: Session, scope: int, stage: int | None = None) -> list[SeatTotal]:
    """Of one stage, or of the whole scope, in which a version's seat may then come up again."""
    query = (
        "SELECT version_id, seat, is_filler, games, score FROM seat_total "
        "WHERE scope = ? AND stage = coalesce(?, stage)"
    )
    return [SeatTotal(*row) for row in sql(session).execute(query, (scope, stage))]


def seats_with_points(session: Session, run_id: int, stage: int) -> list[SeatTotal]:
    """The `seat_totals` of a stage that is ranked by points."""
    own, filled = (point_sums.by_number(session, run_id, stage, k) for k in ("seat", "filler"))
    return [
        each._replace(points=(filled if each.is_filler else own)[each.version_id, each.seat].total)
        for each in seat_totals(session, run_id, stage)
    ]


def has_points(session: Session, scope: int) -> bool:
    """Whether points rank a tournament, or any run of a season."""
    query = "SELECT count(lowest_points) FROM run WHERE ? IN (id, season)"
    return bool(number_from(session, query, scope))


def tallies(session: Session, scope: int, only: Collection[int] | None = None) -> dict[int, Tally]:
    """By version id, for those with a rated game: all, or `only` these."""
    query = f"SELECT version_id, {', '.join(Tally._fields)} FROM tally WHERE scope = ?"
    query += "" if only is None else f" AND version_id IN ({','.join(map(str, only))})"
    return {key: Tally(*row) for key, *row in sql(session).execute(query, (scope,))}


class StoredEvidence:
    """The `ratings.method.Evidence` of one scope."""

    def __init__(self, session: Session, scope: int, stored: Mapping[int, BotVersion]) -> None:
        self._session, self._scope, self._stored = session, scope, stored

    def results(self) -> Iterator[Result]:
        return (game.result for game in in_scope(self._session, self._scope))

    def pair_sums(self) -> "Integers":
        source = "pair WHERE scope = ? AND weight > 0"
        return whole_numbers(self._session, ("a", "b", *PairSums._fields), source, self._scope)

    def one_sided(self) -> "Integers":
        source = "one_sided WHERE scope = ?"
        return whole_numbers(self._session, ("a", "b", *PairSums._fields), source, self._scope)

    def moments(self) -> "Integers":
        return moments(self._session, self._scope, FOR_ELO)

    def bots(self) -> dict[int, str]:
        return {key: each.player.name for key, each in self._stored.items()}

    def classic_elo(self) -> dict[int, float]:
        return history.classic_elo(self._session, self._scope, tallies(self._session, self._scope))


def moments(session: Session, scope: int, stage: int) -> "Integers":
    """Rows of a version id and its `Moments`, in ascending order."""
    source = "moments WHERE scope = ? AND stage = ?"
    rows = whole_numbers(session, ("version_id", *Moments._fields), source, scope, stage)
    return rows[rows[:, 0].argsort()]


def records(
    session: Session, scope: int, players: Collection[int], rivals: Collection[int]
) -> dict[tuple[int, int], Record]:
    """The record of each of `players` against each of `rivals` that it has met."""
    found = {}
    for low, high, swapped in ((players, rivals, False), (rivals, players, True)):
        rows = sql(session).execute(
            f"SELECT a, b, ahead, level, behind FROM pair WHERE scope = ? "
            f"AND a IN ({','.join(map(str, low))}) AND b IN ({','.join(map(str, high))})",
            (scope,),
        )
        for a, b, *counts in rows:
            found[(b, a) if swapped else (a, b)] = Record(*counts[:: -1 if swapped else 1])
    return found


def rule_sets(session: Session, season: int) -> int:
    """How many a season has mixed. Only games from before a contest was stored can."""
    query = "SELECT count(DISTINCT rules) FROM run WHERE rated AND played > 0 AND season = ?"
    return number_from(session, query, season)
