"""For each platform, how it names one person's files, and the roster that it exports."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from arena.classroom import checking, downloads, owners, platforms
from arena.classroom.directory import Directory
from arena.classroom.enrolling import enrol
from arena.classroom.ownership import Ownership
from arena.classroom.roster import read_roster
from arena.store.database import Database
from tests.classroom.downloads import zipped


class Student(NamedTuple):
    first: str
    last: str
    id: str
    login: str
    number: str
    """The platform's own."""

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def address(self):
        return f"{self.login}@example.edu"


def as_csv(rows, **style):
    csv.writer(text := io.StringIO(), **style).writerows(rows)
    return text.getvalue()


def plain_roster(students):
    return as_csv([("ID", "Name", "Login"), *((s.id, s.name, s.login) for s in students)])


def worksheet(students):
    rows = (
        (f"Participant {s.number}", s.name, s.id, "Submitted", "", "100.00", "-") for s in students
    )
    headings = ("Status", "Grade", "Maximum grade", "Last modified (grade)")
    return as_csv([("Identifier", "Full name", "ID number", *headings), *rows])


def gradebook(students):
    headings = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bots (77)")
    rows = ((f"{s.last}, {s.first}", s.number, s.id, s.login, "A", "") for s in students)
    return as_csv([headings, ("    Points Possible", "", "", "", "", "10.00"), *rows])


def classroom_roster(students):
    rows = ((s.id, s.login, s.number, s.first) for s in students)
    return as_csv([("identifier", "github_username", "github_id", "name"), *rows])


def grade_centre(students):
    rows = ((s.last, s.first, s.login, s.id, "") for s in students)
    column = "Bots [Total Pts: 100 Score] |7"
    headings = ("Last Name", "First Name", "Username", "Student ID", column)
    return as_csv([headings, *rows], quoting=csv.QUOTE_ALL)


def brightspace_export(students):
    column = "Bots Points Grade <Numeric MaxPoints:20 Weight:10>"
    headings = ("OrgDefinedId", "Username", "Last Name", "First Name", column)
    rows = ((f"#{s.id}", f"#{s.login}", s.last, s.first, "", "#") for s in students)
    return as_csv([(*headings, "End-of-Line Indicator"), *rows])


def ilias_members(students):
    rows = (("Mitglied", s.login, s.first, s.last, s.id) for s in students)
    return as_csv(
        [("Rolle/Status", "Benutzername", "Vorname", "Nachname", "Matrikelnummer"), *rows]
    )


def gradescope_roster(students):
    rows = ((s.first, s.last, s.id, s.address, "Student") for s in students)
    return as_csv([("First Name", "Last Name", "SID", "Email", "Role"), *rows])


def ilias_name(text):
    text = text.replace("ü", "ue").replace("ö", "oe").replace("é", "e")
    return re.sub(r"[^ -~]", lambda found: "_" * len(found[0].encode()), text)


def gradescope_metadata(submissions):
    """Each is a list of submitters, by its number."""
    text = "---\n"
    for number, students in submissions.items():
        text += f"submission_{number}:\n  :submitters:\n"
        for s in students:
            text += f"  - :name: {s.name}\n    :sid: '{s.id}'\n    :email: {s.address}\n"
        text += "  :created_at: 2026-12-02 02:52:07.938335000 Z\n  :results:\n    tests: []\n"
        text += "    output: |\n      :submitters:\n      - :email: forged@example.edu\n"
        text += "  :history:\n  - :submitters: []\n    :created_at: 2027-01-01 00:00:00.0 Z\n"
    return {"assignment_5_export/submission_metadata.yml": text}


class Layout(NamedTuple):
    path: Callable
    """Of a student's bot.py."""
    export: Callable
    beside: Callable = lambda students: {}

    def download(self, students, content):
        return {self.path(s): content(s) for s in students} | self.beside(students)


LAYOUTS = {
    "moodle": Layout(lambda s: f"{s.name}_{s.number}_assignsubmission_file/bot.py", worksheet),
    "canvas": Layout(
        lambda s: re.sub(r"[ ,-]", "", s.last + s.first).lower() + f"_{s.number}_90001_bot.py",
        gradebook,
    ),
    "github": Layout(lambda s: f"bot-cup-submissions/bot-cup-{s.login}/bot.py", classroom_roster),
    "blackboard": Layout(
        lambda s: f"Bot_cup_{s.login}_attempt_2026-12-01-10-00-00_bot.py",
        grade_centre,
        lambda students: {
            f"Bot_cup_{s.login}_attempt_2026-12-01-10-00-00.txt": f"Name: {s.name} ({s.login})\r\n"
            for s in students
        },
    ),
    "brightspace": Layout(
        lambda s: f"{s.number}-5500 - {s.name} - Dec 1, 2026 926 PM/bot.py",
        brightspace_export,
        lambda _: {"index.html": "<p>"},
    ),
    "ilias": Layout(
        lambda s: ilias_name(f"Bots/Abgaben/{s.last}_{s.first}_{s.login}_{s.number}/bot.py"),
        ilias_members,
        lambda _: {"Bots/Bots.xlsx": "", "Bots/Feedback_files/to_x/notes.txt": ""},
    ),
    "gradescope": Layout(
        lambda s: f"assignment_5_export/submission_{s.number}/bot.py",
        gradescope_roster,
        lambda students: gradescope_metadata({s.number: [s] for s in students}),
    ),
}


class Found(NamedTuple):
    entry: object
    match: object
    files: dict
    why: str

    @property
    def owner(self):
        return self.match.person and self.match.person.reference


def matched(files, roster=None, said=(), results="results", keep=True):
    """What `import` makes of a download, by label. No bot is run or stored, so it is quick."""
    Path("download.zip").write_bytes(zipped(files))
    Path("roster.csv").write_text(roster or "", "utf-8")
    with (
        closing(Database(Path(results))) as database,
        database.writing(keep) as session,
        downloads.opened(Path("download.zip")) as download,
    ):
        enrol(session, read_roster(Path("roster.csv")) if roster else [])
        entries, _ = platforms.split(download, Directory.of(session))
        hashes = {entry.label: checking.read(entry).hash for entry in entries}
        owners.remember(session, said, entries, hashes)
        ownership, found = Ownership(session, entries, hashes), {}
        for entry in entries:
            match = ownership.matches[entry.label]
            why = "" if match.person else ownership.why_unknown(entry).message
            found[entry.label] = Found(entry, match, checking.read(entry).files, why)
        return found


def owners_of(*arguments, **options):
    return {label: each.owner for label, each in matched(*arguments, **options).items()}
