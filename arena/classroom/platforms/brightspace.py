"""Brightspace: `31001-5500 - Ann Lee - Dec 1, 2026 926 PM`, a folder or the start of a file's name.

The numbers are its own for the user and for the assignment. No export has them.
"""

import re
from collections import defaultdict
from functools import partial

from arena.classroom.clues import Clues, Handle, handles
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item
from arena.classroom.headings import Columns
from arena.classroom.platforms.declaration import Entry, Line, Platform, Rows, SheetKind, merged
from arena.classroom.written_times import time_in
from arena.submissions.names import folded

_NAME = re.compile(
    r"(?P<label>(?P<user>\d+)-\d+ - (?P<name>.+?)) ?- (?P<time>[^-]*\b20\d\d\b[^-]+?)"
    r"(?: - (?P<file>.+))?"
)
_COLUMN = r"(?P<title>.+) Points Grade(?: <(?:.*MaxPoints:(?P<maximum>[\d.]+))?.*>)?"


def _split(folder: Item, directory: Directory) -> list[Entry]:
    attempts = defaultdict(list)
    for item in folder.inside:
        if (found := _NAME.fullmatch(item.name)) and item.is_folder != bool(found["file"]):
            key = found.group("label", "user", "name", "time")
            attempts[key].append((found["file"] or "", item))
    return [
        Entry(
            label if time_in(time) else f"{label} - {time}",
            _clues(name, ("brightspace", user), directory),
            [item for _, item in parts],
            partial(merged, parts),
            time_in(time),
        )
        for (label, user, name, time), parts in attempts.items()
    ]


def _clues(name: str, user: Handle, directory: Directory) -> Clues:
    """A school may have it put the login before the name, or the ID after it."""
    (login, _, after), (before, _, key) = name.partition(" "), name.rpartition(" ")
    others: list[tuple[str, Handle]] = [(after, ("login", login)), (before, ("id", key))]
    for rest, handle in others:
        clues = Clues(rest, handles([handle, user]))
        if any(known.handles & handles([handle]) for known in directory.named(clues)):
            return clues
    return Clues(name, handles([user]), team=name)


def _columns(rows: Rows, columns: Columns) -> Columns | None:
    """An export may have no names."""
    if {"orgdefinedid", "endoflineindicator"}.isdisjoint(map(folded, rows[0])):
        return None
    return {"name": columns.get("name", [])}


def _line(line: Line) -> Line:
    return line | {field: line.get(field, "").removeprefix("#") for field in ("id", "login")}


PLATFORM = Platform(_split, r"index\.html", [SheetKind(_COLUMN, _columns, _line)])
