"""What the referee needs of a seat. A process, a person or a recording can fill one."""

from typing import NamedTuple, Protocol

from arena.records import FaultKind


class Request(NamedTuple):
    id: int
    legal: tuple[str, ...]
    move: int | None
    """The index that this move will have in the record; None for `start`."""
    line: bytes


class Forfeit(NamedTuple):
    kind: FaultKind
    detail: str


class Seat(Protocol):
    def time_left_ms(self) -> int: ...

    def ask(self, request: Request) -> None:
        """Put the request to the seat, without waiting for it."""

    def answer(self) -> str | Forfeit:
        """Wait for one of the legal actions. After a Forfeit the seat is not spoken to again."""

    def finish(self, line: bytes, moves: int) -> None:
        """Deliver the `end` message of a game of that many moves."""
