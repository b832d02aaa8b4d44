"""A seat filled by a person at the terminal, who is told just what a bot would be."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from textwrap import fill

from tabulate import tabulate

from arena.errors import InputError
from arena.game import Event
from arena.records import GameSpec
from arena.referee.runner import GameRunner
from arena.referee.seat import Ending, Seat
from arena.reports.narration import primer, seat_names, sentence
from arena.rulesets import Ruleset, blaming
from arena.sandbox.command import Command

_WIDTH = 96
_KEYS = "Type a choice, or its first letter, and press Enter. `help` explains, and `quit` leaves."
_OPEN_KEYS = "Type an action as a bot would send it. `help` explains, and `quit` leaves."


def play_with_person(
    runner: GameRunner,
    spec: GameSpec,
    bots: Sequence[Command],
    read: Callable[[], str],
    say: Callable[[str], None],
) -> None:
    # The last seat is heard last, so no bot's clock runs while the person thinks.
    runner.play(spec, [*bots, Person(spec.rules, [*seat_names(spec.players), "Player"], read, say)])


class Person(Seat):
    """The last Seat. `names` is by seat, and `read` prompts for a line."""

    def __init__(
        self,
        rules: Ruleset,
        names: Sequence[str],
        read: Callable[[], str],
        say: Callable[[str], None],
    ) -> None:
        self._rules, self._names, self._read_line, self._say = rules, names, read, say
        self._how = _OPEN_KEYS if rules.game.open_actions else _KEYS

    def answer(self) -> str:
        request, game = self.request, self._rules.game
        if request.move is None:
            self._say(fill(primer(self._rules), _WIDTH))
            self._say(f"\nYou are {self._names[-1]}. {self._how}")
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
        accept = self.request.accept
        question += ", for example" if accept else ""
        while True:
            self._say(f"\n{question}:\n  {between.join(legal)}")
            line = self._read_line()
            if not line:
                raise InputError("The input ended before the game did. Play at a terminal.")
            if line.strip() in legal and not accept:
                return line.strip()
            typed = line.strip().lower()
            if typed in ("q", "quit", "exit"):
                raise KeyboardInterrupt
            if typed in ("help", "?"):
                self._say(f"\n{fill(primer(self._rules), _WIDTH)}\n\n{self._how}\n\n{board}")
                continue
            if accept:
                if isinstance(verdict := accept(_as_sent(line.strip(), legal)), str):
                    return verdict
                self._say(f"That is not legal: {verdict.detail}. Try again, or type `help`.")
                continue
            if (synonym := self._rules.game.narrator.synonyms.get(typed, "")) in legal:
                return synonym
            meant = [action for action in legal if action.lower() == typed] or [
                action for action in legal if typed.isalpha() and action.lower().startswith(typed)
            ]
            if len(meant) == 1:
                return meant[0]
            self._say(f"'{typed[:40]}' is not one of your choices. Try again, or type `help`.")


def _as_sent(typed: str, examples: Sequence[str]) -> object:
    """JSON if it is that, and otherwise a string."""
    with suppress(ValueError):
        return typed if typed in examples else json.loads(typed)
    return typed
