"""Record games, and read them back."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from sqlmodel import Session

from arena.errors import HostError, InputError
from arena.records import (
    Fault,
    GameRecord,
    Limits,
    Outcome,
    Played,
    Player,
    SeatResult,
    Slot,
    megabytes,
)
from arena.referee.replay import discrepancy_under
from arena.rulesets import Ruleset
from arena.store import codec, held_game, rating_tables
from arena.store.connection import insertion, number_from, sql
from arena.store.logs import add_logs
from arena.store.schema import LARGEST_ID, Run

_ADD_GAME = insertion(
    "game",
    "id, run_id, round, table_no, game_no, played_at, sandbox, fingerprint, course, deal, code_id",
)
_ADD_SEAT = insertion(
    "seat",
    "game_id, seat, version_id, place, points, cpu_ms, slowest_ms, peak_kib, fault, fault_move, "
    "fault_detail, fault_cause",
)
# One row a game, seats and all: each row costs a busy server a turn at the GIL.
_GAME = """
    SELECT id, run_id, code_id, round, table_no, game_no, played_at, sandbox, {trace}, (
        SELECT json_group_array(json_array(seat, version_id, name, number, hash, place, points,
            fault, fault_move, fault_detail, cpu_ms, slowest_ms, peak_kib, fault_cause))
        FROM seat JOIN version ON version.id = version_id JOIN bot ON bot.id = bot_id
        WHERE game_id = game.id
    ) FROM game
"""
# A busy server makes mostly lists of games, and by way of records one takes three times as long.
_LISTED = """
    SELECT json_group_array(json_object(
        'id', game.id, 'tournament', run.name, 'round', round, 'table', table_no, 'game', game_no,
        'rated', rated, 'played_at', strftime('%Y-%m-%dT%H:%M:%SZ', played_at, 'unixepoch'),
        'seats', json((
            SELECT json_group_array(json_object(
                'seat', seat, 'bot', bot.name, 'version', number, 'hash', hash, 'place', place,
                'points', points, 'cpu_ms', cpu_ms, 'slowest_ms', slowest_ms, 'peak_kib', peak_kib,
                'fault', json(iif(fault IS NULL, NULL,
                    json_object('kind', fault, 'move', fault_move, 'detail', fault_detail)))
            ))
            FROM seat JOIN version ON version.id = version_id JOIN bot ON bot.id = bot_id
            WHERE game_id = game.id
        ))
    )) FROM game JOIN run ON run.id = run_id WHERE game.id IN ({})
"""


def record(session: Session, run_id: int, batch: Sequence[Played]) -> list[int]:
    """Store the next games of a run, with their effect on the ratings. Returns their ids.

    The games of one deal must be in one batch.
    """
    connection, played_at = sql(session), int(time.time())
    games, seats, logs = [], [], []
    first = last_id(session) + 1
    for game_id, (spec, outcome) in enumerate(batch, start=first):
        mark, trace = codec.fingerprint(spec, outcome), codec.pack_trace(outcome)
        deal = spec.deal.start if spec.deal else None
        course = outcome.sandbox, mark, trace, deal, spec.rules.plugin.code_id
        games.append((game_id, run_id, *spec.slot, played_at, *course))
        for number, (player, seat) in enumerate(zip(spec.players, outcome.seats, strict=True)):
            figures = (seat.place, seat.points, seat.cpu_ms, seat.slowest_ms, seat.peak_kib)
            fault = (*(seat.fault or (None,) * 3), seat.cause)
            seats.append((game_id, number, player.id, *figures, *fault))
            if seat.log:
                logs.append((game_id, number, codec.pack_log(seat.log)))
    connection.executemany(_ADD_GAME, games)
    connection.executemany(_ADD_SEAT, seats)
    add_logs(session, logs)
    connection.execute("UPDATE run SET played = played + ? WHERE id = ?", (len(batch), run_id))
    rating_tables.enter(session, run_id, first)
    ids = [game[0] for game in games]
    if batch:
        _check_overtaken(session, batch[0][0].rules.plugin.code_id, ids)
    return ids


def _check_overtaken(session: Session, code_id: int | None, ids: Sequence[int]) -> None:
    """Code that was stored while these games were played must replay them too."""
    if (newest := held_game.newest_like(session, code_id)) <= (code_id or held_game.FIRST_CODE):
        return
    plugin = held_game.played_by(session, newest)
    if any(discrepancy_under(plugin, get(session, game_id)) for game_id in ids):
        raise InputError(
            f"The game {plugin.game.name} was changed while this ran, and now plays differently. "
            "Start again, or go on with `arena resume`, to play by the new code."
        )


def get(session: Session, game_id: int, logs: bool = False) -> GameRecord:
    reader = _Reader(session, logs=logs)
    for row in reader.rows("WHERE id = ?", min(max(game_id, 0), LARGEST_ID)):
        return reader.record(row)
    raise InputError(f"There is no game {game_id}. `arena games` lists the games.")


def run_of(session: Session, game_id: int) -> Run:
    run_id = number_from(session, "SELECT run_id FROM game WHERE id = ?", game_id)
    return session.get_one(Run, run_id)


def deal_of(session: Session, game_id: int) -> int:
    """At its table, the number of the first game that had its deal."""
    return number_from(session, "SELECT coalesce(deal, game_no) FROM game WHERE id = ?", game_id)


def stream(
    session: Session, run_id: int | None = None, logs: bool = False, trace: bool = True
) -> Iterator[GameRecord]:
    """Games one at a time: runs in the order started, each in schedule order."""
    reader = _Reader(session, trace, logs)
    if run_id is None:
        return map(reader.record, reader.rows("ORDER BY run_id, id"))
    return map(reader.record, reader.rows("WHERE run_id = ? ORDER BY id", run_id))


def of_edition(session: Session, edition: int, after: int = 0) -> Iterator[GameRecord]:
    """The games that an edition of the game's code has played since the one with the id `after`."""
    reader = _Reader(session)
    where = (
        f"WHERE id > ? AND coalesce(code_id, {held_game.FIRST_CODE}) IN "
        "(SELECT id FROM game_code WHERE edition = ?) ORDER BY id"
    )
    return map(reader.record, reader.rows(where, after, edition))


