"""`arena plugin check`: play a game, and name each promise that it breaks.

The game is played in guarded processes, so one that crashes or hangs is a finding like any other.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from arena.admission.check import CheckResult
from arena.authoring import plugin_games
from arena.authoring.plugin_accept import try_hostile_values
from arena.authoring.plugin_trial import Broken, Record
from arena.errors import ArenaError, GameCrashed, GameError, GameHung
from arena.game_members import misspelt_members, unusable_members
from arena.game_modules import strays
from arena.plugins import Plugin, origin_of
from arena.public_files import in_brief, public_code
from arena.rulesets import Ruleset
from arena.sandbox.guard import Guard
from arena.text import counted, listed

T = TypeVar("T")

# Fixed, so that the verdict is the same each time. Under each, a set has another order.
_FIRST_HASH_SEED, *_OTHER_HASH_SEEDS = range(1, 9)
_MOVES_REPLAYED = 1000

_ADVICE = {
    "members": "docs/game-interface.md says what each member of `Game` is.",
    "endless": "Make sure that every call returns, and that `over` comes true whatever is played, "
    "if need be after a set number of moves.",
    "actions": "Until `over`, `choices` must give a list of different strings for each seat, and "
    "at least one of them must not be empty.",
    "JSON": "Views and events are dicts with string keys that hold only dicts, lists, strings, "
    "finite numbers, booleans and None. Each event has a `type`, other than forfeit.",
    "hidden": "Leave `hidden` true, or give every seat the same.",
    "replay": "Draw only from `chance`, and only in `start` and `step`. Keep nothing between "
    "games, and do not let the order of a set decide anything. `accept` must change nothing.",
    "set order": "A set of strings has another order in each process, and so has `hash`. Use "
    "`sorted` on the set, or a list or a dict in its place.",
    "lowest points": "Lower `lowest_points` to the worst result that play can reach. Otherwise a "
    "bot that is losing gains by a forfeit.",
    "accept": "`accept` must return a string or raise ValueError for any JSON value, and change "
    "nothing. Make it refuse whatever the rest of the game cannot take.",
    "modules": "Write `import NAME`. Otherwise two versions of the game would share that module.",
    "picture": "docs/replays.md says what a picture may hold.",
    "public": 'Add what entrants need to `public`, such as "*.py" for the game\'s modules.',
    "crash": "Look for a failure in native code, or a call that ends the process.",
    "exception": "Fix the game at that place.",
}


def check_game(
    plugin: Plugin, options: dict[str, Any], games: int
) -> tuple[str, list[CheckResult]]:
    """The game's name, and the findings. A failure stops the check, and is then the only one."""
    check = _Check(plugin)
    try:
        findings = list(check.findings(options, games))
    except GameError as error:
        promise = check.promise_broken_by(error)
        detail = f"{check.where}: {error.args[0]}"
        findings = [CheckResult(promise, "failed", detail, _ADVICE[promise])]
    return check.name, findings


class _Check:
    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._on_trial = ""
        """The promise that any failure now breaks, if there is just one."""
        self.name, self.where = origin_of(plugin).address, "Before any game"

    def promise_broken_by(self, error: GameError) -> str:
        if isinstance(error, Broken) and error.promise == "lowest points":
            return error.promise
        if self._on_trial:
            return self._on_trial
        if isinstance(error, Broken):
            return error.promise
        return {GameHung: "endless", GameCrashed: "crash"}.get(type(error), "exception")

    def findings(self, options: dict[str, Any], games: int) -> Iterator[CheckResult]:
        with _guard(_FIRST_HASH_SEED) as guard:
            self.name, rules = guard.call(self.name, plugin_games.load, self._plugin, options)
            if unusable := unusable_members(self._plugin):  # It is now safe to load here.
                raise Broken(" ".join(unusable.values()), "members")
            records, rounds_to_a_draw = self._run(guard, plugin_games.play_at_random, rules, games)
            self._run(guard, plugin_games.play_stubbornly, rules)
            if (copy := self._plugin.copy) and (
                shared := guard.call(self.name, strays, Path(copy))
            ):
                raise Broken(f"{listed(shared)} was not loaded by an import statement.", "modules")
            yield _summary(records)
            if misspelt := misspelt_members(rules.game):
                yield CheckResult("members", "warning", " ".join(misspelt), _ADVICE["members"])
            yield from _warnings(records, rounds_to_a_draw)
            if rules.game.ranked_by == "points":
                lowest = self._run(guard, plugin_games.search_for_lowest, rules, records)
                detail = f"A search found {lowest}, and the game allows {rules.game.lowest_points}."
                yield CheckResult("lowest points", "ok", detail)
            if rules.game.open_actions:
                self._on_trial = "accept"
                tried = self._run(guard, try_hostile_values, rules, records)
                detail = f"It refused or survived each of {counted(tried, 'hostile value')}."
                yield CheckResult("accept", "ok", detail)
        self._replay_elsewhere(rules, records)
        if self._plugin.copy:
            yield self._try_public_files(options)

    def _try_public_files(self, options: dict[str, Any]) -> CheckResult:
        """Only a warning, as a contest need not hand its game out."""
        self._on_trial, self.where = "public", "In `public`"
        code = public_code(self._plugin)
        given = code.plugin()
        try:
            with _guard(_FIRST_HASH_SEED) as guard:
                _, rules = guard.call(self.name, plugin_games.load, given, options)
                self._run(guard, plugin_games.play_at_random, rules, 1)
        except ArenaError as error:
            detail = f"What `arena join` hands out does not play. {error.args[0]}"
            return CheckResult("public", "warning", detail, _ADVICE["public"])
        detail = f"`arena join` hands out {in_brief(code.files)}, and that plays."
        return CheckResult("public", "ok", detail)

    def _replay_elsewhere(self, rules: Ruleset, records: Sequence[Record]) -> None:
        self._on_trial = "set order"
        before = accumulate((len(record.moves) for record in records), initial=0)
        some = [
            each for each, moves in zip(records, before, strict=False) if moves < _MOVES_REPLAYED
        ]
        for seed in _OTHER_HASH_SEEDS:
            with _guard(seed) as guard:
                self._run(guard, plugin_games.replay_all, rules, some)

    def _run(self, guard: Guard, function: Callable[..., T], *arguments: object) -> T:
        return guard.call(self.name, function, *arguments, at=self._arrive)

    def _arrive(self, where: str) -> None:
        self.where = where


def _guard(hash_seed: int) -> Guard:
    return Guard(env={"PYTHONHASHSEED": str(hash_seed)})


def _summary(records: Sequence[Record]) -> CheckResult:
    moves, seats = [len(each.moves) for each in records], sorted({each.seats for each in records})
    lengths = " to ".join(f"{each:,}" for each in sorted({min(moves), max(moves)}))
    detail = (
        f"{counted(len(moves), 'random game')} at {listed(seats)} seats ended after "
        f"{lengths} moves. Each replayed, and all that it showed was JSON."
    )
    return CheckResult("games", "ok", detail)


def _warnings(records: Sequence[Record], rounds_to_a_draw: bool) -> Iterator[CheckResult]:
    if rounds_to_a_draw:
        detail = "Some points differ only after the sixth decimal, so they are stored as a draw."
        yield CheckResult("tiny points", "warning", detail, "Multiply the points to enlarge them.")
    elif all(len(set(record.points)) == 1 for record in records):
        advice = "If skill can make no difference either, there is nothing to rank."
        yield CheckResult("results", "warning", "Every game was a draw.", advice)
