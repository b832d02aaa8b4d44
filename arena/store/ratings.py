"""Read the running sums that `ledger` keeps. A scope is OVERALL or a tournament's run id."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import Session, select

from arena.ratings.pairs import FIELDS
from arena.store.database import sql
from arena.store.tables import Tally

if TYPE_CHECKING:
    from arena.ratings.fitted import Fit


class Record(NamedTuple):
    """How often one bot finished ahead of, level with and behind another."""

    ahead: int
    level: int
    behind: int


def tallies(session: Session, scope: int) -> dict[int, Tally]:
    """By version id, for those with a rated game."""
    return {row.version_id: row for row in session.exec(select(Tally).where(Tally.scope == scope))}


def fitted_elo(session: Session, scope: int) -> "Fit":
    import numpy as np  # Only here, as most commands can do without its start-up time.

    from arena.ratings.fitted import fit

    # Half a million rows arrive several times faster as text than as Python's tuples.
    row_as_text = f"printf('{' '.join(['%d'] * (2 + len(FIELDS)))}', a, b, {', '.join(FIELDS)})"
    query = f"SELECT group_concat({row_as_text}, ' ') FROM pair WHERE scope = ? AND seats > 0"
    (text,) = sql(session).execute(query, (scope,)).fetchone()
    numbers = np.fromstring(text, np.int64, sep=" ") if text else np.zeros(0, np.int64)
    return fit(numbers.reshape(-1, 2 + len(FIELDS)))


def records(
    session: Session, scope: int, players: Collection[int], rivals: Collection[int]
) -> dict[tuple[int, int], Record]:
    """The record of each of `players` against each of `rivals` that it has met."""
    found = {}
    for low, high, swapped in ((players, rivals, False), (rivals, players, True)):
        rows = sql(session).execute(
            f"SELECT a, b, ahead, level, behind FROM pair WHERE scope = ? "
            f"AND a IN ({','.join(map(str, low))}) AND b IN ({','.join(map(str, high))})",
            (scope,),
        )
        for a, b, *counts in rows:
            found[(b, a) if swapped else (a, b)] = Record(*counts[:: -1 if swapped else 1])
    return found


def rule_sets(session: Session) -> int:
    """Under how many different sets of rules rated games have been played."""
    query = "SELECT count(DISTINCT rules) FROM run WHERE rated AND played > 0"
    number: int = sql(session).execute(query).fetchone()[0]
    return number
