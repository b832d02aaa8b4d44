"""`arena plugin check`: play a game at random, and name each promise that it breaks."""

import _thread
import json
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

from arena.admission.check import CheckResult
from arena.errors import GameError
from arena.game import Chance
from arena.rulesets import MOST_MOVES, Play, Ruleset, blaming
from arena.text import counted, listed, move_name

_SECONDS = 10.0  # Then no more games are begun, once each size of table has had one.
_LONGEST_CALL = 10.0

_ADVICE = {
    "endless": "Make sure that `over` comes true whatever is played, if need be after a set number "
    "of moves.",
    "actions": "Until `over`, `choices` must give a list of different strings for each seat, and "
    "at least one of them must not be empty.",
    "JSON": "Views and events are dicts with string keys that hold only dicts, lists, strings, "
    "finite numbers, booleans and None. Each event has a `type`, other than forfeit.",
    "hidden": "Leave `hidden` true, or give every seat the same.",
    "replay": "Draw only from `chance`, not from `random` or the clock. Keep nothing between "
    "games, and do not let the order of a set decide anything.",
    "exception": "Fix the game at that place.",
}


class _Broken(BaseException):
    """Not an Exception, so that no handler in the game or around it takes it for the game's."""

    def __init__(self, promise: str, detail: str) -> None:
        self.promise, self.detail = promise, detail


def check_game(rules: Ruleset, games: int) -> list[CheckResult]:
    """It stops at the first failure."""
    started, moves, results = time.monotonic(), list[int](), set[tuple[float, ...]]()
    where = "Before any game"
    try:
        seats = rules.seats()
        for seed in range(max(games, len(seats))):
            if seed >= len(seats) and time.monotonic() - started > _SECONDS:
                break
            size = seats[seed % len(seats)]
            where = f"In a game of {size} seats, with Chance({seed})"
            first = _Trial(rules, size, Chance(seed))
            first.play(Random(seed))
            _check_replay(rules, first)
            moves.append(len(first.moves))
            results.add(tuple(first.points))
    except _Broken as broken:
        return [_failed(broken.promise, f"{where}: {broken.detail}.")]
    except GameError as error:
        return [_failed("exception", f"{where}: {error.args[0]}")]
    detail = (
        f"{counted(len(moves), 'random game')} at {listed(map(str, seats))} seats ended after "
        f"{min(moves):,} to {max(moves):,} moves. Each replayed, and all that it showed was JSON."
    )
    findings = [CheckResult("games", "ok", detail)]
    if all(len(set(points)) == 1 for points in results):
        advice = "If skill can make no difference either, there is nothing to rank."
        findings.append(CheckResult("results", "warning", "Every game was a draw.", advice))
    if (page := rules.game.rules_page) and not page.is_file():
        findings.append(CheckResult("rules page", "failed", f"{page} is missing.", "Write it."))
    return findings


def _failed(promise: str, detail: str) -> CheckResult:
    return CheckResult(promise, "failed", detail, _ADVICE[promise])


def _check_replay(rules: Ruleset, first: "_Trial") -> None:
    again = _Trial(rules, first.seats, Chance(draws=first.chance.draws), first.seen)
    again.play(first.moves)
    if (again.points, again.chance.draws) != (first.points, first.chance.draws):
        raise _Broken("replay", "there is no replay, as the same moves and draws end differently")


