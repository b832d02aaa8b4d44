"""Read one stage of a tournament from its running sums. Stages count from 1."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlmodel import Session

from arena.ratings.standings import Totals
from arena.store.connection import sql, whole_numbers

if TYPE_CHECKING:
    from arena.ratings.uncertainty import Integers


def members(session: Session, run_id: int, first_round: int) -> set[int]:
    """The version ids in a stage. Its first round seats or rests them all."""
    query = "SELECT byes, tables FROM round WHERE run_id = ? AND number = ?"
    byes, tables = sql(session).execute(query, (run_id, first_round)).fetchone()
    return set(json.loads(byes)).union(*json.loads(tables))


def totals(session: Session, run_id: int, stage: int) -> dict[int, Totals]:
    columns = ", ".join(Totals._fields)
    query = f"SELECT version_id, {columns} FROM stage_total WHERE scope = ? AND stage = ?"
    return {key: Totals(*row) for key, *row in sql(session).execute(query, (run_id, stage))}


def meetings(session: Session, run_id: int, stage: int, field: Sequence[int]) -> "Integers":
    """[i, j] is how many games `field[i]` has played with `field[j]`."""
    import numpy as np

    source = "meeting WHERE scope = ? AND stage = ?"
    rows = whole_numbers(session, ("a", "b", "games"), source, run_id, stage)
    # Whoever is not in the field lands in one more row and column, which are dropped.
    place = np.full(max(*field, rows[:, 1].max(initial=0), 0) + 1, len(field))
    place[list(field)] = range(len(field))
    a, b = place[rows[:, 0]], place[rows[:, 1]]
    met = np.zeros((len(field) + 1, len(field) + 1), np.int64)
    met[a, b] = met[b, a] = rows[:, 2]
    return met[:-1, :-1]


def byes(session: Session, run_id: int, stage: int | None = None) -> Counter[int]:
    """By version id, in one stage or in all."""
    query = "SELECT stage + 1, byes FROM round WHERE run_id = ? AND byes != '[]'"
    rows = sql(session).execute(query, (run_id,))
    return Counter(bot for at, rested in rows if stage in (at, None) for bot in json.loads(rested))
