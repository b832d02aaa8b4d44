"""The organiser's rulings as typed values. `ledger` makes and undoes them."""

from sqlmodel import Session, col, select

from arena.errors import InputError
from arena.store.rulings.deadline import TeamDeadline
from arena.store.rulings.disqualification import Disqualification
from arena.store.rulings.kind import Names, Ruling
from arena.store.rulings.removal import Removal
from arena.store.rulings.rerun import Rerun
from arena.store.rulings.withdrawal import Withdrawal
from arena.store.schema import LARGEST_ID, Bot, RulingRow, Run, Team

KINDS: dict[str, type[Ruling]] = {
    each.kind: each for each in (Disqualification, Withdrawal, TeamDeadline, Rerun, Removal)
}


def value_of(row: RulingRow) -> Ruling:
    about = {"bot_id": row.bot_id, "team_id": row.team_id, "run_id": row.run_id}
    return KINDS[row.kind](number=row.id, **about, **row.facts)


def every_row(session: Session) -> list[RulingRow]:
    """The oldest first."""
    return list(session.exec(select(RulingRow).order_by(col(RulingRow.id))))


def in_force(session: Session) -> list[Ruling]:
    """The oldest first."""
    return [value_of(row) for row in every_row(session) if not row.undone_at]


def get(session: Session, number: int) -> RulingRow:
    if 0 < number <= LARGEST_ID and (row := session.get(RulingRow, number)):
        return row
    raise InputError(f"There is no ruling {number}. `arena rulings` lists them.")


def names_in(session: Session, ruling: Ruling) -> Names:
    return Names._make(
        session.exec(select(table.name).where(table.id == key)).first()
        for table, key in ((Bot, ruling.bot_id), (Team, ruling.team_id), (Run, ruling.run_id))
    )
