"""Seat bots as processes, have a game refereed, and clear the table again."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from arena.errors import HostError
from arena.records import GameSpec, Limits, Outcome
from arena.referee.bot_seat import BotSeat
from arena.referee.forfeits import BARRED
from arena.referee.game import Interpose, referee
from arena.referee.poller import PipePoller
from arena.referee.seat import Absent, Forfeit, Seat
from arena.sandbox.command import Command
from arena.sandbox.process import Process
from arena.sandbox.sandbox import Sandbox

# How long a bot has after `end` to print its last words.
_GOODBYE = 0.1
_MOST_KEPT = 16
_GAME_OVER = Forfeit("crash", "the game is over")


def ceiling_seconds(limits: Limits, seats: int) -> float:
    """The wall time after which a game is the host's failure: ten times what all may use."""
    return 60 + 10 * seats * (limits.start_ms + limits.game_ms) / 1000


class GameRunner:
    """Plays games one after another in a sandbox, and holds the processes that are kept alive."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._kept: list[Process] = []

    def play(
        self,
        spec: GameSpec,
        occupants: Sequence[Command | Seat],
        interpose: Interpose | None = None,
    ) -> Outcome:
        """Play `spec`. Raises HostError, and blames no bot, if the arena or the host fails."""
        bots_only = all(isinstance(occupant, Command | Absent) for occupant in occupants)
        ceiling = ceiling_seconds(spec.limits, len(occupants)) if bots_only else float("inf")
        poller = PipePoller(ceiling)
        transcript: list[tuple[int, str, str]] = []

        def transcribe(number: int, direction: str, data: bytes) -> None:
            transcript.append((number, direction, data.decode(errors="replace").removesuffix("\n")))

        seats: list[Seat] = []
        bots: dict[int, BotSeat] = {}
        try:
            with ExitStack() as cleanup:
                cleanup.callback(poller.close)
                for number, occupant in enumerate(occupants):
                    if number in spec.barred:
                        occupant = Absent(BARRED)
                    elif isinstance(occupant, Command):
                        scribe = partial(transcribe, number) if spec.transcript else None
                        occupant = bots[number] = self._seat(occupant, poller, spec, scribe)
                        cleanup.callback(self._clear, occupant)
                    seats.append(occupant)
                outcome = referee(seats, spec.seed, spec.rules, spec.limits, interpose)
                self._dismiss(list(bots.values()), poller, spec.keep_alive)
        except OSError as error:
            raise HostError(f"The host failed during a game: {error}.") from error
        results = tuple(
            bots[number].measured(result) if number in bots else result
            for number, result in enumerate(outcome.seats)
        )
        backend = self._sandbox.host.backend
        return outcome._replace(seats=results, sandbox=backend, transcript=tuple(transcript))

    def _seat(
        self,
        command: Command,
        poller: PipePoller,
        spec: GameSpec,
        scribe: Callable[[str, bytes], None] | None,
    ) -> BotSeat:
        start = partial(self._sandbox.start, command)
        for process in self._kept if spec.keep_alive else ():
            if process.command == command:
                self._kept.remove(process)
                if process.orphaned:  # That failure has been reported, or cost no game.
                    process.discard()
                    break
                process.resume()
                return BotSeat(process, poller, spec.limits, start, scribe)
        return BotSeat(start(), poller, spec.limits, None, scribe)

    def _dismiss(self, bots: list[BotSeat], poller: PipePoller, keep_alive: bool) -> None:
        if keep_alive:
            for process in (bot.process for bot in bots if bot.reusable):
                process.pause()  # Nobody will be watching its meter.
                self._kept.append(process)
            while len(self._kept) > _MOST_KEPT:
                self._kept.pop(0).discard()
            return
        for bot in bots:
            bot.hang_up()
        give_up = time.monotonic() + _GOODBYE
        while not all(bot.silent for bot in bots) and time.monotonic() < give_up:
            poller.serve()

    def _clear(self, bot: BotSeat) -> None:
        if bot.process not in self._kept:
            # Either the game is whole, or its own error, which may be Ctrl-C, must get through.
            with suppress(HostError):
                bot.stop(_GAME_OVER)
