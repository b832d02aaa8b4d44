"""A position in a game of Sioux, and the step from one to the next.

Bots search with this, so its busiest paths use plain loops: over a handful of seats, these are
quicker than comprehensions, `enumerate`, `max` or `sorted`.
"""
# ruff: noqa: SIM113

from collections.abc import Mapping, Sequence
from typing import Any

from arena.sioux.cards import VALUES, full_hands, pay, places_of, seats_with
from arena.sioux.events import Event, prey_event
from arena.sioux.rules import WINTERS, Rules

_HUNTER_PREY = 3
_SHAMAN_VALUES = ("6", "7", "8")
# A shaman is worth 6 unless it is alone. The hunter is never compared.
_WORTH = {**VALUES, "shaman": 6, "hunter": 0}
_STANDARD = Rules()


class IllegalAction(ValueError):
    """An action that the position does not allow."""


class Position:
    """The whole public state of a game. Treat its attributes as read-only.

    A position always rests where somebody has a choice, or at the end: forced actions are
    applied on the way. Lists are by seat.
    """

    __slots__ = (
        "_options",
        "claimant",
        "events",
        "hands",
        "hunt",
        "hunter",
        "phase",
        "players",
        "points",
        "prey",
        "rules",
        "supply",
        "table",
        "tied",
        "totals",
        "winter",
    )

    rules: Rules
    players: int
    phase: str
    """`hunt`, `shaman`, `challenge`, `duel`, `gift`, or `over`."""
    winter: int
    hunt: int
    hands: list[list[str]]
    prey: list[list[int]]
    """Prey cards, largest first."""
    totals: list[int]
    points: list[int]
    hunter: int | None
    """The seat that has the hunter this winter, whether in hand or spent."""
    table: list[str] | None
    supply: list[int] | None
    tied: list[int] | None
    """The two seats about to swap, in the phases `challenge` and `duel`."""
    claimant: int | None
    """The seat that may demand a gift, in the phase `gift`."""
    events: list[Event]
    """What led here: the events of the last step, or the start of the first winter."""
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
        self._start_winter(1)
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
        seat = 0
        for options in self._options:
            action = chosen[seat]
            if len(options) > 1:
                if action not in options:
                    raise IllegalAction(f"seat {seat} chose {action!r}, not one of {[*options]}")
            elif action is not None:
                raise IllegalAction(f"seat {seat} has no choice, so its action must be None")
            elif options:
                chosen[seat] = options[0]
            seat += 1
        self.events = []
        while True:
            _PHASES[self.phase](self, chosen)
            self._options = by_seat = self.hands if self.phase == "hunt" else self._find_options()
            for options in by_seat:
                if len(options) > 1:
                    return self.events
            if self.phase == "over":
                return self.events
            chosen = [options[0] if options else None for options in by_seat]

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
        new._options = new._find_options()
        return new

    def _find_options(self) -> Sequence[Sequence[str]]:
        phase = self.phase
        if phase == "hunt":
            return self.hands
        options: list[Sequence[str]] = [()] * self.players
        if self.tied:
            for seat in self.tied:
                if phase == "duel":
                    options[seat] = self.hands[seat]
                elif "raven" in self.hands[seat]:
                    options[seat] = ("accept", "challenge")
        elif self.claimant is not None:
            level = seats_with(self.totals, self.totals[self.claimant])
            level.remove(self.claimant)
            options[self.claimant] = (*map(str, level), "decline")
        elif self.table:
            free = []
            for value in _SHAMAN_VALUES:
                if value not in self.table:
                    free.append(value)
            options[self.table.index("shaman")] = free
        return options

    # The steps of a hunt, in the order of the rules. Each either rests in a phase or goes on.

    def _reveal(self, cards: list[str]) -> None:
        values = []
        seat = 0
        for hand in self.hands:
            card = cards[seat]
            hand.remove(card)
            values.append(_WORTH[card])
            seat += 1
        self.table = cards
        self.events.append(
            {"type": "reveal", "winter": self.winter, "hunt": self.hunt, "cards": cards.copy()}
        )
        if "hunter" in cards:
            return self._hunter_strikes(cards)
        if "shaman" in cards:
            if cards.count("shaman") == 1:
                self.phase = "shaman"
                return None
            self.events.append({"type": "shaman", "seats": seats_with(cards, "shaman"), "value": 6})
        return self._compare(values)

    def _hunter_strikes(self, cards: list[str]) -> None:
        hunter, ravens = cards.index("hunter"), seats_with(cards, "raven")
        if not ravens:
            self._take(hunter, _HUNTER_PREY, "hunter", [])
        elif len(ravens) == 1:
            self._take(ravens[0], _HUNTER_PREY, "theft", [hunter])
        else:
            self.events.append(prey_event(None, "ravens", [], 0, ravens, self.totals))
            self._end_hunt()

    def _value_shaman(self, actions: list[str | None]) -> None:
        assert self.table
        seat = self.table.index("shaman")
        values = []
        for card in self.table:
            values.append(_WORTH[card])
        values[seat] = _WORTH[value] if (value := actions[seat]) else 0
        self.events.append({"type": "shaman", "seats": [seat], "value": values[seat] or None})
        self._compare(values)

    def _compare(self, values: list[int]) -> None:
        high = second = 0
        for value in values:
            if value > high:
                high, second = value, high
            elif value > second:
                second = value
        if high > second:
            return self._take(values.index(high), high - second, "highest", [], high, second)
        tied = seats_with(values, high)
        self.events.append(prey_event(None, "tie", [], 0, tied.copy(), self.totals, high, second))
        if len(tied) > 2:
            return self._end_hunt()
        self.tied, self.phase = tied, "challenge"
        return None

    def _challenge(self, actions: list[str | None]) -> None:
        assert self.tied
        if any(actions):
            self.events.append({"type": "challenge", "seats": self.tied.copy(), "actions": actions})
        if "challenge" in actions:
            self.phase = "duel"
        else:
            self._swap(*self.tied)

    def _duel(self, cards: list[str | None]) -> None:
        assert self.tied
        for seat in self.tied:
            if card := cards[seat]:
                self.hands[seat].remove(card)
        stopper = cards.index("raven") if cards.count("raven") == 1 else None
        self.events.append(
            {"type": "duel", "seats": self.tied.copy(), "cards": cards, "stopped_by": stopper}
        )
        if stopper is None:
            self._swap(*self.tied)
        elif self.rules.raven_wins_prey:
            self._take(stopper, 1, "raven", [])
        else:
            self._end_hunt()

    def _swap(self, one: int, other: int) -> None:
        prey, totals = self.prey, self.totals
        prey[one], prey[other] = prey[other], prey[one]
        totals[one], totals[other] = totals[other], totals[one]
        self.events.append({"type": "swap", "seats": [one, other], "totals": totals.copy()})
        if totals[one] == totals[other]:
            self._end_hunt()
        else:
            self._offer_gift(one if totals[one] > totals[other] else other)

    def _take(
        self,
        seat: int,
        owed: int,
        reason: str,
        others: list[int],
        high: int | None = None,
        second: int | None = None,
    ) -> None:
        cards = pay(owed, self.supply)
        self._add_prey(seat, cards)
        self.events.append(prey_event(seat, reason, cards, owed, others, self.totals, high, second))
        if cards:
            self._offer_gift(seat)
        else:
            self._end_hunt()

    def _add_prey(self, seat: int, cards: list[int]) -> None:
        pile = self.prey[seat]
        pile += cards
        pile.sort(reverse=True)
        self.totals[seat] = sum(pile)

    def _offer_gift(self, riser: int) -> None:
        if self.totals.count(self.totals[riser]) > 1:
            self.claimant, self.tied, self.phase = riser, None, "gift"
        else:
            self._end_hunt()

    def _gift(self, actions: list[str]) -> None:
        assert self.claimant is not None
        seat, giver, card = self.claimant, None, None
        if actions[seat] != "decline":
            giver = int(actions[seat])
            card = self.prey[giver].pop()
            self.totals[giver] -= card
            self._add_prey(seat, [card])
        self.events.append(
            {
                "type": "gift",
                "seat": seat,
                "giver": giver,
                "card": card,
                "totals": self.totals.copy(),
            }
        )
        self._end_hunt()

    def _end_hunt(self) -> None:
        self.table = self.tied = self.claimant = None
        target = self.rules.target
        for total in self.totals:
            if total >= target:
                return self._end_winter("target")
        if self.hunt >= self.rules.max_hunts:
            return self._end_winter("max_hunts")
        self.hunt += 1
        self.phase = "hunt"
        if not all(self.hands):
            self.hands = full_hands(self.players, self.hunter)
            self.events.append({"type": "refill", "hands": full_hands(self.players, self.hunter)})
        return None

    def _end_winter(self, reason: str) -> None:
        totals, ranked = self.totals, sorted(self.totals)
        # Unlike in the final ranking, a tie gives everyone in it the lower place.
        places = [self.players - ranked.index(total) for total in totals]
        earned = [self.rules.points_for(self.winter, place, self.players) for place in places]
        self.points = [old + new for old, new in zip(self.points, earned, strict=True)]
        self.events.append(
            {
                "type": "winter_end",
                "winter": self.winter,
                "hunts": self.hunt,
                "reason": reason,
                "totals": totals.copy(),
                "earned": earned,
                "points": self.points.copy(),
            }
        )
        if self.winter == WINTERS:
            self.phase = "over"
        else:
            self.hunter = places.index(1) if 1 in places else None
            self._start_winter(self.winter + 1)

    def _start_winter(self, winter: int) -> None:
        self.winter, self.hunt, self.phase = winter, 1, "hunt"
        self.hands = full_hands(self.players, self.hunter)
        self.prey = [[] for _ in range(self.players)]
        self.totals = [0] * self.players
        stock = self.rules.prey_supply
        self.supply = None if stock is None else list(stock)
        self.events.append(
            {
                "type": "winter_start",
                "winter": winter,
                "hunter": self.hunter,
                "hands": full_hands(self.players, self.hunter),
            }
        )


_PHASES: dict[str, Any] = {
    "hunt": Position._reveal,
    "shaman": Position._value_shaman,
    "challenge": Position._challenge,
    "duel": Position._duel,
    "gift": Position._gift,
}
