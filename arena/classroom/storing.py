"""Store the entry that counts as a team's bot, and take back one that was not the team's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from sqlmodel import Session

from arena.admission.admit import admit, with_eligibility
from arena.admission.entrants import from_submission
from arena.classroom import checking
from arena.classroom.checking import Checked
from arena.classroom.lateness import is_late
from arena.classroom.matching import Match
from arena.errors import InputError
from arena.store import bots, hand_ins
from arena.store.eligibility import Eligibility
from arena.store.schema import Team
from arena.text import listed
from arena.verdict import Verdict

Change = Literal["new", "changed", "unchanged", "failed"]


def hand_in(
    session: Session, eligibility: Eligibility, team: Team, checked: Checked, author: int | None
) -> tuple[Change, Verdict, bool]:
    """What became of it, why, and whether it is late."""
    label, content = checked.entry.label, checking.read(checked.entry)
    if content.hash != checked.hash:
        raise InputError(f"{label} changed while it was checked. Nothing was stored. Try again.")
    status: Change = "failed"
    verdict, record = checked.verdict, hand_ins.of_team(session, team.id)
    late = is_late(checked, team, eligibility, record)
    # The same entry again may correct who is late, also for the tournaments since.
    is_same = record and (record.entry, record.hash) == (label, checked.hash)
    if not (record and is_same and not record.is_missing):
        record = hand_ins.to_change(session, team.id, record)
    if removal := eligibility.against_team(team.name):
        verdict = Verdict("broken", removal)
    if (submission := content.submission) and verdict.ok:
        version = hand_ins.accepted(session, record)
        # The same files again must not undo what was submitted or chosen since.
        if version and version.player.hash == submission.hash and not record.set_aside:
            taken = bots.HandedIn(version, new=False, replaced=None)
        else:
            name = version.player.name if version else bots.name_for(session, team)
            claim = bots.Claim(team.name, insisted=True)
            entrant = from_submission(session, name, replace(submission, name=name), claim)
            taken = admit(session, entrant)
            taken = taken._replace(revived=taken.revived and not record.set_aside)
        status = "changed" if taken.replaced else "new" if taken.new else "unchanged"
        record.version_id, record.person_id = taken.version.player.id, author
        record.set_aside = False
        record.made_by = record.made_by | {str(record.version_id): label}
        record.taken_back = [key for key in record.taken_back if key != record.version_id]
        record.disowned = [key for key in record.disowned if key in record.taken_back]
        verdict = with_eligibility(eligibility, verdict, taken)
    record.entry, record.file, record.late = label, checked.file, late
    record.verdict = list(verdict)
    hand_ins.save(session, record, content.files)
    return status, verdict, late


def take_back(
    session: Session,
    team: Team,
    matches: Mapping[str, Match],
    with_hash: Mapping[str, Sequence[str]],
) -> str:
    """What an earlier import gave to this team may be another's in this one. Returns a sentence.

    `matches` are by label, and `with_hash` has the labels of the entries with the same files.
    """

    def may_be_own(label: str) -> bool:
        match = matches[label]
        return any(each and each.team_id == team.id for each in (match.person, *match.doubtful))

    if not (record := hand_ins.of_team(session, team.id)):
        return ""
    if not record.made_by and (version := hand_ins.accepted(session, record)):
        # An older release did not store which entry it was, but its files tell.
        same = sorted(with_hash.get(version.player.hash, ()), key=may_be_own)
        record.made_by = {str(record.version_id): label for label in same[-1:]}
    stopped = []
    for label in sorted({record.entry, *record.made_by.values()}):
        if label in matches and not may_be_own(label):
            has_left = (owner := matches[label].person) and team.id in owner.former_teams
            if version := hand_ins.take_back(session, record, label, is_disowned=not has_left):
                stopped.append(version.player.label)
    return (
        f"{listed(stopped)} no longer plays, as its entry is no longer theirs." if stopped else ""
    )
