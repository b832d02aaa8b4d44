"""What the referee needs of a seat. A process, a person or a recording can fill one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, NamedTuple

from arena.game import Event, Json
from arena.records import FaultKind


class Request(NamedTuple):
    """A message to a seat. Its values are the game's own, and last until it is answered."""

    id: int
    legal: Sequence[str]
    move: int | None
    """The index that this move will have in the record; None for `start`."""
    line: bytes
    """All of it, as a bot is sent it."""
    phase: str = ""
    view: Json = MappingProxyType({})
    news: Sequence[Sequence[Event]] = ()
    """The events since the seat's last message, step by step."""
    accept: "Callable[[Any], str | Forfeit] | None" = None
    """If the game's actions are open: it judges any JSON value, and `legal` has only examples."""


class Ending(NamedTuple):
    """The `end` message."""

    line: bytes
    moves: int
    """How many the game had."""
    places: Sequence[int]
    points: Sequence[float]
    news: Sequence[Sequence[Event]]


class Cause(Enum):
    """Why a bot forfeited, for a program to act on. The names are stored."""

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
    SILENT = auto()  # Without the sandbox, computing cannot be told from waiting.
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
    REFUSED = auto()
    OUTPUT = auto()


class Forfeit(NamedTuple):
    kind: FaultKind
    detail: str
    """Public, so it holds nothing that only this seat may know."""
    cause: Cause | None = None


class Seat(ABC):
    """By default it has no clock, and does nothing until its answer is wanted."""

    request: Request
    """The latest."""

    def time_left_ms(self) -> int:
        return 0

    def ask(self, request: Request) -> None:
        """Put the request to the seat, without waiting for it."""
        self.request = request

    def wait(self) -> None:
        """Return once its clock has stopped."""
        return

    @abstractmethod
    def answer(self) -> str | Forfeit:
        """Wait for an action that `step` takes. After a Forfeit the seat is not spoken to again."""

    def finish(self, ending: Ending) -> None:
        return


class Absent(Seat):
    """A seat that forfeits at the start."""

    def __init__(self, reason: Forfeit) -> None:
        self._reason = reason

    def answer(self) -> Forfeit:
        return self._reason
