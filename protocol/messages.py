"""Sioux's messages as pydantic models. The JSON Schemas in this folder come from these.

The referee writes `turn` and `end` without them, for speed; the tests hold its lines to them.
"""

from typing import Annotated, Literal

from pydantic import Field

from arena.games.sioux.fields import Rules
from arena.messages import Limits, Message
from arena.records import FaultKind

Seat = Annotated[int, Field(ge=0, le=4)]
Phase = Literal["hunt", "shaman", "challenge", "duel", "gift"]
Totals = Annotated[list[int], Field(description="Each seat's prey total afterwards.")]


class State(Message):
    """The whole public position. Lists are by seat."""

    winter: int
    hunt: int
    phase: Phase | Literal["over"]
    hands: list[list[str]]
    prey: list[list[int]]
    """Prey cards, largest first."""
    totals: list[int]
    points: list[int]
    hunter: Seat | None
    """Who has the hunter this winter, in hand or spent."""
    table: list[str] | None
    """This hunt's cards, once revealed."""
    supply: list[int] | None
    """How many prey cards worth 1 to 5 are left; null if unlimited."""
    tied: list[Seat] | None
    """The two seats about to swap, in `challenge` and `duel`."""
    claimant: Seat | None
    """Who may demand a gift, in `gift`."""
    rules: Rules


class WinterStart(Message):
    """Full hands, no prey."""

    type: Literal["winter_start"]
    winter: int
    hunter: Seat | None
    hands: list[list[str]]


class Reveal(Message):
    """Every seat's card is shown and spent."""

    type: Literal["reveal"]
    winter: int
    hunt: int
    cards: list[str]


class Shaman(Message):
    """The shamans on the table get their value."""

    type: Literal["shaman"]
    seats: list[Seat]
    value: int | None
    """Null if 6, 7 and 8 were all taken."""


class Prey(Message):
    """Who takes prey, or why nobody does."""

    type: Literal["prey"]
    seat: Seat | None
    """Null for the reasons `tie` and `ravens`."""
    reason: Literal["highest", "hunter", "theft", "raven", "tie", "ravens"]
    cards: list[int]
    owed: int
    """More than the cards add up to if the supply ran short."""
    others: list[Seat]
    """The robbed hunter (`theft`), the tied seats (`tie`) or the ravens (`ravens`)."""
    high: int | None
    second: int | None
    totals: Totals


class Challenge(Message):
    """The tied seats that hold a raven have spoken."""

    type: Literal["challenge"]
    seats: list[Seat]
    actions: list[str | None]


class Duel(Message):
    """The tied seats have laid, and spent, one more card."""

    type: Literal["duel"]
    seats: list[Seat]
    cards: list[str | None]
    stopped_by: Seat | None
    """Whose raven stopped the swap."""


class Swap(Message):
    """Two seats exchange all their prey."""

    type: Literal["swap"]
    seats: list[Seat]
    totals: Totals


class Gift(Message):
    """`seat` took `card` from `giver`. Both are null if it declined."""

    type: Literal["gift"]
    seat: Seat
    giver: Seat | None
    card: int | None
    totals: Totals


class Refill(Message):
    """A hand ran out, so all are full again."""

    type: Literal["refill"]
    hands: list[list[str]]


class WinterEnd(Message):
    """Victory points are handed out."""

    type: Literal["winter_end"]
    winter: int
    hunts: int
    reason: Literal["target", "max_hunts"]
    totals: Totals
    earned: list[int]
    points: list[int]
    """Victory points so far."""


class Forfeit(Message):
    """A random stand-in plays this seat from now on."""

    type: Literal["forfeit"]
    seat: Seat
    kind: FaultKind


Event = Annotated[
    WinterStart
    | Reveal
    | Shaman
    | Prey
    | Challenge
    | Duel
    | Swap
    | Gift
    | Refill
    | WinterEnd
    | Forfeit,
    Field(discriminator="type"),
]


class Start(Message):
    """Opens a game. Answer `ready`."""

    type: Literal["start"]
    id: int
    legal: list[Literal["ready"]]
    protocol: Literal[1]
    game: Literal["sioux"]
    seat: Seat
    players: int
    seed: Annotated[int, Field(ge=0, lt=2**53)]
    """For the bot's own random numbers."""
    rules: Rules
    limits: Limits


class Turn(Message):
    """Asks for one of `legal`."""

    type: Literal["turn"]
    id: int
    legal: Annotated[list[str], Field(min_length=2)]
    phase: Phase
    seat: Seat
    time_left_ms: int
    """For all of the bot's remaining moves in this game."""
    state: State
    events: list[Event]
    """All that happened since the last message to this bot."""


class End(Message):
    """Closes a game. It takes no reply."""

    type: Literal["end"]
    places: list[int]
    state: State
    events: list[Event]
