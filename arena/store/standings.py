"""Tally a tournament's stored games, stage by stage."""

from typing import NamedTuple

from sqlmodel import Session

from arena.ratings.standings import Tally
from arena.store import bots, ledger, runs


class Stage(NamedTuple):
    field: list[int]
    """Version ids in the order of the lot, without the disqualified."""
    tally: Tally


def by_stage(session: Session, run_id: int) -> list[Stage]:
    """The first stage, and each later one that has been paired."""
    out = bots.disqualified(session)
    entered = [entry.version_id for entry in runs.entries(session, run_id)]
    rounds = runs.rounds(session, run_id)
    members = {0: set(entered)}
    for each in rounds:
        members.setdefault(each.stage, set()).update(each.byes, *each.tables)
    stages = []
    for present in members.values():
        field = [version for version in entered if version in present and version not in out]
        stages.append(Stage(field, Tally(field)))
    stage_of = {each.number: stages[each.stage] for each in rounds}
    for game in ledger.scored(session, run_id):
        stage_of[game.round].tally.add(game.result)
    return stages