def last_id(session: Session) -> int:
    return number_from(session, "SELECT max(id) FROM game")


def results(session: Session, ids: Sequence[int]) -> list[GameRecord]:
    """These games without their moves, newest first."""
    reader, wanted = _Reader(session, trace=False), ",".join(map(str, ids))
    return list(map(reader.record, reader.rows(f"WHERE id IN ({wanted}) ORDER BY id DESC")))


def listed(session: Session, ids: Sequence[int]) -> list[dict[str, Any]]:
    """The fields that a list shows of these games' records, newest first."""
    (text,) = sql(session).execute(_LISTED.format(",".join(map(str, ids)))).fetchone()
    found: list[dict[str, Any]] = json.loads(text)
    for game in found:
        game["seats"].sort(key=itemgetter("seat"))
        for seat in game["seats"]:
            seat["peak_mb"] = megabytes(seat["peak_kib"])
    return sorted(found, key=itemgetter("id"), reverse=True)


def count(session: Session) -> int:
    return number_from(session, "SELECT sum(played) FROM run")


class _Reader:
    """Turns rows of `game` into records."""

    def __init__(self, session: Session, trace: bool = True, logs: bool = False) -> None:
        self._session, self._sql, self._logs = session, sql(session), logs
        self._select = _GAME.format(trace="course" if trace else "NULL")
        self._runs: dict[tuple[int, int | None], dict[str, Any]] = {}

    def rows(self, clauses: str, *values: int) -> sqlite3.Cursor:
        return self._sql.execute(f"{self._select} {clauses}", values)

    def record(self, row: Sequence[Any]) -> GameRecord:
        game_id, run_id, code_id, *slot, played_at, sandbox, packed, seated = row
        if (run_id, code_id) not in self._runs:
            self._runs = {(run_id, code_id): self._shared_by(run_id, code_id)}
        try:
            trace = codec.Trace() if packed is None else codec.unpack_trace(packed)
        except ValueError:
            raise HostError(f"The moves of game {game_id} are damaged. Restore a backup.") from None
        players, seats = self._seats(game_id, seated, trace)
        return GameRecord(
            id=game_id,
            slot=Slot(*slot),
            **self._runs[run_id, code_id],
            played_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(played_at)),
            players=tuple(players),
            outcome=Outcome(tuple(seats), trace.summary, trace.moves, sandbox, draws=trace.draws),
        )

    def _shared_by(self, run_id: int, code_id: int | None) -> dict[str, Any]:
        query = "SELECT name, rated, rules, limits, keep_alive FROM run WHERE id = ?"
        name, rated, rules, limits, keep_alive = self._sql.execute(query, (run_id,)).fetchone()
        return {
            "tournament": name,
            "rated": bool(rated),
            "rules": Ruleset(held_game.played_by(self._session, code_id), json.loads(rules)),
            "limits": Limits(**json.loads(limits)),
            "keep_alive": bool(keep_alive),
        }

    def _seats(
        self, game_id: int, seated: str, trace: codec.Trace
    ) -> tuple[list[Player], list[SeatResult]]:
        clocks, logs = dict(enumerate(trace.time_left)), {}
        if self._logs:
            rows = self._sql.execute("SELECT seat, pieces FROM log WHERE game_id = ?", (game_id,))
            logs = {seat: codec.unpack_log(pieces) for seat, pieces in rows}
        players, seats = [], []
        for seat, *row in sorted(json.loads(seated)):
            players.append(Player(*row[:4]))
            fault = Fault(*row[6:9]) if row[6] else None
            fields = (*row[4:6], fault, *row[9:12], clocks.get(seat, ()), logs.get(seat, ()))
            seats.append(SeatResult._make((*fields, row[12])))
        return players, seats
