"""The plain values that flow through the arena: a game spec goes in, a game record comes out."""

import hashlib
import hmac
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

from arena.game import Json
from arena.plugins import Plugin
from arena.rulesets import Ruleset

RECORD_FORMAT = 1
_DAY_MS = 86_400_000
_PLAIN_FIELDS = ("id", "tournament", "rated", "keep_alive", "played_at")
_OTHER_FIELDS = ("format", "rules", "limits", "sandbox", "seats", "moves", "draws")

FaultKind = Literal["timeout", "crash", "memory", "illegal", "protocol", "flood"]
Log = tuple[tuple[int | None, str], ...]
"""What a bot printed, in pieces, each with the move it was last asked for (None: the start)."""


class Limits(NamedTuple):
    """Each with what it limits and its range. Flags, files and schemas are made from this."""

    move_ms: Annotated[int, "A bot's time for one move.", 1, _DAY_MS] = 1000
    game_ms: Annotated[int, "Its time for all its moves in a game.", 1, _DAY_MS] = 10_000
    start_ms: Annotated[int, "Its time to start.", 1, _DAY_MS] = 5000
    memory_mb: Annotated[int, "Its memory.", 16, 1 << 20] = 512


LIMITS: dict[str, tuple[str, int, int]] = {
    key: hint.__metadata__ for key, hint in get_type_hints(Limits, include_extras=True).items()
}


class Fault(NamedTuple):
    kind: FaultKind
    move: int | None
    detail: str


class Move(NamedTuple):
    phase: str
    actions: tuple[str | None, ...]


class Player(NamedTuple):
    """One stored version of a bot."""

    id: int
    name: str
    version: int
    hash: str

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


class Slot(NamedTuple):
    """Where a game stands in its run's schedule. All count from 1."""

    round: int
    table: int
    game: int


class GameSpec(NamedTuple):
    """All that a worker needs to play one game."""

    slot: Slot
    players: tuple[Player, ...]
    seed: bytes
    rules: Ruleset
    limits: Limits
    keep_alive: bool = False
    transcript: bool = False
    barred: tuple[int, ...] = ()
    """Seats whose bots are not started, and forfeit at once."""
    deal: range = range(0)
    """If its deal is played in every rotation of the seats, the numbers of those games."""


class SeatResult(NamedTuple):
    place: int
    points: float
    fault: Fault | None = None
    cpu_ms: int = 0
    slowest_ms: int = 0
    peak_kib: int = 0
    time_left: tuple[int, ...] = ()
    """The `time_left_ms` of each turn request, the only part of its input that moves don't fix."""
    log: Log = ()
    cause: str | None = None
    """The name of its fault's `referee.seat.Cause`, which leads to advice."""


class Outcome(NamedTuple):
    """What happened in one game."""

    seats: tuple[SeatResult, ...]
    summary: Json
    """The game's own fields of the record."""
    moves: tuple[Move, ...]
    sandbox: str = "none"
    transcript: tuple[tuple[int, str, str], ...] = ()
    """If asked for: each line with its seat and `to`, `from` or `stderr`."""
    draws: tuple[int, ...] = ()
    """Those of the game's `Chance`."""


Played = tuple[GameSpec, Outcome]


class GameRecord(NamedTuple):
    """A stored game."""

    id: int
    tournament: str | None
    slot: Slot
    rated: bool
    rules: Ruleset
    limits: Limits
    keep_alive: bool
    played_at: str
    players: tuple[Player, ...]
    outcome: Outcome

    def to_json(self, logs: bool = False) -> dict[str, Any]:
        outcome = self.outcome
        fields = {
            "format": RECORD_FORMAT,
            "id": self.id,
            "tournament": self.tournament,
            **self.slot._asdict(),
            "rated": self.rated,
            "played_at": self.played_at,
            "rules": self.rules.options,
            "limits": self.limits._asdict(),
            "sandbox": outcome.sandbox,
            "keep_alive": self.keep_alive,
            "seats": [
                _seat_json(player, seat, logs)
                for player, seat in zip(self.players, outcome.seats, strict=True)
            ],
        }
        fields |= {key: value for key, value in outcome.summary.items() if key not in fields}
        fields["moves"] = [
            {"phase": move.phase, "actions": [*move.actions]} for move in outcome.moves
        ]
        return fields | {"draws": [*outcome.draws]} if outcome.draws else fields

    @classmethod
    def from_json(cls, fields: Json, plugin: Plugin) -> "GameRecord":
        """The reverse of `to_json`, without clocks and logs, and with 0 for each player's id."""
        seats, ours = fields["seats"], (*_PLAIN_FIELDS, *Slot._fields, *_OTHER_FIELDS)
        outcome = Outcome(
            tuple(map(_seat_from_json, seats)),
            {key: value for key, value in fields.items() if key not in ours},
            tuple(Move(move["phase"], tuple(move["actions"])) for move in fields["moves"]),
            fields["sandbox"],
            draws=tuple(fields.get("draws", ())),
        )
        return cls(
            **{key: fields[key] for key in _PLAIN_FIELDS},
            slot=Slot(*(fields[key] for key in Slot._fields)),
            rules=Ruleset(plugin, fields["rules"]),
            limits=Limits(**{key: fields["limits"][key] for key in Limits._fields}),
            players=tuple(Player(0, seat["bot"], seat["version"], seat["hash"]) for seat in seats),
            outcome=outcome,
        )


def _seat_from_json(seat: Json) -> SeatResult:
    fault = Fault(*(seat["fault"][key] for key in Fault._fields)) if seat["fault"] else None
    usage = seat["cpu_ms"], seat["slowest_ms"], round(seat["peak_mb"] * 1024)
    return SeatResult(seat["place"], seat["points"], fault, *usage)


def _seat_json(player: Player, seat: SeatResult, logs: bool) -> dict[str, Any]:
    fields = {
        "bot": player.name,
        "version": player.version,
        "hash": player.hash,
        "place": seat.place,
        "points": seat.points,
        "fault": seat.fault and seat.fault._asdict(),
        "cpu_ms": seat.cpu_ms,
        "slowest_ms": seat.slowest_ms,
        "peak_mb": megabytes(seat.peak_kib),
    }
    return fields | {"log": log_text(seat.log)} if logs else fields


def megabytes(kib: int) -> float:
    return round(kib / 1024, 1)


def log_text(log: Log) -> str:
    return "".join(text for _, text in log)


def derive(key: str | bytes, *labels: object) -> bytes:
    """A secret for one purpose. It tells nothing of `key`, or of those for other labels."""
    secret = key.encode() if isinstance(key, str) else key
    return hmac.digest(secret, "/".join(map(str, labels)).encode(), hashlib.sha256)


def derive_number(key: str | bytes, *labels: object) -> int:
    """`derive` as a number below 2^53, which every language's JSON reader keeps exact."""
    return int.from_bytes(derive(key, *labels)[:8]) >> 11
