"""Add games to the running sums, from which Elo and standings are read without the games."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import compress, groupby

from arena.ratings.lineups import ONE, Lineup, Moments, PairSums, Sums, by_sitting, discounted
from arena.ratings.results import Result, Tally, meetings, score_parts, win_parts
from arena.ratings.standings import Totals, add_up, by_rival, scores_by
from arena.store import point_sums
from arena.store.codec import digest
from arena.store.connection import insertion
from arena.store.schema import FOR_ELO
from arena.store.scored import Scored, by_deal


def _adding(table: str, keys: str, added: Sequence[str], raised: Sequence[str] = ()) -> str:
    changes = [f"{name} = {name} + excluded.{name}" for name in added]
    changes += [f"{name} = max({name}, excluded.{name})" for name in raised]
    row = insertion(table, ", ".join([keys, *added, *raised]))
    return f"{row} ON CONFLICT ({keys}) DO UPDATE SET {', '.join(changes)}"


_ADD_TALLY = _adding("tally", "scope, version_id", Tally._fields[:-2], Tally._fields[-2:])
_ADD_PAIR = _adding("pair", "scope, a, b", ("ahead", "level", "behind", *PairSums._fields))
_ADD_ONE_SIDED = _adding("one_sided", "scope, a, b", PairSums._fields)
_ADD_MOMENTS = _adding("moments", "scope, stage, version_id", Moments._fields)
_ADD_TOTALS = _adding("stage_total", "scope, stage, version_id", Totals._fields)
_ADD_SEATS = _adding("seat_total", "scope, stage, version_id, seat, is_filler", ("games", "score"))
_ADD_RIVALS = _adding("rival_total", "scope, stage, version_id, rival_id", ("games", "score"))
_ADD_MEETING = _adding("meeting", "scope, stage, a, b", ("games",))
_ADD_SEEN = "INSERT OR IGNORE INTO seen (scope, fingerprint) VALUES (?, ?)"
_GET_LINEUP = "SELECT totals FROM lineup WHERE scope = ? AND stage = ? AND players = ?"
_SET_LINEUP = "REPLACE INTO lineup (scope, stage, players, totals) VALUES (?, ?, ?, ?)"


def add_to_ratings(connection: sqlite3.Connection, scope: int, games: list[Scored]) -> None:
    is_new: list[int] = []
    for deal in by_deal(games):
        is_new += [connection.execute(_ADD_SEEN, (scope, _mark(deal))).rowcount] * len(deal)
    _add_tallies(connection, scope, games, is_new)
    fresh = [game.result for game in compress(games, is_new)]
    sums = _add_lineups(connection, scope, FOR_ELO, fresh, discounted)
    one_sided = [(scope, *pair, *row) for pair, row in sorted(sums.one_sided.items())]
    connection.executemany(_ADD_ONE_SIDED, one_sided)
    records: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    for game in games:
        for a, b, outcome in meetings(game.result):
            records[a, b][1 - outcome] += 1
    rows = [(scope, *pair, *record, *sums.pairs[pair]) for pair, record in sorted(records.items())]
    connection.executemany(_ADD_PAIR, rows)


def add_to_standings(connection: sqlite3.Connection, run_id: int, games: list[Scored]) -> None:
    for stage, group in groupby(games, key=lambda game: game.stage or 1):
        own = list(group)
        played = [(game.result, game.forfeited) for game in own]
        totals = [(run_id, stage, player, *row) for player, row in add_up(played).items()]
        connection.executemany(_ADD_TOTALS, totals)
        pairs = _add_lineups(connection, run_id, stage, [each for each, _ in played], float).pairs
        met = [(run_id, stage, *pair, weight // ONE) for pair, (weight, _) in sorted(pairs.items())]
        connection.executemany(_ADD_MEETING, met)
        add_to_seats(connection, run_id, stage, own)
        rivals = by_rival(result for result, _ in played if result.fillers is not None)
        connection.executemany(_ADD_RIVALS, [(run_id, stage, *row) for row in rivals])
        if own[0].result.points:
            point_sums.add(connection, run_id, stage, own)


def add_to_seats(
    connection: sqlite3.Connection, scope: int, stage: int, games: list[Scored]
) -> None:
    totals = scores_by(
        ((player, seat, player in (game.result.fillers or ())), score)
        for game in games
        for player, seat, score in zip(
            game.result.players,
            game.seats,
            score_parts(game.result._replace(fillers=None)),
            strict=True,
        )
    )
    connection.executemany(_ADD_SEATS, [(scope, stage, *row) for row in totals])


def _add_tallies(
    connection: sqlite3.Connection, scope: int, games: list[Scored], is_new: list[int]
) -> None:
    tallies: defaultdict[int, list[int]] = defaultdict(lambda: [*Tally()])
    for game, new in zip(games, is_new, strict=True):
        players, places = game.result.players, game.result.places
        for player in set(players):
            tallies[player][0] += 1
            tallies[player][1] += new
        for player, wins, fault, (cpu, slowest, peak) in zip(
            players, win_parts(places, game.forfeited), game.forfeited, game.usage, strict=True
        ):
            tally = tallies[player]
            tally[2] += wins
            tally[3] += fault
            tally[4] += cpu
            tally[5:] = max(tally[5], slowest), max(tally[6], peak)
    connection.executemany(_ADD_TALLY, [(scope, key, *row) for key, row in tallies.items()])


def _add_lineups(
    connection: sqlite3.Connection,
    scope: int,
    stage: int,
    results: list[Result],
    weigh: Callable[[int], float],
) -> Sums:
    """Store the lineups and the moments. What the pairs gain is left to the caller."""
    sums = Sums(weigh)
    keys = {sitting: sitting.key for sitting in by_sitting(results)}
    for sitting, key in keys.items():
        for (totals,) in connection.execute(_GET_LINEUP, (scope, stage, key)):
            sums.lineups[sitting] = Lineup(*json.loads(totals))
    sums.add(results)
    lineups = [
        (scope, stage, keys[sitting], str([each.games, each.leads, each.squares]).replace(" ", ""))
        for sitting, each in sums.lineups.items()
    ]
    connection.executemany(_SET_LINEUP, sorted(lineups))
    moments = [(scope, stage, player, *row) for player, row in sums.moments.items()]
    connection.executemany(_ADD_MOMENTS, moments)
    return sums


def _mark(deal: list[Scored]) -> int:
    """Deals share it only if they add the same to the sums, so it cannot matter which is first."""
    fillers = deal[0].result.fillers
    if fillers is None and not deal[1:]:
        return deal[0].fingerprint
    fingerprints = sorted(game.fingerprint for game in deal)
    return digest(json.dumps([fingerprints, None if fillers is None else sorted(fillers)]))
