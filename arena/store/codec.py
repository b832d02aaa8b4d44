"""The compact forms in which a game's trace and its logs are stored."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import quote, unquote

from pydantic_core import to_json

from arena.game import Json
from arena.records import GameSpec, Log, Move, Outcome
from arena.rulesets import blaming

_NOT_ASKED = "-"
_KEPT_WORDS = 256  # Few, as an open action can be as long as a reply.


class Trace(NamedTuple):
    """How a game went."""

    moves: tuple[Move, ...] = ()
    summary: Json = MappingProxyType({})
    time_left: Sequence[tuple[int, ...]] = ()
    """By seat."""
    draws: tuple[int, ...] = ()


def pack_trace(outcome: Outcome) -> bytes:
    """Deflated text: a line of JSON with the summary, clocks and draws, then a line a move."""
    # A clock is kept as differences, which repeat and so compress.
    clocks = [[b - a for a, b in pairwise((0, *seat.time_left))] for seat in outcome.seats]
    lines = [to_json([outcome.summary, clocks, outcome.draws], inf_nan_mode="null").decode()]
    lines += [" ".join(map(_word, (phase, *actions))) for phase, actions in outcome.moves]
    return zlib.compress("\n".join(lines).encode())


def unpack_trace(packed: bytes) -> Trace:
    """Raises ValueError if the bytes are damaged."""
    try:
        head, *lines = zlib.decompress(packed).decode().split("\n")
        summary, clocks, draws = json.loads(head)
        moves = []
        for line in lines:
            phase, *actions = map(_action, line.split(" "))
            moves.append(Move(phase or "", tuple(actions)))
        time_left = [tuple(accumulate(clock)) for clock in clocks]
        return Trace(tuple(moves), dict(summary), time_left, tuple(draws))
    except (zlib.error, TypeError) as error:
        raise ValueError(error) from error


@lru_cache(maxsize=_KEPT_WORDS)
def _word(action: str | None) -> str:
    """Any action as one word, with percent signs for all that could be misread."""
    return _NOT_ASKED if action is None else quote(action, safe="").replace(_NOT_ASKED, "%2D")


@lru_cache(maxsize=_KEPT_WORDS)
def _action(word: str) -> str | None:
    return None if word == _NOT_ASKED else unquote(word)


def pack_log(log: Log) -> bytes:
    return zlib.compress(json.dumps(log).encode(), 1)


def unpack_log(packed: bytes) -> Log:
    return tuple((move, text) for move, text in json.loads(zlib.decompress(packed)))


def fingerprint(spec: GameSpec, outcome: Outcome) -> int:
    """64 bits that two games share if the same bots played the same moves, however seated.

    Where the same moves can come about by chance, only games with one seed are repeats.
    """
    game = spec.rules.game
    with blaming(game):
        rows = [game.seatless(phase, actions) for phase, actions in outcome.moves]
    columns = zip(*rows, strict=True) if rows else [()] * len(outcome.seats)
    seats = sorted(
        f"{player.id} {seat.place} {seat.points} {' '.join(map(_word, column))}"
        for player, seat, column in zip(spec.players, outcome.seats, columns, strict=True)
    )
    luck = [spec.seed.hex()] if game.repeats_count else map(str, outcome.draws)
    return digest("\n".join([json.dumps(spec.rules.options), *seats, *luck]))


def digest(text: str) -> int:
    """64 bits, as SQLite stores them."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)
