"""The organiser's rulings, as everybody may read them."""

from sqlmodel import Session

from arena.reports.models import Ruling
from arena.store import bots, rulings, schema
from arena.text import counted


def ruling_rows(session: Session, run: schema.Run | None = None) -> list[Ruling]:
    """The oldest first: all, or those that bear on one tournament."""
    return [ruling_row(session, each) for each in rulings.every_ruling(session, run)]


def ruling_row(session: Session, ruling: schema.Ruling) -> Ruling:
    bot, team, tournament = rulings.subjects(session, ruling)
    replaced = rulings.replacements(session, ruling)
    if ruling.kind == "disqualification":
        text = f"{bot} is disqualified."
    elif ruling.kind == "withdrawal":
        text = f"{bot} has withdrawn{f' from {tournament}' if tournament else ''}."
    elif ruling.kind == "deadline":
        text = f"The deadline of team {team} is {ruling.facts['deadline']}."
    elif versions := ruling.facts["versions"]:
        old, new = (bots.with_id(session, each).player.version for each in versions)
        games = counted(len(replaced), "game")
        text = f"{games} of {bot} in {tournament} played again: version {new} in place of {old}."
    else:
        text = f"Game {replaced[0].game_id} was played again."
    return Ruling(
        id=ruling.id,
        kind=ruling.kind,
        made_at=ruling.made_at,
        text=text,
        reason=ruling.reason,
        bot=bot,
        team=team,
        tournament=tournament,
        games=[each.game_id for each in replaced],
        set_aside=[each.spare_id for each in replaced],
        undone_at=ruling.undone_at,
        undone_for=ruling.undone_for,
    )
