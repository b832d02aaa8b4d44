"""Classic Elo after each game. It depends on the order of the games, so it can go stale."""

import sqlite3
from collections.abc import Collection

from sqlmodel import Session

from arena.ratings import classic
from arena.store import seasons
from arena.store.connection import insertion, number_from, sql
from arena.store.scored import RatedRun, Scored, batches, rated_runs, scored

_ADD = insertion("history", "version_id, run_id, game_id, overall, in_tournament")


def refresh(session: Session) -> None:
    """Redo overall classic Elo for the runs that an earlier one has overtaken."""
    connection, stale = sql(session), first_stale(session)
    if not stale:
        return
    connection.execute(
        "DELETE FROM history WHERE version_id IN (SELECT id FROM version) AND run_id >= ?", (stale,)
    )
    for run in rated_runs(session, stale):
        for games in batches(scored(session, run.id)):
            add(session, run, games)
    connection.execute("UPDATE run SET stale = 0 WHERE stale")


def first_stale(session: Session) -> int:
    """0 if no run is."""
    return number_from(session, "SELECT min(id) FROM run WHERE stale = 1")


def classic_elo(session: Session, scope: int, players: Collection[int]) -> dict[int, float]:
    """Classic Elo now. What is stale is redone on the fly, so that reading never writes."""
    if not seasons.is_season(scope):
        return _elo_in_tournament(sql(session), scope, players)
    stale = first_stale(session)
    ratings = _elo_in_season(session, scope, stale - 1 if stale else 2**62, players)
    for run in rated_runs(session, stale) if stale else ():
        for game in scored(session, run.id) if run.season == scope else ():
            ratings |= classic.rate(ratings, game.result)
    return ratings


def add(session: Session, run: RatedRun, games: list[Scored]) -> None:
    connection, players = sql(session), {player for game in games for player in game.result.players}
    own = _elo_in_tournament(connection, run.id, players) if run.is_tournament else {}
    if run.season is not None:
        overall = _elo_in_season(session, run.season, run.id, players)
    elif run.is_tournament:
        overall = dict(own)  # Nothing reads it.
    else:
        return
    rows = []
    for game in games:
        changed = classic.rate(overall, game.result)
        overall |= changed
        if run.is_tournament:
            own |= classic.rate(own, game.result)
        rows += [(player, run.id, game.id, elo, own.get(player)) for player, elo in changed.items()]
    connection.executemany(_ADD, sorted(rows))


def _elo_in_season(
    session: Session, season: int, up_to_run: int, players: Collection[int]
) -> dict[int, float]:
    query = (
        "SELECT overall FROM history WHERE version_id = ? AND run_id BETWEEN ? AND ? "
        "AND (SELECT season FROM run WHERE id = run_id) = ? "
        "ORDER BY run_id DESC, game_id DESC LIMIT 1"
    )
    connection, where = sql(session), (seasons.first_run(session, season), up_to_run, season)
    return {p: elo for p in players for (elo,) in connection.execute(query, (p, *where))}


def _elo_in_tournament(
    connection: sqlite3.Connection, run_id: int, players: Collection[int]
) -> dict[int, float]:
    query = (
        "SELECT in_tournament FROM history WHERE version_id = ? AND run_id = ? "
        "ORDER BY game_id DESC LIMIT 1"
    )
    return {p: elo for p in players for (elo,) in connection.execute(query, (p, run_id))}