class _Trial:
    """One game, with a digest of all that it shows. With `expected`, it must show the same."""

    def __init__(
        self, rules: Ruleset, seats: int, chance: Chance, expected: Sequence[int] | None = None
    ) -> None:
        self._rules, self.seats, self.chance, self._expected = rules, seats, chance, expected
        self.moves: list[list[str | None]] = []
        self.seen: list[int] = []
        self.points: list[float] = []

    def play(self, source: Random | Sequence[list[str | None]]) -> None:
        with _watchdog(lambda: len(self.moves)):
            play = Play(self._rules, self.seats, self.chance)
            while choices := self._look(play):
                if len(self.moves) == MOST_MOVES:
                    raise _Broken("endless", f"it is endless: not over after {MOST_MOVES:,} moves")
                if isinstance(source, Random):
                    drawn = enumerate(source.choice(each) if each else None for each in choices)
                    self.moves.append([a if a is None else play.played(n, a) for n, a in drawn])
                else:
                    self.moves.append(source[len(self.moves)])
                play.step(list(self.moves[-1]))
            self.points = play.points()
            _as_json(play.summary(), "its summary")

    def _look(self, play: Play) -> Sequence[Sequence[str]]:
        """The choices, or none at the end."""
        with blaming(play.game):
            choices = [] if play.state.over else play.state.choices()
            if not play.state.over:
                _check_choices(choices, self.seats, play.state.phase, len(self.moves))
        # Looking at every seat after every move would make a long game take minutes.
        everyone = len(self.moves) < 500 or not choices
        shown = [self._shown(play, seat) for seat in (*range(self.seats), None) if everyone]
        if not play.game.hidden and len(set(shown[:-1])) > 1:
            raise _Broken("hidden", "`hidden` is false, but two seats are shown different things")
        self.seen.append(hash((repr(choices), *shown)))
        if self._expected and self.seen[-1] != self._expected[len(self.seen) - 1]:
            raise _Broken(
                "replay",
                f"there is no replay, as after {counted(len(self.moves), 'move')} the same moves "
                "and draws lead to another position",
            )
        return choices

    def _shown(self, play: Play, seat: int | None) -> str:
        whose = "a spectator" if seat is None else f"seat {seat}"
        view, events = play.view(seat), play.events(seat)
        if not isinstance(view, dict):
            raise _Broken("JSON", f"the view of {whose} is not a JSON object: {view!r:.80}")
        if not isinstance(events, list | tuple) or not all(map(_is_event, events)):
            raise _Broken("JSON", f"the events of {whose} are not as they must be: {events!r:.80}")
        text = _as_json(view, f"the view of {whose}") + _as_json(events, f"an event of {whose}")
        names, narrator = [f"bot {each}" for each in range(self.seats)], play.game.narrator
        with blaming(play.game):
            "".join([narrator.board(view, names), *(narrator.sentence(e, names) for e in events)])
        return text


def _is_event(event: Any) -> bool:
    kind = event.get("type") if isinstance(event, dict) else None
    return isinstance(kind, str) and kind != "forfeit"


def _check_choices(choices: Any, seats: int, phase: object, move: int) -> None:
    if not isinstance(choices, list | tuple) or len(choices) != seats:
        raise _Broken("actions", f"`choices` is not a list with an entry a seat: {choices!r:.80}")
    if not any(choices):
        raise _Broken(
            "actions", f"at {move_name(move)} no seat has an action, though it is not over"
        )
    if not isinstance(phase, str):
        raise _Broken("actions", f"`phase` is not a string: {phase!r:.80}")
    for seat, legal in enumerate(choices):
        strings = isinstance(legal, list | tuple) and all(isinstance(each, str) for each in legal)
        if not strings or len(set(legal)) != len(legal):
            raise _Broken("actions", f"seat {seat} is offered {legal!r:.80}")


def _as_json(value: object, what: str) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise _Broken("JSON", f"{what} is not JSON: {error}") from None


@contextmanager
def _watchdog(progress: Callable[[], int]) -> Iterator[None]:
    """End a call that computes for ever. A thread keeps watch, as Windows has no timer signal."""
    done = threading.Event()

    def watch() -> None:
        seen, since = progress(), time.process_time()
        while not done.wait(0.1):
            if seen != progress():
                seen, since = progress(), time.process_time()
            elif time.process_time() - since > _LONGEST_CALL:
                _thread.interrupt_main(signal.SIGABRT)
                return

    def bark(*_: object) -> None:
        raise _Broken("endless", f"it is endless: one move took over {_LONGEST_CALL:.0f} s")

    before = signal.signal(signal.SIGABRT, bark)
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        signal.signal(signal.SIGABRT, before)
