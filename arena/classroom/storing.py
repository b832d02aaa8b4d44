"""Store the entry that counts as a team's bot."""

from dataclasses import replace
from typing import Literal, NamedTuple

from sqlmodel import Session

from arena.admission.admit import admit, with_eligibility
from arena.admission.entrants import from_submission
from arena.classroom import checking
from arena.classroom.checking import Checked
from arena.classroom.lateness import is_late
from arena.classroom.ownership import Ownership
from arena.errors import InputError
from arena.store import bots, hand_ins
from arena.store.eligibility import Eligibility
from arena.store.schema import Origin, Team
from arena.verdict import Verdict

Change = Literal["new", "changed", "unchanged", "failed"]


class StoredEntry(NamedTuple):
    status: Change
    verdict: Verdict
    late: bool
    went_back: bool
    """Whether an earlier version now plays in place of a later one."""


def hand_in(
    session: Session, eligibility: Eligibility, ownership: Ownership, team: Team, checked: Checked
) -> StoredEntry:
    label, content = checked.entry.label, checking.read(checked.entry)
    if content.hash != checked.hash:
        raise InputError(f"{label} changed while it was checked. Nothing was stored. Try again.")
    status: Change = "failed"
    match, went_back = ownership.matches[label], False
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
        went_back = (taken.replaced or 0) > taken.version.player.version
        record.version_id, record.set_aside = taken.version.player.id, False
        record.person_id = match.person.id if match.person and match.by != "team" else None
        origin = Origin(version_id=record.version_id, team_id=team.id)
        origin.entries = [label, *ownership.rests_on(checked.entry)]
        origin.people = [each.id for each in ownership.directory.members[team.id]]
        session.merge(origin)
        verdict = with_eligibility(eligibility, verdict, taken)
    record.entry, record.file, record.late = label, checked.file, late
    record.verdict = list(verdict)
    hand_ins.save(session, record, content.files)
    return StoredEntry(status, verdict, late, went_back)
