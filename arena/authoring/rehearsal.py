"""One game between a bot and rivals that see its choice before they make theirs."""

import json
import random
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from arena.authoring.steering import FORFEIT, SITUATIONS, Actions, Situation, steer
from arena.errors import HostError
from arena.records import Limits, Move, SeatResult, derive
from arena.referee.bot_seat import BotSeat
from arena.referee.game import referee
from arena.referee.poller import PipePoller
from arena.referee.seat import Forfeit, Request, Seat
from arena.referee.table import ceiling_seconds
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.sioux import Position, Rules
from arena.sioux.rules import WINTERS

_MOST_STEERED_HUNTS = 16


class Script(NamedTuple):
    """All that decides a game, apart from the bot."""

    players: int
    seat: int
    seed: int
    aims: tuple[Situation, ...] = ()
    """What the rivals steer for, in this order. With none left they play at random."""
    overrule: bool = False
    """The bot is asked, but its choices are made for it, so nothing it plays can avoid an aim."""


class Rehearsal(NamedTuple):
    script: Script
    result: SeatResult
    moves: tuple[Move, ...]
    mastered: frozenset[Situation]
    """Those in which the bot gave a legal answer."""
    last_asked: Position | None
    """None if it got no further than `start`."""
    forfeit: Forfeit | None
    """The bot's own, with its cause."""
    legal: tuple[str, ...] | None
    """What its last turn offered."""
    turns: int
    start_ms: int
    game_ms: int


def rehearse(
    sandbox: Sandbox, command: Command, limits: Limits, rules: Rules, script: Script
) -> Rehearsal:
    """Raises HostError, and blames no bot, if the arena or the host fails."""
    poller = PipePoller(ceiling_seconds(limits, script.players))
    try:
        with ExitStack() as cleanup:
            cleanup.callback(poller.close)
            bot = BotSeat(sandbox.start(command), poller, limits)
            cleanup.callback(bot.stop, Forfeit("crash", "the game is over"))
            director = _Director(bot, script)
            seats = [
                _Candidate(director, bot) if seat == script.seat else _Directed(director, seat)
                for seat in range(script.players)
            ]
            outcome = referee(seats, derive("check", script.seed), rules, limits)
    except OSError as error:
        raise HostError(f"The host failed during a game: {error}.") from error
    return Rehearsal(
        script,
        bot.measured(outcome.seats[script.seat]),
        outcome.moves,
        frozenset(director.mastered),
        director.last_asked,
        director.forfeit,
        director.legal,
        director.turns,
        director.start_ms,
        limits.game_ms - bot.time_left_ms(),
    )


class _Director:
    """Hears the bot's answer to each move, then decides for the whole table."""

    def __init__(self, bot: Seat, script: Script) -> None:
        self.script = script
        self.mastered: set[Situation] = set()
        self.last_asked: Position | None = None
        self.forfeit: Forfeit | None = None
        self.legal: tuple[str, ...] | None = None
        self.turns = self.start_ms = 0
        self._bot = bot
        self._rng = random.Random(script.seed)
        self._aims = script.aims
        self._due: Request | None = None
        self._asked_at = 0.0
        self._decided: tuple[int | None, list[str | Forfeit]] | None = None

    def ask_bot(self, request: Request) -> None:
        self._due, self._asked_at = request, time.monotonic()
        self._bot.ask(request)

    def answer(self, seat: int, request: Request) -> str | Forfeit:
        if self._decided is None or self._decided[0] != request.move:
            self._decided = request.move, self._decide(request)
        return self._decided[1][seat]

    def _decide(self, request: Request) -> list[str | Forfeit]:
        seat, said = self.script.seat, self._hear()
        answers: list[str | Forfeit] = ["ready"] * self.script.players
        if request.move is not None:
            position = _position_in(request)
            answers = [action or "" for action in self._steer(position, said)]
            if FORFEIT in self._aims and (position.winter, position.hunt) == (WINTERS, 1):
                answers[seat - 1] = Forfeit("crash", "it left to show the bot a forfeit")
        if isinstance(said, Forfeit):
            answers[seat] = said
        return answers

    def _hear(self) -> str | Forfeit | None:
        """The bot's answer, or None if it was not asked this time."""
        request, self._due = self._due, None
        if request is None:
            return None
        said, faced = self._bot.answer(), set()
        if request.move is None:
            self.start_ms = round((time.monotonic() - self._asked_at) * 1000)
        else:
            self.turns += 1
            self.legal = request.legal
            self.last_asked = position = _position_in(request)
            faced = {each for each in SITUATIONS if each.faces(position, self.script.seat)}
        if isinstance(said, Forfeit):
            self.forfeit, self._aims = said, ()
        else:
            self.mastered |= faced
            self._aims = tuple(aim for aim in self._aims if aim not in faced)
        return said

    def _steer(self, position: Position, said: str | Forfeit | None) -> Actions:
        seat = self.script.seat
        choices: list[Sequence[str]] = [*position.choices()]
        if isinstance(said, str) and not self.script.overrule:
            choices[seat] = (said,)
        # Stalling any longer would use up a slow bot's time in a game unlike any real one.
        aims = self._aims if position.hunt <= _MOST_STEERED_HUNTS else ()
        return steer(position, choices, seat, [aim for aim in aims if aim != FORFEIT], self._rng)


def _position_in(request: Request) -> Position:
    message = json.loads(request.line)
    position = Position.from_request(message)
    position.events = message["events"]
    return position


class _Directed:
    """A seat that answers as the director says."""

    def __init__(self, director: _Director, seat: int) -> None:
        self._director, self._seat = director, seat

    def time_left_ms(self) -> int:
        return 0

    def ask(self, request: Request) -> None:
        self._request = request

    def answer(self) -> str | Forfeit:
        return self._director.answer(self._seat, self._request)

    def finish(self, line: bytes, moves: int) -> None:
        pass


class _Candidate(_Directed):
    """The bot's seat, which also passes each message on to the bot."""

    def __init__(self, director: _Director, bot: Seat) -> None:
        super().__init__(director, director.script.seat)
        self._bot = bot

    def time_left_ms(self) -> int:
        return self._bot.time_left_ms()

    def ask(self, request: Request) -> None:
        super().ask(request)
        self._director.ask_bot(request)

    def finish(self, line: bytes, moves: int) -> None:
        self._bot.finish(line, moves)
