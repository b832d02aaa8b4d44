"""Moodle: `Ann Lee_501_assignsubmission_file`, a folder or the start of each file's name.

The number is a participant's, who gets another in each assignment, or else a group's.
"""

import re
from collections import defaultdict
from functools import partial

from arena.classroom.clues import Clues, handles
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item
from arena.classroom.headings import Columns
from arena.classroom.platforms.declaration import Entry, Line, Platform, Rows, SheetKind, merged
from arena.errors import InputError
from arena.submissions.names import folded

# The default group, of those who are in no other, has no number.
_NAME = re.compile(
    r"(?P<label>(?P<name>.+?)(?:_(?P<number>\d+))?)"
    r"_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)"
)
_NOTES = ("onlinetext", "comments")
_PARTICIPANT = r"(?i)(?:participante?|partecipante|teilnehmer[/_]?in)"
"""All that anonymous marking shows of somebody."""
_MAXIMUM = ("maximumgrade", "bestwertung", "notemaximale", "calificacionmaxima")
_SCALE = ("scale", "skala", "bewertungsskala", "bareme", "escala")
_SHORTEST_EXCUSE = 35


def _split(folder: Item, directory: Directory) -> list[Entry]:
    owners = defaultdict(list)
    for item in folder.inside:
        if found := _NAME.fullmatch(item.name):
            owners[found["label"], found["name"], found["number"] or ""].append((found, item))
    # In any language, anonymous marking gives everybody one name.
    is_anonymous, entries = len(owners) > 2 and len({name for _, name, _ in owners}) == 1, []
    for (label, name, number), own in owners.items():
        name = "" if is_anonymous or re.fullmatch(_PARTICIPANT, name) else name
        clues = Clues(name if number else "", handles([("moodle", number)]), team=name)
        parts = [(found["file"], item) for found, item in own if found["plugin"] not in _NOTES]
        entries.append(Entry(label, clues, [item for _, item in own], partial(merged, parts)))
    return entries


def _worksheet_columns(rows: Rows, columns: Columns) -> Columns | None:
    first = next((row for row in rows[1:] if any(row)), [])
    for at in (at for at in columns.get("id", [0]) if at < len(first)):
        if re.fullmatch(rf"{_PARTICIPANT} ?\d+", first[at].strip()):
            is_anonymous = columns.get("status") == [at + 1] and "name" not in columns
            return {"participant": [at]} | ({"name": []} if is_anonymous else {})
    return None


def _worksheet_line(line: Line) -> Line:
    """For somebody in no group, or in two, the column has a whole sentence that says so."""
    team = line.get("team", "")
    return line | {"team": ""} if team.endswith(".") and len(team) > _SHORTEST_EXCUSE else line


def _maximum(rows: Rows, column: int) -> str:
    beside = [row[column + 1] for row in rows if row[column + 1 :]]
    heading, value, *_ = [*beside, "", ""]
    if folded(heading) in _SCALE:
        raise InputError("the assignment is graded on a scale. Set it to points, and export again.")
    return value if folded(heading) in _MAXIMUM else ""


_WORKSHEET = SheetKind(
    "(?P<title>Grade|Bewertung|Note|Calificación)",
    _worksheet_columns,
    _worksheet_line,
    _maximum,
    allows_more=False,
)
_GRADEBOOK = SheetKind(r"[^:]+: (?P<title>.+) \((?:Real|Punkte|Brut)\)")
PLATFORM = Platform(_split, sheets=[_WORKSHEET, _GRADEBOOK])
