"""`arena import`: from a download and a roster to stored bots."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.classroom import downloads, intake, owners, platforms
from arena.classroom.checking import check_entries, hashes_of
from arena.classroom.directory import Directory
from arena.classroom.enrolling import enrol
from arena.classroom.intake import Imported
from arena.classroom.roster import Listed, naming
from arena.errors import InputError
from arena.run_settings import RunSettings
from arena.text import counted, listed, one_line
from arena.workers.venue import Machine

_MOST_IGNORED = 5


class Import(NamedTuple):
    download: Path
    roster: Sequence[Listed] = ()
    owners: Sequence[str] = ()
    """Each is `ENTRY=ID`."""
    deadline: datetime | None = None
    dry_run: bool = False


class Outcome(NamedTuple):
    rows: list[Imported]
    warnings: list[str]

    def summary(self) -> str:
        counts = Counter(row.status for row in self.rows)
        late = f" Late: {number}." if (number := sum(row.late for row in self.rows)) else ""
        return f"{listed(f'{number} {verdict}' for verdict, number in counts.most_common())}.{late}"


def take_in(machine: Machine, settings: RunSettings, asked: Import) -> Outcome:
    database = machine.database
    with downloads.opened(asked.download) as download:
        # The checks take minutes. So all that can be refused is tried first, and nothing is kept.
        with database.trying() as session:
            enrol(session, asked.roster)
            directory = Directory.of(session)
        with naming(asked.download):
            entries, ignored = platforms.split(download, directory)
        if not entries:
            raise InputError(
                f"{asked.download} holds no entry. It should have a folder, an archive or a source "
                "file for each person."
            )
        owners.parse(asked.owners, entries, directory)
        checked = check_entries(machine, settings, entries)
        with database.trying() if asked.dry_run else database.writing() as session:
            warnings = enrol(session, asked.roster).notes
            owners.remember(session, asked.owners, entries, hashes_of(checked))
            rows, more = intake.store(session, asked.roster, checked, asked.deadline)
    warnings += more
    if ignored:
        names = one_line(listed(ignored, _MOST_IGNORED))
        warnings.append(f"Not an entry, and so left out: {names}.")
    asks_who_is_late = asked.deadline or any(line.is_timed for line in asked.roster)
    if asks_who_is_late and (untimed := {row.team for row in rows if row.is_untimed}):
        warnings.append(
            f"The download does not say when {counted(len(untimed), 'team')} handed in, so none of "
            "them becomes late. A clone's commits would say, and so would Moodle's grading "
            "worksheet for this very assignment as --roster, if it is in English, German, French "
            "or Spanish."
        )
    return Outcome(rows, warnings)
