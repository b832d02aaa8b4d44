"""Which moves of a game with hidden information every player sees.

OpenSpiel does not say. Mostly a player's information state holds all that it has seen, but these
games have none, or one without the moves. Each entry follows that game's source in OpenSpiel.
"""

from collections.abc import Callable
from typing import Any

IsPublic = Callable[[Any], bool]
"""Given the state before a move."""


def _always(state: Any) -> bool:
    return True


def _unless_into_the_skat(state: Any) -> bool:
    """After the bids, the solo player puts two cards away face down."""
    return "|Phase:bidding|" in (seen := state.observation_string(0)) or "|Phase:playing|" in seen


# A drawn card is a move of chance, and so stays hidden.
PUBLIC_MOVES: dict[str, IsPublic] = {
    "crazy_eights": _always,
    "dou_dizhu": _always,
    "gin_rummy": _always,
    "go_fish": _always,
    "skat": _unless_into_the_skat,
    "spades": _always,
}
