"""What a game consists of. `steps` changes it, and `Position` guards it."""

from arena.sioux.events import Event
from arena.sioux.rules import Rules


class State:
    """The fields of a position. Lists are by seat."""

    __slots__ = (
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
