"""One game between a bot and rivals that see its choice before they make theirs."""

import random
import time
from collections.abc import Sequence
from typing import NamedTuple

from arena.game import Game, Situation, State
from arena.records import Move, SeatResult, Slot, derive
from arena.referee.runner import GameRunner
from arena.referee.seat import Absent, Ending, Forfeit, Request, Seat
from arena.rulesets import blaming
from arena.run_settings import RunSettings
from arena.sandbox.command import Command
from arena.text import move_name

_LEAVES = Forfeit("crash", "it left to show the bot a forfeit")


class Script(NamedTuple):
    """All that decides a game, apart from the bot."""

    players: int
    seat: int
    seed: int
    aims: tuple[Situation, ...] = ()
    """What the rivals steer for, in this order. With none left they play at random."""
    overrule: bool = False
    """The bot is asked, but its choices are made for it, so nothing it plays can avoid an aim."""
    rival_forfeits: bool = False


class Turn(NamedTuple):
    """One that the bot was asked to take."""

    moment: str
    legal: Sequence[str]
    faced: list[Situation]


class Rehearsal(NamedTuple):
    script: Script
    result: SeatResult
    moves: tuple[Move, ...]
    mastered: frozenset[Situation]
    """Those in which the bot gave a legal answer."""
    last_turn: Turn | None
    """None if it got no further than `start`."""
    turns: int
    start_ms: int
    game_ms: int


def rehearse(
    runner: GameRunner, command: Command, settings: RunSettings, script: Script
) -> Rehearsal:
    """Raises HostError, and blames no bot, if the arena or the host fails."""
    seed, limits = derive(settings.seed, script.seed), settings.limits
    director = _Director(settings.rules.game, script, seed)
    spec = settings.spec(Slot(1, 1, 1), ())._replace(seed=seed)
    occupants: list[Command | Seat] = [Absent(_LEAVES)] * script.players
    occupants[script.seat] = command
    outcome = runner.play(spec, occupants, director.take_over)
    return Rehearsal(
        script,
        outcome.seats[script.seat],
        outcome.moves,
        frozenset(director.mastered),
        director.last_turn,
        director.turns,
        director.start_ms,
        limits.game_ms - director.bot.time_left_ms(),
    )


class _Director:
    """Hears the bot's answer to each move, then decides for the whole table."""

    bot: Seat

    def __init__(self, game: Game, script: Script, seed: bytes) -> None:
        self.mastered: set[Situation] = set()
        self.last_turn: Turn | None = None
        self.turns = self.start_ms = 0
        self._game, self._script, self._aims = game, script, script.aims
        self._rng = random.Random(seed)
        self._due: Request | None = None
        self._asked_at = 0.0
        self._decided: tuple[int | None, list[str | Forfeit]] | None = None

    def take_over(self, seats: Sequence[Seat], state: State) -> list[Seat]:
        own = self._script.seat
        self.bot, self._state = seats[own], state
        directed: list[Seat] = [_Directed(self, seat) for seat in range(len(seats))]
        directed[own] = _Candidate(self, own)
        if self._script.rival_forfeits:
            directed[own - 1] = seats[own - 1]
        return directed

    def ask_bot(self, request: Request) -> None:
        self._due, self._asked_at = request, time.monotonic()
        self.bot.ask(request)

    def answer(self, seat: int, request: Request) -> str | Forfeit:
        if self._decided is None or self._decided[0] != request.move:
            self._decided = request.move, self._decide(request)
        answer = self._decided[1][seat]
        return request.accept(answer) if request.accept and answer in request.legal else answer

    def _decide(self, request: Request) -> list[str | Forfeit]:
        said = self._hear()
        answers: list[str | Forfeit] = ["ready"] * self._script.players
        if request.move is not None:
            answers = [action or "" for action in self._steer(said)]
        if isinstance(said, Forfeit):
            answers[self._script.seat] = said
        return answers

    def _hear(self) -> str | Forfeit | None:
        """The bot's answer, or None if it was not asked this time."""
        request, self._due = self._due, None
        if request is None:
            return None
        said, faced = self.bot.answer(), []
        if request.move is None:
            self.start_ms = round((time.monotonic() - self._asked_at) * 1000)
        else:
            game, state, seat = self._game, self._state, self._script.seat
            with blaming(game):
                faced = [each for each in game.coach.situations if each.faces(state, seat)]
                moment = game.narrator.moment(state.view(None)) or move_name(request.move)
            self.turns, self.last_turn = self.turns + 1, Turn(moment, request.legal, faced)
        if isinstance(said, Forfeit):
            self._aims = ()
        else:
            self.mastered.update(faced)
            self._aims = tuple(aim for aim in self._aims if aim not in faced)
        return said

    def _steer(self, said: str | Forfeit | None) -> Sequence[str | None]:
        seat = self._script.seat
        with blaming(self._game):
            choices = [*self._state.choices()]
            if isinstance(said, str) and not self._script.overrule:
                choices[seat] = (said,)
            steered = [*self._game.coach.steer(self._state, choices, seat, self._aims, self._rng)]
            if len(steered) != len(choices) or not all(isinstance(a, str | None) for a in steered):
                raise ValueError(f"steer must give a string or None a seat, not {steered!r:.80}")
        return steered


class _Directed(Seat):
    """A seat that answers as the director says."""

    def __init__(self, director: _Director, seat: int) -> None:
        self._director, self._seat = director, seat

    def answer(self) -> str | Forfeit:
        return self._director.answer(self._seat, self.request)


class _Candidate(_Directed):
    """The bot's seat, which also passes each message on to the bot."""

    def time_left_ms(self) -> int:
        return self._director.bot.time_left_ms()

    def ask(self, request: Request) -> None:
        super().ask(request)
        self._director.ask_bot(request)

    def finish(self, ending: Ending) -> None:
        self._director.bot.finish(ending)
