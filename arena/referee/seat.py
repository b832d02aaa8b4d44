"""What the referee needs of a seat. A process, a person or a recording can fill one."""

from enum import Enum, auto
from typing import NamedTuple, Protocol

from arena.records import FaultKind


class Request(NamedTuple):
    id: int
    legal: tuple[str, ...]
    move: int | None
    """The index that this move will have in the record; None for `start`."""
    line: bytes


class Cause(Enum):
    """Why a bot forfeited, for a program to act on. The detail says it to a person."""

    # timeout
    GAME_TIME = auto()
    COMPUTING = auto()
    BETWEEN_TURNS = auto()
    SUSPENDED = auto()
    REQUEST_UNREAD = auto()
    LINE_UNENDED = auto()
    LINE_SHARED = auto()
    NOT_JSON = auto()
    NOT_FLUSHED = auto()
    # crash
    NOT_STARTED = auto()
    LEFT_EARLY = auto()
    BAD_ADDRESS = auto()
    DIED = auto()
    # memory
    MEMORY = auto()
    THREADS = auto()
    KERNEL_OBJECTS = auto()
    # protocol, illegal and flood
    WRONG_ID = auto()
    ACTION_TYPE = auto()
    NOT_LEGAL = auto()
    OUTPUT = auto()


class Forfeit(NamedTuple):
    kind: FaultKind
    detail: str
    """Public, so it holds nothing that only this seat may know."""
    cause: Cause | None = None
    """Known while the bot's process is at hand. It is not recorded."""


class Seat(Protocol):
    def time_left_ms(self) -> int: ...

    def ask(self, request: Request) -> None:
        """Put the request to the seat, without waiting for it."""

    def answer(self) -> str | Forfeit:
        """Wait for one of the legal actions. After a Forfeit the seat is not spoken to again."""

    def finish(self, line: bytes, moves: int) -> None:
        """Deliver the `end` message of a game of that many moves."""
