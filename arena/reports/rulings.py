"""The organiser's rulings, as everybody may read them."""

from sqlmodel import Session

from arena.reports.models import Ruling
from arena.store import replacements, rulings, runs
from arena.store.schema import RulingRow, Run


def ruling_rows(session: Session, run: Run | None = None) -> list[Ruling]:
    """The oldest first: all, or those that bear on one tournament."""
    rows = rulings.every_row(session)
    if run and rows:
        entered = runs.bot_ids(session, run.id)
        rows = [row for row in rows if not (row.undone_at and row.undone_at < run.started_at)]
        rows = [row for row in rows if rulings.value_of(row).bears_on(run.id, entered)]
    return [ruling_row(session, row) for row in rows]


def ruling_row(session: Session, row: RulingRow) -> Ruling:
    ruling, replaced = rulings.value_of(row), replacements.of_ruling(session, row.id)
    names = rulings.names_in(session, ruling)
    return Ruling(
        **row.model_dump(include={"id", "kind", "made_at", "reason", "undone_at", "undone_for"}),
        **names._asdict(),
        text=ruling.describe(session, names),
        games=[game for game, _ in replaced],
        set_aside=[spare for _, spare in replaced],
    )
