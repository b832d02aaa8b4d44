"""What an earlier import gave to one team may turn out to be another's, or nobody's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from sqlmodel import Session

from arena.classroom.checking import Checked
from arena.classroom.matching import Match
from arena.classroom.owners import Ownership
from arena.store import bots, hand_ins, runs, teams
from arena.store.schema import HandIn, Team
from arena.text import listed


class TakenBack(NamedTuple):
    stopped: dict[int, str]
    """By team, a sentence on the versions that no longer play."""
    warnings: list[str]


def take_back(session: Session, ownership: Ownership, checked: Sequence[Checked]) -> TakenBack:
    """From every team, also one that has parted since, as its grades may still be asked for."""
    records, before = hand_ins.latest(session), hand_ins.disowned(session)
    _recognise_files(session, records, ownership.matches, checked)
    stopped = {}
    for record in records:
        lost = _lost_entries(session, record, ownership)
        versions = (hand_ins.take_back(session, record, *each) for each in lost)
        if labels := listed(each.player.label for each in versions if each):
            stopped[record.team_id] = f"{labels} no longer plays, as its entry is no longer theirs."
    return TakenBack(stopped, [*_without_marks(session, hand_ins.disowned(session) - before)])


def _lost_entries(
    session: Session, record: HandIn, ownership: Ownership
) -> Iterator[tuple[str, bool]]:
    """Each one's label, and whether it never was theirs, rather than gone with a member."""
    team_id, matches = record.team_id, ownership.matches
    for label in sorted({record.entry, *chain(*record.made_by.values())}):
        if label not in matches or _may_be_of(team_id, match := matches[label]):
            continue
        has_left = any(team_id in each.former_teams for each in match.candidates)
        if team_id in ownership.directory.members:
            yield label, not has_left
        elif not (has_left or _may_be_its_name(teams.get(session, team_id), match)):
            yield label, True


def _may_be_of(team_id: int, match: Match) -> bool:
    return any(each.team_id == team_id for each in match.candidates)


def _may_be_its_name(team: Team, match: Match) -> bool:
    """An entry that is filed under a group fits nobody once that has parted."""
    return not (team.person_id or match.person or match.by)


def _recognise_files(
    session: Session,
    records: Sequence[HandIn],
    matches: Mapping[str, Match],
    checked: Sequence[Checked],
) -> None:
    """An older release did not store which entry made a version, but its files tell."""
    if not any([] in record.made_by.values() for record in records):
        return
    labels, holders = defaultdict(list), defaultdict(set)
    for each in checked:
        labels[each.hash].append(each.entry.label)
    for version in (versions := bots.by_id(session)).values():
        holders[version.player.hash].add(version.bot_id)
    for record in records:
        for key in [key for key, known in record.made_by.items() if not known]:
            same = labels[content := versions[int(key)].player.hash]
            own = [label for label in same if _may_be_of(record.team_id, matches[label])]
            # Files that several bots have had, such as a kit's, are anybody's.
            if found := own or (same if len(holders[content]) == 1 else []):
                record.made_by = record.made_by | {key: found[:1]}


def _without_marks(session: Session, disowned: set[int]) -> Iterator[str]:
    for run in runs.tournaments(session) if disowned else ():
        if played := disowned & {each.version_id for each in runs.entries(session, run.id)}:
            labels = listed(bots.with_id(session, key).player.label for key in sorted(played))
            yield (
                f"In {run.name}, {labels} played for the wrong people, who get no mark for it. "
                "Import that tournament's download, and play it again."
            )
