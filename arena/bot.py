"""Write a bot as one function: `run(choose)` speaks the protocol for it.

This module is imported inside the sandbox, where only it, `arena.sioux` and `arena.batch` exist.
"""

import io
import json
import random
import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from arena.sioux import Event, Position

__all__ = ["Choose", "Turn", "run"]


class Turn:
    """One decision of one seat. Nothing in it is shared with the real game or with a rival."""

    __slots__ = (
        "_position",
        "_state",
        "events",
        "legal",
        "memory",
        "phase",
        "rng",
        "seat",
        "time_left_ms",
    )

    seat: int
    """Your seat, from 0."""
    legal: list[str]
    """The two or more actions to choose among."""
    phase: str
    """`hunt`, `shaman`, `challenge`, `duel` or `gift`."""
    events: list[Event]
    """All that happened since your last turn, oldest first."""
    time_left_ms: int
    """What remains of your time for the whole game."""
    rng: random.Random
    """Seeded once a game. Draw only from this, and the same seed repeats the same game."""
    memory: dict[str, Any]
    """Yours to fill. It is empty at the start of each game."""

    def __init__(
        self, request: Mapping[str, Any], rng: random.Random, memory: dict[str, Any]
    ) -> None:
        """Wrap a `turn` request. Give every turn of a game the same `rng` and `memory`."""
        self.seat = request["seat"]
        self.legal = request["legal"]
        self.phase = request["phase"]
        self.events = request["events"]
        self.time_left_ms = request["time_left_ms"]
        self.rng = rng
        self.memory = memory
        self._state = request["state"]
        self._position: Position | None = None

    @property
    def position(self) -> Position:
        """The whole public position, rebuilt on first use."""
        if self._position is None:
            self._position = Position.from_state(self._state)
        return self._position

    def __repr__(self) -> str:
        return f"<Turn seat {self.seat}, {self.phase}: {self.legal}>"


Choose = Callable[[Turn], str]
"""A bot: a function that returns one of `turn.legal`."""


class InputInChoose(RuntimeError):
    """Nothing comes on stdin until the bot has replied, so reading it would wait for ever."""


class _NoInput(io.TextIOBase):
    def read(self, *_: object) -> NoReturn:
        raise InputInChoose("do not call input() or read stdin inside choose: use the turn")

    readline = read


def run(choose: Choose) -> None:
    """Play games on stdin and stdout until stdin closes.

    Meanwhile `print` goes to stderr, and so to the bot's log, where it cannot garble a reply,
    and `input` raises an error.
    """
    replies, sys.stdout = sys.stdout, sys.stderr
    requests, sys.stdin = sys.stdin, _NoInput()
    rng = random.Random(0)
    memory: dict[str, Any] = {}
    try:
        for line in requests:
            if line.isspace():
                continue
            request = json.loads(line)
            if request["type"] == "turn":
                action = choose(Turn(request, rng, memory))
            elif request["type"] == "start":
                rng, memory = random.Random(request["seed"]), {}
                action = "ready"
            else:
                continue
            replies.write(json.dumps({"id": request["id"], "action": action}) + "\n")
            replies.flush()
    finally:
        sys.stdin, sys.stdout = requests, replies
