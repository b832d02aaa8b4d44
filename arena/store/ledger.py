"""Keep the ratings' tables in step with the games.

Recording a game, rebuilding the ratings and verifying them all go through `enter`.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from sqlmodel import Session

from arena.ratings import classic
from arena.ratings.pairs import FIELDS, pair_sums
from arena.ratings.results import Result
from arena.store import bots
from arena.store.database import sql
from arena.store.tables import OVERALL

TABLES = ("tally", "pair", "seen", "history")
_AT_A_TIME = 5000
_NO_SUMS = [0] * len(FIELDS)


def _upsert(table: str, keys: int, added: Sequence[str], raised: Sequence[str] = ()) -> str:
    changes = [f"{name} = {name} + excluded.{name}" for name in added]
    changes += [f"{name} = max({name}, excluded.{name})" for name in raised]
    values = ",".join("?" * (keys + len(changes)))
    return f"INSERT INTO {table} VALUES ({values}) ON CONFLICT DO UPDATE SET {', '.join(changes)}"


_ADD_PAIR = _upsert("pair", 3, ("ahead", "level", "behind", *FIELDS))
_ADD_TALLY = _upsert(
    "tally",
    2,
    ("games", "distinct_games", "win_sixtieths", "faults", "cpu_ms"),
    ("slowest_ms", "peak_kib"),
)


class Scored(NamedTuple):
    """A game as the ratings see it: without the seats of disqualified bots."""

    id: int
    round: int
    fingerprint: int
    result: Result
    figures: list[tuple[int, ...]]
    """By seat: faults, CPU time, slowest move and peak memory."""


def scored(session: Session, run_id: int, first_id: int = 0) -> Iterator[Scored]:
    """A run's games in schedule order, from `first_id` on."""
    out = bots.disqualified(session)
    rows = sql(session).execute(
        "SELECT id, round, fingerprint, version_id, place, fault IS NOT NULL, cpu_ms, slowest_ms, "
        "peak_kib FROM game INDEXED BY ix_game_run_id CROSS JOIN seat ON game_id = id "
        "WHERE run_id = ? AND id >= ? ORDER BY id, seat",
        (run_id, first_id),
    )
    for (game_id, number, fingerprint), group in groupby(rows, key=itemgetter(0, 1, 2)):
        seats = [row for row in group if row[3] not in out]
        if len(seats) > 1:
            result = Result(tuple([row[3] for row in seats]), tuple([row[4] for row in seats]))
            yield Scored(game_id, number, fingerprint, result, [row[5:] for row in seats])


def enter(session: Session, run_id: int, first_id: int) -> None:
    """Count the games just added to a run."""
    if _count(session, run_id, first_id):
        sql(session).execute(
            "UPDATE run SET stale = 1 WHERE id > ? AND rated AND played > 0 AND NOT stale",
            (run_id,),
        )


def rebuild(session: Session) -> None:
    """Work out all ratings afresh from the games."""
    for table in TABLES:
        sql(session).execute(f"DELETE FROM {table}")
    count_all(session)
    sql(session).execute("UPDATE run SET stale = 0 WHERE stale")


def count_all(session: Session) -> None:
    """Fill the empty TABLES."""
    for run_id, _ in _rated_runs(sql(session), 0):
        _count(session, run_id, 0)


def refresh(session: Session) -> None:
    """Redo overall classic Elo for the runs that an earlier one has overtaken."""
    connection, stale = sql(session), first_stale(session)
    if stale is None:
        return
    connection.execute(
        "DELETE FROM history WHERE version_id IN (SELECT id FROM version) AND run_id >= ?", (stale,)
    )
    for run_id, is_tournament in _rated_runs(connection, stale):
        for games in _batches(scored(session, run_id)):
            _add_history(connection, run_id, is_tournament, games)
    connection.execute("UPDATE run SET stale = 0 WHERE stale")


def first_stale(session: Session) -> int | None:
    run_id: int | None = (
        sql(session).execute("SELECT min(id) FROM run WHERE stale = 1").fetchone()[0]
    )
    return run_id


