"""A position in a game of Sioux, and the way from one to the next."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from arena.sioux.cards import places_of
from arena.sioux.events import Event
from arena.sioux.rules import Rules
from arena.sioux.state import State
from arena.sioux.steps import STEPS, find_options, start_winter

_STANDARD = Rules()


class IllegalAction(ValueError):
    """An action that the position does not allow."""


class Position(State):
    """The whole public state of a game. Treat its attributes as read-only.

    A position always rests where somebody has a choice, or at the end: forced actions are
    applied on the way. Lists are by seat.
    """

    __slots__ = ("_options",)

    _options: Sequence[Sequence[str]]
    """Every seat's legal actions, forced ones included."""

    def __init__(self, players: int = 4, rules: Rules = _STANDARD) -> None:
        """Deal a new game. Raises ValueError if the rules do not suit the players."""
        rules.check(players)
        self.rules = rules
        self.players = players
        self.points = [0] * players
        self.hunter = self.table = self.tied = self.claimant = None
        self.events = []
        start_winter(self, 1)
        self._options = self.hands

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Position":
        """Rebuild a position from the `state` of a `turn` or `end` message."""
        return cls._build(state, Rules.from_json(state["rules"]))

    @classmethod
    def from_request(cls, request: Mapping[str, Any]) -> "Position":
        """Rebuild the position that a `turn` request asks about."""
        return cls.from_state(request["state"])

    def to_state(self) -> dict[str, Any]:
        """The position as the protocol's `state`. It shares nothing with this object."""
        return {**self.copy()._view(), "rules": self.rules.to_json()}

    def copy(self) -> "Position":
        """An independent copy, to try actions on."""
        return self._build(self._view(), self.rules)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._view() == other._view() and self.rules == other.rules

    def __repr__(self) -> str:
        return f"<Position winter {self.winter}, hunt {self.hunt}, {self.phase}: {self.totals}>"

    @property
    def over(self) -> bool:
        """Whether the third winter has ended."""
        return self.phase == "over"

    def places(self) -> list[int]:
        """Each seat's place by victory points so far. Equal points share a place."""
        return places_of(self.points)

    def legal(self, seat: int) -> tuple[str, ...]:
        """What `seat` may choose among: two or more actions, or none if it is not asked."""
        return self.choices()[seat]

    def choices(self) -> list[tuple[str, ...]]:
        """`legal` for every seat."""
        choices = []
        for options in self._options:
            choices.append(tuple(options) if len(options) > 1 else ())
        return choices

    def step(self, actions: Sequence[str | None]) -> list[Event]:
        """Apply every seat's action at once, in place, and return what happened.

        A seat that is not asked gives None. IllegalAction leaves the position unchanged.
        """
        chosen = [*actions]
        if len(chosen) != self.players or self.phase == "over":
            raise IllegalAction(
                "the game is over" if self.over else f"give {self.players} actions, one a seat"
            )
        seat = 0  # Counting is quicker than `enumerate`, and bots search with this.
        for options in self._options:
            action = chosen[seat]
            if len(options) > 1:
                if action not in options:
                    raise IllegalAction(f"seat {seat} chose {action!r}, not one of {[*options]}")
            elif action is not None:
                raise IllegalAction(f"seat {seat} has no choice, so its action must be None")
            elif options:
                chosen[seat] = options[0]
            seat += 1  # noqa: SIM113
        self.events = []
        while True:
            STEPS[self.phase](self, chosen)
            self._options = by_seat = self.hands if self.phase == "hunt" else find_options(self)
            for options in by_seat:
                if len(options) > 1:
                    return self.events
            if self.phase == "over":
                return self.events
            chosen = [options[0] if options else None for options in by_seat]

    def play_out(self, rng: Random) -> list[Event]:
        """Finish the game at random, in place, and return what happened.

        It is `step` with `rng.choice` for every seat that is asked, without the cost of checking.
        """
        choice, by_seat, self.events = rng.choice, self._options, []
        while self.phase != "over":
            chosen: list[str | None] = []
            for options in by_seat:
                if options:
                    chosen.append(choice(options) if len(options) > 1 else options[0])
                else:
                    chosen.append(None)
            STEPS[self.phase](self, chosen)
            by_seat = self.hands if self.phase == "hunt" else find_options(self)
        self._options = by_seat
        return self.events

    def _view(self) -> dict[str, Any]:
        """The state without its rules, sharing this position's lists."""
        return {
            "winter": self.winter,
            "hunt": self.hunt,
            "phase": self.phase,
            "hands": self.hands,
            "prey": self.prey,
            "totals": self.totals,
            "points": self.points,
            "hunter": self.hunter,
            "table": self.table,
            "supply": self.supply,
            "tied": self.tied,
            "claimant": self.claimant,
        }

    @classmethod
    def _build(cls, state: Mapping[str, Any], rules: Rules) -> "Position":
        new = cls.__new__(cls)
        new.rules = rules
        new.winter, new.hunt, new.phase = state["winter"], state["hunt"], state["phase"]
        new.hands = list(map(list, state["hands"]))
        new.players = len(new.hands)
        new.prey = list(map(list, state["prey"]))
        new.totals = list(map(sum, new.prey))
        new.points = list(state["points"])
        new.hunter, new.claimant = state["hunter"], state["claimant"]
        new.table = state["table"] and list(state["table"])
        new.supply = state["supply"] and list(state["supply"])
        new.tied = state["tied"] and list(state["tied"])
        new.events = []
        new._options = find_options(new)
        return new
