"""What a game is to the arena. docs/games.md shows how to write one.

A game is a `Game`, which knows its options, and a `State`, which is one game in progress. All
else here is optional. This module needs only the standard library.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

__all__ = [
    "SEATS",
    "Analyst",
    "Chance",
    "Coach",
    "Event",
    "Game",
    "Json",
    "Measure",
    "Narrator",
    "Reading",
    "Setback",
    "Situation",
    "State",
]

SEATS = range(2, 9)
"""The sizes of table that the arena can seat."""

Json = Mapping[str, Any]
"""A JSON object."""
Event = dict[str, Any]
"""A JSON object with a `type`. The type `forfeit` is the arena's own."""

_T = TypeVar("_T")
_NESTED = (list, tuple, Mapping)


class Chance:
    """A game's only source of luck. Its draws are recorded, so that the record alone replays."""

    def __init__(self, seed: int | str = 0, draws: Iterable[int] | None = None) -> None:
        """With `draws`, it repeats those, and raises ValueError where they do not fit."""
        self._fraction = Random(str(seed)).random
        self._recorded = None if draws is None else list(draws)
        self.draws: list[int] = []

    def below(self, limit: int) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        return self._keep(int(self._fraction() * limit), limit)

    def weighted(self, weights: Sequence[float]) -> int:
        """An index into `weights`, each as likely as its weight."""
        mark = self._fraction() * sum(weights)
        index = sum(total <= mark for total in accumulate(weights[:-1]))
        return self._keep(index, len(weights))

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        """The items in a random order."""
        left = list(items)
        return [left.pop(self.below(count)) for count in range(len(left), 0, -1)]

    def _keep(self, draw: int, limit: int) -> int:
        if limit < 1:
            raise ValueError("chance was given nothing to choose from")
        if self._recorded is not None:
            at = len(self.draws)
            draw = self._recorded[at] if at < len(self._recorded) else -1
        if not 0 <= draw < limit:
            raise ValueError(f"draw {len(self.draws)} does not fit a choice among {limit}")
        self.draws.append(draw)
        return draw


class State(ABC):
    """One game in progress. Lists are by seat, and a seat of None is a spectator."""

    over: bool = False
    phase: str = "turn"
    """Tells bots what kind of choice they are asked for."""

    @abstractmethod
    def choices(self) -> Sequence[Sequence[str]]:
        """Each seat's legal actions: none if it is not asked. All who are asked choose at once.

        With `Game.open_actions` they are only examples, each of which `accept` must take.
        """

    def accept(self, seat: int, action: Any) -> str:
        """With `Game.open_actions`: any JSON value of a bot, as it is recorded and given to `step`.

        Raise ValueError if it is illegal. The text is published. Change nothing, and draw nothing.
        """
        raise NotImplementedError("a game with open_actions needs State.accept")

    @abstractmethod
    def step(self, actions: Sequence[str | None]) -> None:
        """Apply one legal action of each seat that was asked. The others have None."""

    @abstractmethod
    def view(self, seat: int | None) -> Json:
        """What a seat may see now. Spectators are shown nothing until the game is over."""

    def events(self, seat: int | None) -> Sequence[Event]:
        """What a seat may know of the last step, or at first of the deal."""
        return ()

    @abstractmethod
    def points(self) -> Sequence[float]:
        """The result, once the game is over. More is better, and equal points share a place."""

    def summary(self) -> Json:
        """Fields to add to the record of the finished game."""
        return {}


class Narrator:
    """Puts a game into words for people. `names` is by seat."""

    points = "points"
    synonyms: Mapping[str, str] = MappingProxyType({})
    """What else a person may type in `arena play`, in lower case, and the action that it means."""
    new_deal_events: Sequence[str] = ("deal",)
    """The types of event that start afresh. A replay tells what precedes one on the old board."""

    def primer(self, rules: Json) -> str:
        """Enough of the rules to follow a game, in a few sentences."""
        return ""

    def sentence(self, event: Event, names: Sequence[str]) -> str:
        """By default, the event's type and fields."""
        fields = {key: value for key, value in event.items() if key != "type"}
        seat = fields.pop("seat") if fields.get("seat") in range(len(names)) else None
        told = f"{event['type']} ({_plain(fields, '; ')})" if fields else event["type"]
        return f"{told}." if seat is None else f"{names[seat]}: {told}."

    def line(self, event: Event, sentence: str) -> str:
        """A sentence as `arena replay` lays it out."""
        return f"  {sentence}"

    def moment(self, view: Json) -> str:
        """Where the game stands in a spectator's view, such as `round 2`."""
        return ""

    def board(self, view: Json, names: Sequence[str]) -> str:
        """A view as lines of text, for `arena play`, and for a replay that has no pictures."""
        return _plain(view, "\n")

    def picture(self, view: Json, names: Sequence[str]) -> str:
        """A spectator's view as one `<svg>` element with a viewBox, or "" for none.

        Names and the view's strings need no escaping. docs/replays.md says what it may hold.
        """
        return ""

    def question(self, phase: str) -> str:
        """What `arena play` asks of a person."""
        return "Choose"

    def viewer_data(self, rules: Json) -> Json:
        """What the game's own viewer needs besides the events."""
        return {}