def classic_elo(session: Session, scope: int, players: Collection[int]) -> dict[int, float]:
    """Classic Elo now. What is stale is redone on the fly, so that reading never writes."""
    connection = sql(session)
    if scope != OVERALL:
        return _elo_in_tournament(connection, scope, players)
    stale = first_stale(session)
    ratings = _overall_elo(connection, stale - 1 if stale else 2**62, players)
    for run_id, _ in _rated_runs(connection, stale) if stale else ():
        for game in scored(session, run_id):
            ratings |= classic.rate(ratings, game.result)
    return ratings


def _rated_runs(connection: sqlite3.Connection, first_id: int) -> list[tuple[int, bool]]:
    query = "SELECT id, kind = 'tournament' FROM run WHERE rated AND id >= ? ORDER BY id"
    return connection.execute(query, (first_id,)).fetchall()


def _count(session: Session, run_id: int, first_id: int) -> bool:
    """Returns whether the run is rated."""
    connection = sql(session)
    query = "SELECT rated, kind = 'tournament' FROM run WHERE id = ?"
    rated, is_tournament = connection.execute(query, (run_id,)).fetchone()
    for games in _batches(scored(session, run_id, first_id)) if rated else ():
        for scope in (OVERALL, run_id) if is_tournament else (OVERALL,):
            _add_sums(connection, scope, games)
        _add_history(connection, run_id, is_tournament, games)
    return bool(rated)


def _batches(games: Iterator[Scored]) -> Iterable[list[Scored]]:
    return iter(lambda: list(islice(games, _AT_A_TIME)), [])


def _add_sums(connection: sqlite3.Connection, scope: int, games: list[Scored]) -> None:
    tallies: dict[int, list[int]] = {}
    fresh: list[Result] = []
    repeats: list[Result] = []
    for game in games:
        query = "INSERT OR IGNORE INTO seen VALUES (?, ?)"
        is_new = connection.execute(query, (scope, game.fingerprint)).rowcount
        (fresh if is_new else repeats).append(game.result)
        players, places = game.result
        for player in set(players):
            tally = tallies.setdefault(player, [0] * 7)
            tally[0] += 1
            tally[1] += is_new
        best = min(places)
        for player, place, (fault, cpu, slowest, peak) in zip(
            players, places, game.figures, strict=True
        ):
            tally = tallies[player]
            tally[2] += 60 // places.count(best) if place == best else 0
            tally[3] += fault
            tally[4] += cpu
            tally[5:] = max(tally[5], slowest), max(tally[6], peak)
    connection.executemany(_ADD_TALLY, [(scope, key, *row) for key, row in tallies.items()])
    rows = [(scope, *pair, *sums[:3], *sums) for pair, sums in pair_sums(fresh).items()]
    rows += [(scope, *pair, *sums[:3], *_NO_SUMS) for pair, sums in pair_sums(repeats).items()]
    connection.executemany(_ADD_PAIR, sorted(rows))


def _add_history(
    connection: sqlite3.Connection, run_id: int, is_tournament: bool, games: list[Scored]
) -> None:
    players = {player for game in games for player in game.result.players}
    overall = _overall_elo(connection, run_id, players)
    own = _elo_in_tournament(connection, run_id, players) if is_tournament else {}
    rows = []
    for game in games:
        changed = classic.rate(overall, game.result)
        overall |= changed
        if is_tournament:
            own |= classic.rate(own, game.result)
        rows += [(player, run_id, game.id, elo, own.get(player)) for player, elo in changed.items()]
    connection.executemany("INSERT INTO history VALUES (?,?,?,?,?)", sorted(rows))


def _overall_elo(
    connection: sqlite3.Connection, up_to_run: int, players: Collection[int]
) -> dict[int, float]:
    query = (
        "SELECT overall FROM history WHERE version_id = ? AND run_id <= ? "
        "ORDER BY run_id DESC, game_id DESC LIMIT 1"
    )
    return {p: elo for p in players for (elo,) in connection.execute(query, (p, up_to_run))}


def _elo_in_tournament(
    connection: sqlite3.Connection, run_id: int, players: Collection[int]
) -> dict[int, float]:
    query = (
        "SELECT in_tournament FROM history WHERE version_id = ? AND run_id = ? "
        "ORDER BY game_id DESC LIMIT 1"
    )
    return {p: elo for p in players for (elo,) in connection.execute(query, (p, run_id))}
