"""Try out the entries of a download. Only those that are being tried are in memory."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.admission.entrants import unclaimed
from arena.classroom.platforms.declaration import Entry
from arena.errors import InputError
from arena.run_settings import RunSettings
from arena.submissions.files import Files
from arena.submissions.submission import Submission, content_hash, from_files
from arena.text import one_line
from arena.verdict import Verdict
from arena.workers.venue import Machine, Venue

_MOST_FILES_NAMED = 3


class Checked(NamedTuple):
    entry: Entry
    verdict: Verdict
    file: str
    """Its files' names, for the organiser."""
    hash: str
    has_files: bool
    is_bot: bool
    """Whether its files make one, though that may fail."""


class Content(NamedTuple):
    submission: Submission | None
    files: Files
    """As they came, if they do not make a bot."""
    verdict: Verdict
    names: list[str]

    @property
    def hash(self) -> str:
        return self.submission.hash if self.submission else content_hash(self.files)


def check_entries(
    machine: Machine, settings: RunSettings, entries: Sequence[Entry]
) -> list[Checked]:
    """One for each label."""
    attempts = defaultdict(list)
    for entry in entries:
        attempts[entry.label].append(entry)
    with machine.open(settings) as venue:
        return venue.check_each(lambda own: _check(venue, settings, own), [*attempts.values()])


def _check(venue: Venue, settings: RunSettings, attempts: Sequence[Entry]) -> Checked:
    """Of several, the last that holds a bot, since a later one may be only a report."""
    skipped: list[Checked] = []
    for entry in sorted(attempts, key=lambda e: e.time.timestamp() if e.time else 0, reverse=True):
        content = read(entry)
        if not content.submission:
            skipped.append(checked(entry, content, content.verdict))
            continue
        verdict = venue.verdict_on(unclaimed(entry.label, content.submission), settings)
        if skipped:
            later = f"A later attempt is left out, as it is no bot: {skipped[0].verdict.detail}"
            verdict = verdict.adding(later)
        return checked(entry, content, verdict)
    return skipped[0]


def checked(entry: Entry, content: Content, verdict: Verdict) -> Checked:
    more = ["…"] if content.names[_MOST_FILES_NAMED:] else []
    file = entry.file or ", ".join(content.names[:_MOST_FILES_NAMED] + more) or entry.label
    return Checked(
        entry, verdict, one_line(file), content.hash, bool(content.names), bool(content.submission)
    )


def hashes_of(entries: Sequence[Checked]) -> dict[str, str]:
    """By label."""
    return {each.entry.label: each.hash for each in entries}


def read(entry: Entry) -> Content:
    """Whatever is wrong with it is its verdict, so that it cannot stop the others."""
    files: Files = {}
    try:
        if not (files := entry.read()):
            verdict = Verdict("broken", "No file was handed in.", "Ask for the bot's files.")
            return Content(None, files, verdict, [])
        submission = from_files(files, "entry")
    except (InputError, OSError) as error:
        return Content(None, files, Verdict.of_error(error), [*files])
    return Content(submission, submission.files, Verdict("accepted"), [*files])
