"""What the engine reports of a step."""

from typing import Any

Event = dict[str, Any]
"""Something that happened, exactly as the protocol sends it."""


def prey_event(
    seat: int | None,
    reason: str,
    cards: list[int],
    owed: int,
    others: list[int],
    totals: list[int],
    high: int | None = None,
    second: int | None = None,
) -> Event:
    """Who took prey in a hunt and why, or why nobody did."""
    return {
        "type": "prey",
        "seat": seat,
        "reason": reason,
        "cards": cards,
        "owed": owed,
        "others": others,
        "high": high,
        "second": second,
        "totals": totals.copy(),
    }
