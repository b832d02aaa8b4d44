"""Make a ruling of any kind, or undo it, and bring what follows from it up to date."""

from dataclasses import fields, replace

from sqlmodel import Session

from arena.errors import InputError
from arena.store import rating_tables, rulings, tournaments
from arena.store.rulings.kind import Ruling
from arena.store.schema import RulingRow, now


def make(session: Session, ruling: Ruling, reason: str) -> RulingRow:
    others = [each for each in rulings.in_force(session) if each.kind == ruling.kind]
    ruling = ruling.checked(session, rulings.names_in(session, ruling), others)
    row = session.get(RulingRow, ruling.number) or RulingRow(kind=ruling.kind, reason=reason)
    row.bot_id, row.team_id, row.run_id = ruling.bot_id, ruling.team_id, ruling.run_id
    own = (each for each in fields(ruling)[len(fields(Ruling)) :] if not each.metadata)
    row.facts = {each.name: getattr(ruling, each.name) for each in own}
    session.add(row)
    session.flush()
    replace(ruling, number=row.id).apply(session)
    _follow_up(session, ruling)
    return row


def undo(session: Session, number: int, reason: str) -> RulingRow:
    row = rulings.get(session, number)
    if row.undone_at:
        raise InputError(f"Ruling {number} has been undone already.")
    ruling = rulings.value_of(row)
    ruling.undo(session, rulings.names_in(session, ruling))
    row.undone_at, row.undone_for = now(), reason
    _follow_up(session, ruling)
    return row


def _follow_up(session: Session, ruling: Ruling) -> None:
    if ruling.changes_ratings:
        rating_tables.rebuild(session)
    tournaments.reopen(session)
