"""Take a bot through every kind of position, and say what its author should fix."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from arena.admission.mistakes import diagnose
from arena.admission.rehearsal import Rehearsal, Script, rehearse
from arena.game import SEATS, Situation
from arena.host_paths import without_paths
from arena.records import Limits, log_text
from arena.referee.guarded import GuardedRunner
from arena.referee.runner import GameRunner
from arena.referee.seat import Cause
from arena.run_settings import RunSettings
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.submissions.manifest import Recipe
from arena.text import counted, listed

_MOST_EXTRA_GAMES = 4
_LOG_LINES, _LOG_CHARACTERS = 30, 4000
# The share of a limit above which a slower machine or a longer game may break it.
_TIGHT = 0.7
_RIVAL_FORFEITS = "a rival's forfeit"

Status = Literal["ok", "warning", "failed"]


class CheckResult(NamedTuple):
    name: str
    status: Status
    detail: str
    advice: str = ""
    log: str = ""
    """The end of what the bot printed. Untrusted, and private to its author."""

    def to_json(self) -> dict[str, str]:
        return dict(zip(("name", "status", "detail", "cure", "log"), self, strict=True))


def check_bot(
    sandbox: Sandbox, command: Command, settings: RunSettings, short: bool = False
) -> list[CheckResult]:
    """Play the built bot until it fails, or has been through everything.

    The `short` check is one game against random rivals, or two if the bot is kept alive. A bot that
    forfeits after its first turn gets another game, and fails only by forfeiting that too.
    """
    with GuardedRunner(sandbox) as runner:
        return runner.call(settings.rules, _check, command, settings, short)


def _check(
    runner: GameRunner, command: Command, settings: RunSettings, short: bool
) -> list[CheckResult]:
    check = _Check(runner, command, settings)
    return check.short() if short else check.full()


def passed(results: Iterable[CheckResult]) -> bool:
    return all(each.status != "failed" for each in results)


class _Check:
    def __init__(self, runner: GameRunner, command: Command, settings: RunSettings) -> None:
        self._play, rules = partial(rehearse, runner, command, settings), settings.rules
        self._command, self._limits, self._kept = command, settings.limits, settings.keep_alive
        self._sizes, self._situations = rules.seats(), rules.game.coach.situations
        self._games: list[Rehearsal] = []
        self._plain = Script(settings.check_seats or rules.usual_table(), seat=1, seed=0)

    def short(self) -> list[CheckResult]:
        game = self._play(self._plain)
        if self._kept and not game.result.fault:
            game = self._play(self._plain._replace(seed=2))
        if not game.result.fault:
            return [_finished([game]), *_usage([game], self._limits)]
        if game.turns <= 1 or self._play(self._plain._replace(seat=0, seed=1)).result.fault:
            return [self._forfeit("games", "failed", game)]
        return [self._forfeit("games", "warning", game)]

    def full(self) -> list[CheckResult]:
        games, too_long = self._games, []
        for script in self._scripts():
            games.append(game := self._play(script))
            if not game.result.fault:
                continue
            # Steering makes a game longer than most, so its clock alone must not fail a bot.
            if not (script.aims and game.result.cause == Cause.GAME_TIME.name):
                return [self._forfeit("games", "failed", game)]
            too_long = [self._forfeit("a long game", "warning", game)]
        return [
            _finished([game for game in games if not game.result.fault]),
            *too_long,
            *self._positions(),
            *_usage(games, self._limits),
            _repeats(games[0], games[1]),
        ]

    def _scripts(self) -> Iterable[Script]:
        """Each is written once the games before it have shown what is still missing."""
        yield self._plain
        yield self._plain
        smallest, largest = self._sizes[0], self._sizes[-1]
        yield Script(smallest, 0, 1, self._missing(smallest))
        yield Script(largest, largest - 1, 2, self._missing(largest))
        for extra in range(_MOST_EXTRA_GAMES):
            players = self._sizes[1:][extra % 2 - 1] if largest > smallest else largest
            if aims := self._missing(players):
                # An aim that the bot's play rules out must not hold up the others.
                first = extra % len(aims)
                yield Script(players, extra % players, 3 + extra, aims[first:] + aims[:first])
        yield Script(smallest, 1, 3, rival_forfeits=True)

    def _missing(self, players: int = SEATS[-1]) -> tuple[Situation, ...]:
        return tuple(
            aim
            for aim in self._situations
            if not any(aim in game.mastered for game in self._games) and players >= aim.least_seats
        )

    def _positions(self) -> list[CheckResult]:
        """Say which situations came up in play, and put the others to the bot directly."""
        missing, players = self._missing(), self._sizes[-1]
        staged, unreached, findings = [], [], []
        for aim in missing:
            game = self._play(Script(players, 0, 0, (aim,), overrule=True))
            if aim in game.mastered:
                staged.append(aim)
            elif game.result.fault and game.last_turn and aim in game.last_turn.faced:
                # Only a warning: its own play may never lead there, and being overruled may have
                # upset what it remembers.
                findings.append(self._forfeit("staged position", "warning", game))
            else:
                unreached.append(aim)
        reached = [each.name for each in self._situations[::-1] if each not in missing]
        detail = f"Reached in play: {listed([*reached, _RIVAL_FORFEITS])}."
        if staged:
            detail += f" Put to it directly, as its own play did not lead there: {_names(staged)}."
        if unreached:
            detail += f" Not reached, and so not checked: {_names(unreached)}."
        return [CheckResult("positions", "warning" if unreached else "ok", detail), *findings]

    def _forfeit(self, name: str, status: Status, game: Rehearsal) -> CheckResult:
        fault, command = game.result.fault, self._command
        assert fault
        lines = without_paths(log_text(game.result.log)).rstrip().split("\n")
        log = "\n".join(lines[-_LOG_LINES:])[-_LOG_CHARACTERS:]
        last_words = "\n".join(lines[-4 * _LOG_LINES :])[-4 * _LOG_CHARACTERS :]
        legal = game.last_turn.legal if game.last_turn else None
        recipe, files = Recipe(command.language, run=command.argv[1:]), os.listdir(command.folder)
        cause, advice = diagnose(game.result, legal, last_words, recipe, files, self._limits)
        detail = f"{cause} It forfeited {_moment(game)} ({fault.kind}): {fault.detail}."
        return CheckResult(name, status, detail.lstrip(), advice, log)


def _moment(game: Rehearsal) -> str:
    turn, script = game.last_turn, game.script
    if turn is None:
        return "at the start"
    facing = f", facing {_names(turn.faced)}" if turn.faced else ""
    if script.rival_forfeits:
        facing += ", after a rival's forfeit"
    return f"in {turn.moment}, as seat {script.seat} of {script.players}{facing}"


def _names(situations: Iterable[Situation]) -> str:
    return listed(situation.name for situation in situations)


def _finished(games: Sequence[Rehearsal]) -> CheckResult:
    sizes = listed(sorted({str(game.script.players) for game in games}))
    turns = counted(sum(game.turns for game in games), "turn")
    detail = f"It played {counted(len(games), 'game')} ({turns}) at {sizes} seats with no fault."
    return CheckResult("games", "ok", detail)


def _usage(games: Sequence[Rehearsal], limits: Limits) -> list[CheckResult]:
    # The start is timed by the wall clock, so the quickest is the one that load distorted least.
    start = min(game.start_ms for game in games)
    move = max(game.result.slowest_ms for game in games)
    whole = max(game.game_ms for game in games)
    peak = round(max(game.result.peak_kib for game in games) / 1024)
    slower = "Leave more room: the contest's machine may be slower."
    return [
        _against("start", start, limits.start_ms, "ms", slower),
        _against("slowest move", move, limits.move_ms, "ms", slower),
        _against("time for a game", whole, limits.game_ms, "ms", f"{slower} Watch time_left_ms."),
        _against("memory", peak, limits.memory_mb, "MB", "Leave more room for a longer game."),
    ]


def _against(name: str, used: int, limit: int, unit: str, advice: str) -> CheckResult:
    if unit == "MB" and not used:
        return CheckResult(name, "ok", f"Not measured here. The limit is {limit:,} MB.")
    detail = f"{used:,} of {limit:,} {unit}."
    if used > _TIGHT * limit:
        return CheckResult(name, "warning", detail, advice)
    return CheckResult(name, "ok", detail)


def _repeats(first: Rehearsal, second: Rehearsal) -> CheckResult:
    if first.moves == second.moves:
        return CheckResult("repeats", "ok", "It played the same game again for the same seed.")
    return CheckResult(
        "repeats",
        "warning",
        "It played differently when given the same seed and the same rivals.",
        "Seed your random numbers with the `seed` in `start` (turn.rng does), and keep the clock "
        "out of your choices. Then a game that went wrong can be played again.",
    )
