"""The compact forms in which a game's course and its logs are stored."""

import hashlib
import json
import zlib
from itertools import accumulate, pairwise
from typing import NamedTuple

from arena.records import GameSpec, Log, Move, Outcome, Winter

_NOT_ASKED = "-"


class Course(NamedTuple):
    moves: tuple[Move, ...]
    winters: tuple[Winter, ...]
    time_left: list[tuple[int, ...]]
    """By seat."""


def pack_course(outcome: Outcome) -> bytes:
    """Deflated text: a line of JSON with the winters and clocks, then a line a move."""
    # A clock is kept as differences, which repeat and so compress.
    clocks = [[b - a for a, b in pairwise((0, *seat.time_left))] for seat in outcome.seats]
    lines = [json.dumps([outcome.winters, clocks], separators=(",", ":"))]
    for phase, actions in outcome.moves:
        lines.append(" ".join([phase, *[action or _NOT_ASKED for action in actions]]))
    return zlib.compress("\n".join(lines).encode())


def unpack_course(packed: bytes) -> Course:
    """Raises ValueError if the bytes are damaged."""
    try:
        head, *lines = zlib.decompress(packed).decode().split("\n")
        winters, clocks = json.loads(head)
        moves = []
        for phase, *actions in map(str.split, lines):
            moves.append(Move(phase, tuple([None if a == _NOT_ASKED else a for a in actions])))
        return Course(
            tuple(moves),
            tuple(Winter(*winter) for winter in winters),
            [tuple(accumulate(clock)) for clock in clocks],
        )
    except (zlib.error, TypeError) as error:
        raise ValueError(error) from error


def pack_log(log: Log) -> bytes:
    return zlib.compress(json.dumps(log).encode(), 1)


def unpack_log(packed: bytes) -> Log:
    return tuple((move, text) for move, text in json.loads(zlib.decompress(packed)))


def fingerprint(spec: GameSpec, outcome: Outcome) -> int:
    """64 bits that two games share if the same bots played the same moves, however seated."""
    # A gift is demanded by seat number, so only the demand counts here.
    rows = [
        [action and str(action.isdigit()) for action in actions] if phase == "gift" else actions
        for phase, actions in outcome.moves
    ]
    columns = zip(*rows, strict=True)
    seats = sorted(
        f"{player.id} {seat.place} {seat.points} {' '.join([a or _NOT_ASKED for a in column])}"
        for player, seat, column in zip(spec.players, outcome.seats, columns, strict=True)
    )
    text = "\n".join([json.dumps(spec.rules.to_json()), *seats])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)
