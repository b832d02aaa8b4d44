"""What an earlier import gave to one team may turn out to be another's, or nobody's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from sqlmodel import Session

from arena.classroom.matching import Match
from arena.classroom.ownership import Ownership
from arena.store import bots, hand_ins, origins, runs, teams
from arena.store.bots import BotVersion
from arena.store.schema import Origin
from arena.text import listed


class TakenBack(NamedTuple):
    stopped: dict[int, str]
    """By team, a sentence on the version that no longer plays."""
    regrouped: list[str]
    """The labels of the entries that were stored for other people than now share them."""
    warnings: list[str]


def take_back(session: Session, ownership: Ownership) -> TakenBack:
    """From every team, also one that has parted since, as its grades may still be asked for."""
    stored, versions = origins.every(session), bots.by_id(session)
    _recognise_files(stored, versions, ownership)
    lost, disowned, shared_by = set[int](), set[int](), defaultdict(list)
    for origin in (each for each in stored if each.entries and not each.is_disowned):
        label = origin.entries[0]
        is_here = ownership.hashes.get(label) == versions[origin.version_id].player.hash
        if is_here and not origin.is_taken_back:
            shared_by[label].append({*origin.people})
        if fate := _fate(session, origin, is_here, ownership):
            if not origin.is_taken_back:
                lost.add(origin.team_id)
            origin.is_taken_back, origin.is_disowned = True, fate == "never theirs"
            if origin.is_disowned:
                disowned.add(origin.version_id)
    _forget_entries(session, ownership)
    stopped = {
        key: f"{version.player.label} no longer plays, as its entry is no longer theirs."
        for key in lost
        if (version := origins.stop_taken_back(session, key))
    }
    regrouped = [label for label, own in shared_by.items() if _is_regrouped(label, own, ownership)]
    return TakenBack(stopped, sorted(regrouped), [*_without_marks(session, disowned, versions)])


def _forget_entries(session: Session, ownership: Ownership) -> None:
    """A team's latest entry may have failed, and so have made no version."""
    ever = defaultdict(list)
    for known in ownership.directory.people.values():
        for team_id in known.team_id, *known.former_teams:
            ever[team_id].append(known.id)
    for record in hand_ins.latest(session):
        origin = Origin(version_id=0, team_id=record.team_id, entries=[record.entry])
        origin.people = ever[record.team_id]
        is_here = ownership.hashes.get(record.entry) == record.hash
        if _fate(session, origin, is_here, ownership) == "never theirs":
            hand_ins.forget_entry(record)


def _fate(
    session: Session, origin: Origin, is_here: bool, ownership: Ownership
) -> Literal["never theirs", "gone with a member"] | None:
    """`is_here` if the download has its very files."""
    has_members = origin.team_id in ownership.directory.members
    for label in origin.entries[: 1 if is_here else None]:
        if label not in ownership.matches or _may_be_of(origin, match := ownership.matches[label]):
            continue
        if any(each.id in origin.people for each in match.candidates):
            return "gone with a member" if has_members else None
        # An entry that is filed under a group fits nobody once that has parted.
        is_groups = not (has_members or teams.get(session, origin.team_id).person_id)
        if is_groups and not (match.person or match.by):
            continue
        if is_here or not ownership.vouches(label, origin.people):
            return "never theirs"
    return None


def _may_be_of(origin: Origin, match: Match) -> bool:
    return any(each.team_id == origin.team_id for each in match.candidates)


def _is_regrouped(label: str, shared_by: Sequence[set[int]], ownership: Ownership) -> bool:
    owner = ownership.matches[label].person
    members = {each.id for each in ownership.directory.members[owner.team_id]} if owner else set()
    return members not in shared_by and any(members & each for each in shared_by)


def _recognise_files(
    stored: Sequence[Origin], versions: Mapping[int, BotVersion], ownership: Ownership
) -> None:
    """An older release did not store which entry made a version, but its files tell."""
    labels, holders = defaultdict(list), defaultdict(set)
    for label, content in ownership.hashes.items():
        labels[content].append(label)
    for version in versions.values():
        holders[version.player.hash].add(version.bot_id)
    for origin in (each for each in stored if not each.entries):
        same = labels[content := versions[origin.version_id].player.hash]
        own = [label for label in same if _may_be_of(origin, ownership.matches[label])]
        # Files that several bots have had, such as a kit's, are anybody's.
        origin.entries = (own or (same if len(holders[content]) == 1 else []))[:1]


def _without_marks(
    session: Session, disowned: set[int], versions: Mapping[int, BotVersion]
) -> Iterator[str]:
    for run in runs.tournaments(session) if disowned else ():
        if played := disowned & {each.version_id for each in runs.entries(session, run.id)}:
            labels = listed(versions[key].player.label for key in sorted(played))
            yield (
                f"In {run.name}, {labels} played for the wrong people, who get no mark for it. "
                "Import that tournament's download with the roster of the time, and play it again."
            )
