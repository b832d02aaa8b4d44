"""How large each stage's field is, before anybody has played."""

from collections.abc import Sequence

from arena.schedule.declaration import Field
from arena.schedule.stage import Stage


def references(stages: Sequence[Stage]) -> set[str]:
    """The bots that only serve as rivals. No stage ranks them."""
    return {name for stage in stages for name in stage.reference}


def with_fields(
    stages: Sequence[Stage], names: Sequence[str], seats: range
) -> list[tuple[Stage, Field]]:
    """After a cut, the first few names stand in for those who will make it."""
    unranked = references(stages)
    entries = [name for name in names if name not in unranked]
    fields = []
    for stage in stages:
        entries = entries[: stage.top]
        fields.append((stage, Field([*entries, *stage.reference], seats)))
    return fields
