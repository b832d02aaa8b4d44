"""Have games refereed in a guarded process, where a game's crash or hang is a GameError."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Self, TypeVar

from arena.plugins import DEFAULT
from arena.records import GameSpec, Outcome
from arena.referee.runner import GameRunner
from arena.rulesets import Ruleset
from arena.sandbox.command import Command
from arena.sandbox.guard import Guard
from arena.sandbox.sandbox import Host, Sandbox

T = TypeVar("T")


class GuardedRunner:
    """For those who would otherwise run a game in their own process.

    The default game is the arena's own code, and is spared the time that a process takes to start.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        self._host, self._own, self._guard = sandbox.host, GameRunner(sandbox), Guard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._guard.stop()

    def play(self, spec: GameSpec, commands: Sequence[Command]) -> Outcome:
        return self.call(spec.rules, GameRunner.play, spec, commands)

    def call(
        self,
        rules: Ruleset,
        function: Callable[..., T],
        *arguments: object,
        **callbacks: Callable[..., object],
    ) -> T:
        """As `Guard.call`, but `function` is first given a GameRunner."""
        if rules.plugin.address == DEFAULT:
            return function(self._own, *arguments, **callbacks)
        result: T = self._guard.call(
            rules.game.name, with_runner, self._host, function, *arguments, **callbacks
        )
        return result


def with_runner(
    host: Host, function: Callable[..., T], *arguments: object, **callbacks: object
) -> T:
    """In a guarded process, which keeps one runner for as long as it lives."""
    return function(_runner(host), *arguments, **callbacks)


@cache
def _runner(host: Host) -> GameRunner:
    return GameRunner(Sandbox(host))
