"""Which entry of a download each imported version came from, and whether it is still theirs."""

from sqlmodel import Session, col, select

from arena.store import bots, hand_ins, teams
from arena.store.bots import BotVersion
from arena.store.schema import Origin


def every(session: Session) -> list[Origin]:
    return list(session.exec(select(Origin)))


def disowned(session: Session) -> set[int]:
    """The ids of the versions that were stored for the wrong people."""
    return set(session.exec(select(Origin.version_id).where(col(Origin.is_disowned))))


def stop_taken_back(session: Session, team_id: int) -> BotVersion | None:
    """The team's bot goes back to its last other version, or else is retired.

    Returns the version that this stops.
    """
    query = select(Origin.version_id).where(Origin.team_id == team_id, col(Origin.is_taken_back))
    gone, record = set(session.exec(query)), hand_ins.of_team(session, team_id)
    if not (record and (accepted := hand_ins.accepted(session, record))):
        return None
    record.set_aside = record.set_aside or record.version_id in gone
    versions = bots.versions_of(session, accepted.player.name)
    stopped = next((each for each in versions if each.latest and each.player.id in gone), None)
    others = [each.player.id for each in versions if each.player.id not in gone]
    if stopped and others:
        teams.choose_version(session, others[-1])
    elif stopped:
        teams.set_retired(session, stopped.bot_id, True)
        record.set_aside = True
    return stopped
