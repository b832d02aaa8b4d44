"""A seat filled by a person at the terminal, who is told just what a bot would be."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import fill
from typing import TextIO

from tabulate import tabulate

from arena.errors import InputError
from arena.game import Event
from arena.referee.seat import Ending, Seat
from arena.reports.narration import primer, sentence
from arena.rulesets import Ruleset, blaming

_WIDTH = 96
_KEYS = "Type a choice, or its first letter, and press Enter. `help` explains, and `quit` leaves."


class Person(Seat):
    """The last Seat. `names` is by seat."""

    def __init__(
        self, rules: Ruleset, names: Sequence[str], keys: TextIO, say: Callable[[str], None]
    ) -> None:
        self._rules, self._names, self._keys, self._say = rules, names, keys, say

    def answer(self) -> str:
        request, game = self.request, self._rules.game
        if request.move is None:
            self._say(fill(primer(self._rules), _WIDTH))
            self._say(f"\nYou are {self._names[-1]}. {_KEYS}")
            return "ready"
        self._tell(request.news)
        with blaming(game):
            board = game.narrator.board(request.view, self._names)
            question = game.narrator.question(request.phase)
        self._say(f"\n{board}")
        return self._read(question, request.legal, board)

    def finish(self, ending: Ending) -> None:
        self._tell(ending.news)
        rows = sorted(zip(ending.places, self._names, ending.points, strict=True))
        self._say(f"\nThe game is over.\n\n{tabulate(rows, ('place', 'who', 'points'))}")

    def _tell(self, news: Iterable[Sequence[Event]]) -> None:
        self._say("")
        for events in news:
            for event in events:
                text = sentence(self._rules.game, event, self._names)
                self._say(fill(text, _WIDTH, subsequent_indent="  "))

    def _read(self, question: str, legal: Sequence[str], board: str) -> str:
        between = " | " if any(" " in action for action in legal) else " "
        while True:
            self._say(f"\n{question}:\n  {between.join(legal)}")
            print("> ", end="", flush=True)
            line = self._keys.readline()
            if not line:
                raise InputError("The input ended before the game did. Play at a terminal.")
            typed = line.strip()
            if typed in legal:
                return typed
            typed = typed.lower()
            if typed in ("q", "quit", "exit"):
                raise KeyboardInterrupt
            if typed in ("help", "?"):
                self._say(f"\n{fill(primer(self._rules), _WIDTH)}\n\n{_KEYS}\n\n{board}")
                continue
            if (synonym := self._rules.game.narrator.synonyms.get(typed, "")) in legal:
                return synonym
            meant = [action for action in legal if action.lower() == typed] or [
                action for action in legal if typed.isalpha() and action.lower().startswith(typed)
            ]
            if len(meant) == 1:
                return meant[0]
            self._say(f"'{typed[:40]}' is not one of your choices. Try again, or type `help`.")
