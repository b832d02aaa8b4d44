"""Who is late. Only a real time of handing in counts, or the platform's own mark."""

from collections.abc import Iterator, Sequence

from arena.classroom.checking import Checked
from arena.classroom.matching import match_all
from arena.classroom.ownership import Ownership
from arena.classroom.roster import Listed
from arena.store.eligibility import Eligibility
from arena.store.schema import HandIn, Team


def with_roster_times(
    checked: Sequence[Checked], roster: Sequence[Listed], ownership: Ownership
) -> Iterator[Checked]:
    """Moodle's download has no times, but its grading worksheet does."""
    if not any(line.is_timed for line in roster):
        yield from checked
        return
    matches = match_all(ownership.directory, [line.clues for line in roster], by_id=True)
    lines = {
        match.person: line for match, line in zip(matches, roster, strict=True) if match.person
    }
    for each in checked:
        entry, match = each.entry, ownership.matches[each.entry.label]
        if line := lines.get(match.person) if match.person else None:
            numbers = {line.clues.handle("moodle"), entry.clues.handle("moodle")} - {""}
            if len(numbers) < 2 or match.by == "team":  # Otherwise it is another assignment's.
                late = entry.marked_late if line.was_late is None else line.was_late
                entry = entry._replace(time=line.handed_in_at or entry.time, marked_late=late)
        yield each._replace(entry=entry)


def is_late(checked: Checked, team: Team, eligibility: Eligibility, before: HandIn | None) -> bool:
    """A team's own deadline overrules what the platform says."""
    entry, marked = checked.entry, checked.entry.marked_late
    if marked is None and not entry.time and before:  # An earlier worksheet may have told.
        marked = before.late and (before.entry, before.hash) == (entry.label, checked.hash)
    if marked and not eligibility.own_deadline(team):
        return True
    return bool(entry.time and eligibility.missed_deadline(team, entry.time))