class Situation(NamedTuple):
    """A kind of position that every bot must cope with."""

    name: str
    faces: Callable[[Any, int], bool]
    """Given a State and a seat that is asked in it."""
    least_seats: int = 2


class Coach:
    """Helps `arena check` to lead a bot into the positions in which bots tend to fail."""

    situations: Sequence[Situation] = ()
    """In the order in which to aim for them."""

    def steer(
        self,
        state: Any,
        choices: Sequence[Sequence[str]],
        seat: int,
        aims: Sequence[Situation],
        rng: Random,
    ) -> Sequence[str | None]:
        """One of `choices` for every seat, so that `seat` soon faces one of `aims`, if any."""
        return [rng.choice(options) if options else None for options in choices]


class Measure(NamedTuple):
    """A row of `arena analyse`: the mean of its readings, for a bot and for its rivals."""

    group: str
    name: str
    better: Literal["more", "less"] | None = None
    """Leave it out for a measure that cannot be a reason for losing."""
    is_share: bool = False


class Reading(NamedTuple):
    """One value of a measure, for a seat. For a share, that is 0 or 1 on each occasion."""

    seat: int
    measure: Measure
    value: float


class Setback(NamedTuple):
    """A moment that cost a seat much."""

    seat: int
    cost: float
    text: str
    anchor: str
    """Where it is in the viewer. The common player has `move-1` and so on."""


class Analyst:
    """Helps `arena analyse` to say why a bot loses."""

    measures: Sequence[Measure] = ()
    """In the order in which to show them."""

    def study(
        self, events: Sequence[Sequence[Event]], names: Sequence[str]
    ) -> Iterable[Reading | Setback]:
        """Given a finished game: a spectator's events of the deal, and then of each move."""
        return ()


class Game(ABC):
    """The rules of a game. It keeps nothing from one game to the next."""

    name: str
    """Bots are told it, and a results folder remembers it."""
    defaults: Json = MappingProxyType({})
    """Each option, with its default. `rules` below has them all."""
    hidden: bool = True
    """Set it to False if all seats always get the same view and events, which is quicker."""
    open_actions: bool = False
    """Set it to True if no list could hold the legal actions. `State.accept` then judges them."""
    ranked_by: Literal["places", "points"] = "places"
    """What standings and grades go by: the share of rivals beaten, or the mean points."""
    lowest_points: float = 0
    """What a forfeit scores where points rank. No game may end with less."""

    narrator: Narrator = Narrator()
    coach: Coach = Coach()
    analyst: Analyst = Analyst()
    credit: str = ""
    """A sentence for the foot of each page."""
    rules_page: Path | None = None
    protocol_page: Path | None = None
    """Markdown, for the site."""
    viewer: Path | None = None
    """A folder with viewer.html, and the scripts and styles that it needs."""
    kits: Path | None = None
    """A folder with a folder a language, whose files replace those of the plain kit."""
    bots: Path | None = None
    """A folder with a folder a bot, which can then be named like `random`."""
    public: Sequence[str] = ()
    """Of a game that is a folder: the files that `arena join` hands out, as patterns like `*.py`.

    It always gives game.py, the two pages and the kits, and never anything in `bots`.
    """
    sparring: Sequence[str] = ("random",)
    """Quick bots to fill the ladder's empty seats and to be the rivals in `arena compare`."""
    yardstick: str = "random"
    """The bot that a newcomer should try to beat first."""
    seats_alike: bool = False
    """Set it to True if no seat has an edge. Otherwise every bot is given each seat in turn."""
    repeats_count: bool = True
    """Set it to False if only bots without luck could ever play the very same game twice."""

    def check(self, rules: Json) -> None:  # noqa: B027
        """Raise ValueError, naming the option, if the game cannot be played by these rules."""

    @abstractmethod
    def seat_counts(self, rules: Json) -> range:
        """How many may play, within SEATS."""

    @abstractmethod
    def start(self, seats: int, rules: Json, chance: Chance) -> State:
        """Deal a new game. The state may keep `chance` for later draws."""

    def field_types(self) -> Mapping[str, Any]:
        """The types of `rules` and of the summary's fields, for the description of the API."""
        return {}

    def seatless(self, phase: str, actions: Sequence[str | None]) -> Sequence[str | None]:
        """A move without any seat's number in it, so that a repeat is known in any seating."""
        return actions


def _plain(fields: Json, separator: str) -> str:
    def shown(value: object) -> str:
        rows = value if separator == "\n" and isinstance(value, list | tuple) else ()
        is_map = all(isinstance(row, str) and len(row) == len(rows[0]) > 4 for row in rows)
        is_table = rows and (is_map or all(isinstance(row, _NESTED) for row in rows))
        text = "".join(f"  {_words(row)}\n" for row in rows) if is_table else _words(value)
        return f"\n{text.rstrip()}" if "\n" in text and separator == "\n" else f" {text}"

    return separator.join(f"{key}:{shown(value)}" for key, value in fields.items())


def _words(value: object, form: str = "{}") -> str:
    """A JSON value without its punctuation, but for brackets around a list within a list."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, _NESTED):
        return "-" if value is None else str(value)
    if isinstance(value, Mapping):
        parts = [f"{key} {_words(each, '({})')}" for key, each in value.items()]
    else:
        parts = [_words(each, "({})") for each in value]
    return form.format(", ".join(parts)) if parts else "-"
