"""A seat filled by a person at the terminal, who is told just what a bot would be."""

import json
from collections.abc import Callable, Sequence
from textwrap import fill
from typing import Any, TextIO

from tabulate import tabulate

from arena.errors import InputError
from arena.referee.seat import Request
from arena.reports.narration import primer, sentence
from arena.sioux import Event, Position, Rules

_WIDTH = 96
_QUESTIONS = {
    "hunt": "Play a card",
    "shaman": "Choose what your shaman is worth",
    "challenge": "You are about to swap prey. Accept, or challenge to a duel, where a lone raven "
    "stops the swap",
    "duel": "Lay a card, which is then spent. Exactly one raven stops the swap",
    "gift": "You drew level, so you may take a level rival's smallest prey card. Name its seat",
}


class Person:
    """A Seat. `names` is by seat."""

    def __init__(self, names: Sequence[str], keys: TextIO, say: Callable[[str], None]) -> None:
        self._names, self._keys, self._say = names, keys, say
        self._message: dict[str, Any] = {}

    def time_left_ms(self) -> int:
        return 0

    def ask(self, request: Request) -> None:
        self._message = json.loads(request.line)

    def answer(self) -> str:
        message = self._message
        if message["type"] == "start":
            self._say(fill(primer(Rules.from_json(message["rules"])), _WIDTH))
            self._say(
                f"\nYou are {self._names[message['seat']]}. Type a choice, or its first letter, "
                "and press Enter. `quit` leaves."
            )
            return "ready"
        self._tell(message["events"])
        self._show(Position.from_request(message))
        return self._read(_QUESTIONS[message["phase"]], message["legal"])

    def finish(self, line: bytes, moves: int) -> None:
        message = json.loads(line)
        self._tell(message["events"])
        rows = sorted(zip(message["places"], self._names, message["state"]["points"], strict=True))
        self._say(f"\nThe game is over.\n\n{tabulate(rows, ('place', 'who', 'points'))}")

    def _tell(self, events: list[Event]) -> None:
        self._say("")
        for event in events:
            self._say(fill(sentence(event, self._names), _WIDTH, subsequent_indent="  "))

    def _show(self, position: Position) -> None:
        rows = [
            (
                seat,
                name,
                position.points[seat],
                position.totals[seat],
                "+".join(map(str, position.prey[seat])),
                " ".join(position.hands[seat]),
            )
            for seat, name in enumerate(self._names)
        ]
        headers = ("seat", "who", "points", "prey", "cards", "hand")
        self._say(f"\nWinter {position.winter} of 3, hunt {position.hunt}")
        self._say(tabulate(rows, headers, disable_numparse=True))

    def _read(self, question: str, legal: list[str]) -> str:
        while True:
            self._say(f"\n{question}:\n  {' '.join(legal)}")
            print("> ", end="", flush=True)
            line = self._keys.readline()
            if not line:
                raise InputError("The input ended before the game did. Play at a terminal.")
            typed = line.strip().lower()
            if typed in ("q", "quit", "exit"):
                raise KeyboardInterrupt
            for action in legal:
                if typed == action or (typed.isalpha() and action.startswith(typed)):
                    return action
            self._say(f"'{typed[:40]}' is not one of your choices. Try again.")
