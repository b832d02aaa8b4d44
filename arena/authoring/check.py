"""`arena check`: take a bot through every kind of position, and say what its author should mend."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from arena.authoring import steering
from arena.authoring.mistakes import diagnose
from arena.authoring.rehearsal import Rehearsal, Script, rehearse
from arena.authoring.steering import SITUATIONS, Situation
from arena.errors import InputError
from arena.records import Limits, log_text
from arena.referee.seat import Cause
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.sioux import Rules
from arena.sioux.rules import MAX_PLAYERS, MIN_PLAYERS
from arena.text import counted, listed

_USUAL_TABLE = 4
_MOST_EXTRA_GAMES = 4
_LOG_LINES, _LOG_CHARACTERS = 30, 4000
# The share of a limit above which a slower machine or a longer game may break it.
_TIGHT = 0.7
# In the order in which they are steered for: the hunter has to be won in an earlier winter.
_AIMS = (
    steering.HUNTER,
    steering.GIFTS,
    steering.GIFT,
    steering.SHAMAN,
    steering.REFILL,
    steering.DUEL,
    steering.CHALLENGE,
    steering.FORFEIT,
)

Status = Literal["ok", "warning", "failed"]


class Finding(NamedTuple):
    name: str
    status: Status
    detail: str
    cure: str = ""
    log: str = ""
    """The end of what the bot printed. Untrusted, and private to its author."""


class Report(NamedTuple):
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        """Whether nothing failed. There may be warnings."""
        return self.failure is None

    @property
    def failure(self) -> Finding | None:
        return next((each for each in self.findings if each.status == "failed"), None)


def check_bot(
    sandbox: Sandbox, command: Command, limits: Limits, rules: Rules, short: bool = False
) -> Report:
    """Play the built bot until it fails, or has been through everything.

    The `short` check is one game against random rivals. A bot that forfeits it after its first
    turn gets a second game, and fails only by forfeiting both.
    """
    check = _Check(partial(rehearse, sandbox, command, limits, rules), command, limits, rules)
    return Report(check.short() if short else check.full())


class _Check:
    def __init__(
        self, play: Callable[[Script], Rehearsal], command: Command, limits: Limits, rules: Rules
    ) -> None:
        self._play, self._command, self._limits = play, command, limits
        self._sizes = _table_sizes(rules)
        self._games: list[Rehearsal] = []
        self._plain = Script(min(_USUAL_TABLE, self._sizes[-1]), seat=1, seed=0)

    def short(self) -> list[Finding]:
        game = self._play(self._plain)
        if not game.result.fault:
            return [_finished([game]), *_usage([game], self._limits)]
        if game.turns <= 1 or self._play(self._plain._replace(seat=0, seed=1)).result.fault:
            return [self._forfeit("games", "failed", game)]
        return [self._forfeit("games", "warning", game)]

    def full(self) -> list[Finding]:
        games, too_long = self._games, []
        for script in self._scripts():
            games.append(game := self._play(script))
            if not game.forfeit:
                continue
            # Steering makes a game longer than most, so its clock alone must not fail a bot.
            if not (script.aims and game.forfeit.cause is Cause.GAME_TIME):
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

    def _missing(self, players: int = MAX_PLAYERS) -> tuple[Situation, ...]:
        return tuple(
            aim
            for aim in _AIMS
            if not any(aim in game.mastered for game in self._games)
            and (aim is not steering.GIFTS or players > 2)
        )

    def _positions(self) -> list[Finding]:
        """Say which situations came up in play, and put the others to the bot directly."""
        missing, players = self._missing(), self._sizes[-1]
        staged, unreached, findings = [], [], []
        for aim in missing:
            game = self._play(Script(players, 0, 0, (aim,), overrule=True))
            if aim in game.mastered:
                staged.append(aim)
            elif game.result.fault and game.last_asked and aim.faces(game.last_asked, 0):
                # Only a warning: its own play may never lead there, and being overruled may have
                # upset what it remembers.
                findings.append(self._forfeit("staged position", "warning", game))
            else:
                unreached.append(aim)
        detail = f"Reached in play: {_names(each for each in SITUATIONS if each not in missing)}."
        if staged:
            detail += f" Put to it directly, as its own play did not lead there: {_names(staged)}."
        if unreached:
            detail += f" Not reached, and so not checked: {_names(unreached)}."
        return [Finding("positions", "warning" if unreached else "ok", detail), *findings]

    def _forfeit(self, name: str, status: Status, game: Rehearsal) -> Finding:
        fault = game.forfeit
        assert fault
        # Its author knows its files by their own names, not by where we keep them.
        output = log_text(game.result.log).replace(f"{self._command.folder}/", "")
        lines = output.rstrip().split("\n")
        log = "\n".join(lines[-_LOG_LINES:])[-_LOG_CHARACTERS:]
        last_words = "\n".join(lines[-4 * _LOG_LINES :])[-4 * _LOG_CHARACTERS :]
        cause, cure = diagnose(fault, game.legal, last_words, self._command, self._limits)
        detail = f"{cause} It forfeited {_moment(game)} ({fault.kind}): {fault.detail}."
        return Finding(name, status, detail.lstrip(), cure, log)


def _table_sizes(rules: Rules) -> list[int]:
    """The option `victory_points` may have too few places for the larger tables."""
    try:
        rules.check(MIN_PLAYERS)
    except ValueError as error:
        raise InputError(f"No game can be played by these rules: {error}.") from None
    most = min(map(len, rules.victory_points or ()), default=MAX_PLAYERS)
    return list(range(MIN_PLAYERS, min(most, MAX_PLAYERS) + 1))


def _moment(game: Rehearsal) -> str:
    position, seat = game.last_asked, game.script.seat
    if position is None:
        return "at the start"
    faced = [each for each in SITUATIONS if each.faces(position, seat)]
    return (
        f"in winter {position.winter}, hunt {position.hunt}, as seat {seat} of {position.players}, "
        f"facing {_names(faced)}"
    )


def _names(situations: Iterable[Situation]) -> str:
    return listed(situation.name for situation in situations)


def _finished(games: Sequence[Rehearsal]) -> Finding:
    sizes = listed(sorted({str(game.script.players) for game in games}))
    turns = counted(sum(game.turns for game in games), "turn")
    detail = f"It played {counted(len(games), 'game')} ({turns}) at {sizes} seats with no fault."
    return Finding("games", "ok", detail)


def _usage(games: Sequence[Rehearsal], limits: Limits) -> list[Finding]:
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


def _against(name: str, used: int, limit: int, unit: str, cure: str) -> Finding:
    if unit == "MB" and not used:
        return Finding(name, "ok", f"Not measured here. The limit is {limit:,} MB.")
    detail = f"{used:,} of {limit:,} {unit}."
    if used > _TIGHT * limit:
        return Finding(name, "warning", detail, cure)
    return Finding(name, "ok", detail)


def _repeats(first: Rehearsal, second: Rehearsal) -> Finding:
    if first.moves == second.moves:
        return Finding("repeats", "ok", "It played the same game again for the same seed.")
    return Finding(
        "repeats",
        "warning",
        "It played differently when given the same seed and the same rivals.",
        "Seed your random numbers with the `seed` in `start` (turn.rng does), and keep the clock "
        "out of your choices. Then a game that went wrong can be played again.",
    )
