"""One game of `arena plugin check`, with every promise checked as it goes.

It runs in guarded processes, so it imports little.
"""

import json
import zlib
from collections.abc import Callable, Sequence
from math import isclose
from random import Random
from typing import Any, NamedTuple

from arena import game_calls
from arena.errors import GameError
from arena.game import Chance, Event, Json
from arena.reports.pictures import Painter
from arena.rulesets import MOST_MOVES, Play, Ruleset, blaming
from arena.text import counted, move_name

Actions = list[str | None]
Policy = Callable[[int, int, Sequence[str]], str]
"""Given the number of a move, a seat and its choices, it takes one."""
At = Callable[[str], object]
"""Is told what is about to be tried, so that even a crash can be placed."""

_LOOKED_AT = 500  # Looking at every seat after every move would make a long game take minutes.


class Broken(GameError):
    """The game has broken the promise with this name."""

    def __init__(self, detail: str, promise: str) -> None:
        super().__init__(detail, promise)
        self.promise = promise


class Record(NamedTuple):
    """Enough to play a game again, and to notice any difference."""

    seats: int
    seed: int
    moves: list[Actions]
    draws: list[int]
    seen: list[int]
    """A digest of all that was shown, before the first move and after each."""
    points: list[float]

    @property
    def where(self) -> str:
        return where(self.seats, self.seed)


def where(seats: int, seed: int) -> str:
    return f"In a game of {seats} seats, with Chance({seed})"


def at_random(seed: int) -> Policy:
    choice = Random(seed).choice
    return lambda move, seat, legal: choice(legal)


class Trial:
    def __init__(
        self, rules: Ruleset, seats: int, seed: int, draws: Sequence[int] | None = None
    ) -> None:
        self.play, self._seed = Play(rules, seats, Chance(seed, draws)), seed
        if self.play.over and callable(self.play.state.over):
            raise Broken("`over` is a method. Make it an attribute, or a property.", "members")
        self._names = [f"bot {each}" for each in range(seats)]
        self._painter = Painter(rules.game, self._names)
        self.moves: list[Actions] = []
        self.rounds_to_a_draw = False
        """Whether points that differ came out equal."""

    def run(self, policy: Policy, looks: int = _LOOKED_AT) -> Record:
        """Play to the end. Views and events are checked there, and for the first `looks` moves."""
        seen = [self.look(looks > 0)]
        while not self.play.over:
            self.step(self.choose(policy))
            seen.append(self.look(len(seen) < looks))
        play = self.play
        return Record(play.seats, self._seed, self.moves, play.chance.draws, seen, self.points())

    def choose(self, policy: Policy) -> Actions:
        return [
            self.play.played(seat, policy(len(self.moves), seat, legal)) if legal else None
            for seat, legal in enumerate(self.choices())
        ]

    def step(self, actions: Actions) -> None:
        if len(self.moves) == MOST_MOVES:
            raise Broken(f"it is endless: not over after {MOST_MOVES:,} moves.", "endless")
        self.moves.append(actions)
        self.play.step(list(actions))

    def choices(self) -> Sequence[Sequence[str]]:
        """There are none at the end."""
        if self.play.over:
            return []
        with blaming(self.play.game, game_calls.CHOICES):
            choices = self.play.state.choices()
            _check_choices(choices, self.play.seats, self.play.state.phase, len(self.moves))
        return choices

    def look(self, at_views: bool = True, narrate: bool = True) -> int:
        """A digest of the position, which is the same in every process."""
        seats = (*range(self.play.seats), None) if at_views or self.play.over else ()
        choices, shown = self.choices(), [self._shown(seat, narrate) for seat in seats]
        if not self.play.game.hidden and len(set(shown[:-1])) > 1:
            raise Broken("`hidden` is false, but two seats are shown different things.", "hidden")
        return zlib.crc32(json.dumps([choices, shown]).encode())

    def points(self) -> list[float]:
        game, points = self.play.game, self.play.points()
        _as_json(self.play.summary(), "its summary")
        if game.ranked_by == "points" and min(points) < round(game.lowest_points, 6):
            detail = (
                f"it ended with the points {points}, but `lowest_points` is {game.lowest_points}."
            )
            raise Broken(detail, "lowest points")
        with blaming(game, game_calls.POINTS):
            both = list(zip(points, map(float, self.play.state.points()), strict=True))
        # The error of floating point itself is what the rounding is there to remove.
        self.rounds_to_a_draw = any(
            one == other and not isclose(exact, other_exact, rel_tol=1e-13, abs_tol=1e-13)
            for one, exact in both
            for other, other_exact in both
        )
        return points

    def _shown(self, seat: int | None, narrate: bool) -> str:
        whose = "a spectator" if seat is None else f"seat {seat}"
        view, events = self.play.view(seat), self.play.events(seat)
        if not isinstance(view, dict):
            raise Broken(f"the view of {whose} is not a JSON object: {view!r:.80}.", "JSON")
        if not isinstance(events, list | tuple) or not all(map(_is_event, events)):
            raise Broken(f"the events of {whose} are not as they must be: {events!r:.80}.", "JSON")
        text = _as_json(view, f"the view of {whose}") + _as_json(events, f"an event of {whose}")
        if narrate:
            self._narrate(view, events, is_spectator=seat is None)
        return text

    def _narrate(self, view: Json, events: Sequence[Event], is_spectator: bool) -> None:
        game, names = self.play.game, self._names
        with blaming(game):
            texts = [game.narrator.board(view, names)]
            texts += [game.narrator.sentence(event, names) for event in events]
            if is_spectator:
                texts.append(game.narrator.moment(view))
            "".join(texts)  # Each must be a string.
        if is_spectator:
            try:
                self._painter.draw(view)
            except GameError as error:
                raise Broken(error.args[0], "picture") from None


def replay(rules: Ruleset, record: Record) -> None:
    """Raise Broken unless its moves and draws lead through the same positions."""
    again = Trial(rules, record.seats, record.seed, record.draws)
    for number, expected in enumerate(record.seen):
        if number:
            again.step(record.moves[number - 1])
        if again.look(number < _LOOKED_AT, narrate=False) != expected:
            raise Broken(
                f"there is no replay, as after {counted(number, 'move')} the same moves and draws "
                "lead to another position.",
                "replay",
            )
    if (again.points(), again.play.chance.draws) != (record.points, record.draws):
        raise Broken("there is no replay, as the same moves and draws end differently.", "replay")


def _is_event(event: Any) -> bool:
    kind = event.get("type") if isinstance(event, dict) else None
    return isinstance(kind, str) and kind != "forfeit"


def _check_choices(choices: Any, seats: int, phase: object, move: int) -> None:
    if not isinstance(choices, list | tuple) or len(choices) != seats:
        raise Broken(f"`choices` is not a list with an entry a seat: {choices!r:.80}.", "actions")
    if not any(choices):
        detail = f"at {move_name(move)} no seat has an action, though it is not over."
        raise Broken(detail, "actions")
    if not isinstance(phase, str):
        raise Broken(f"`phase` is not a string: {phase!r:.80}.", "actions")
    for seat, legal in enumerate(choices):
        strings = isinstance(legal, list | tuple) and all(isinstance(each, str) for each in legal)
        if not strings or len(set(legal)) != len(legal):
            raise Broken(f"seat {seat} is offered {legal!r:.80}.", "actions")


def _as_json(value: object, what: str) -> str:
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False)
        text.encode()  # Half of a surrogate pair could not be sent.
    except (TypeError, ValueError, RecursionError) as error:
        raise Broken(f"{what} is not JSON: {error}.", "JSON") from None
    return text
