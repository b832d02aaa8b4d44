"""GitHub Classroom: a clone called `assignment-login` or `assignment-team`.

Both parts may have hyphens, so one name alone cannot tell where the login starts.
"""

import re
from collections import Counter
from collections.abc import Sequence

from arena.classroom.clues import Clues, by_hand, is_name_or_address
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item
from arena.classroom.headings import Columns
from arena.classroom.platforms import plain
from arena.classroom.platforms.declaration import (
    Entry,
    Line,
    Platform,
    Rows,
    SheetKind,
    common_starts,
)


def _split(folder: Item, directory: Directory) -> list[Entry]:
    folders = [item for item in folder.inside if item.is_folder]
    clones = [item for item in folders if re.fullmatch(r"[\w.]+-[\w.-]+", item.name, re.ASCII)]
    stated = folder.name.removesuffix("submissions")  # As `gh classroom clone` calls the folder.
    if stated.endswith("-") and (own := [each for each in clones if each.name.startswith(stated)]):
        return _entries(own, stated, directory)
    starts = Counter(item.name.partition("-")[0] for item in clones)
    clones = [item for item in clones if 2 * starts[item.name.partition("-")[0]] > len(folders)]
    if len(clones) < 2:
        return []
    known = {
        prefix: sum(directory.fits(_clues(item, prefix, directory)) for item in clones)
        for prefix in common_starts([item.name for item in clones], "-")
    }
    most = max(known.values())
    if sum(directory.fits(by_hand(item.name)) for item in clones) >= max(most, 1):
        return []  # Such as `anna-berg` and `anna-roth`.
    if not most and (len(clones) < len(folders) or plain.is_one_bot(folder)):
        return []
    *others, prefix = (each for each in known if known[each] == most)
    entries = _entries(clones, prefix, directory)
    return [entry._replace(clues=Clues()) for entry in entries] if most and others else entries


def _entries(clones: Sequence[Item], prefix: str, directory: Directory) -> list[Entry]:
    return [
        Entry(c.name, _clues(c, prefix, directory), [c], c.read, c.committed_at(), file=c.name)
        for c in clones
    ]


def _clues(clone: Item, prefix: str, directory: Directory) -> Clues:
    login = clone.name.removeprefix(prefix)
    own = directory.login(login, "github", "login")
    # The 1 of `group-1` is nobody's ID.
    is_a_count = login.isdigit() and ("id", login) in own
    return Clues(handles=frozenset() if is_a_count else own, team=login)


def _columns(rows: Rows, columns: Columns) -> Columns | None:
    is_roster = "github" in columns and "identifier" in (cell.strip() for cell in rows[0])
    return {"name": columns.get("name", [])} if is_roster else None


def _line(line: Line) -> Line:
    """`identifier` is the teacher's, and `name` is what the student has put on their profile."""
    identifier = line.get("id", "")
    if "@" in identifier:
        return line | {"email": identifier}
    return line | {"name": identifier} if is_name_or_address(identifier) else line


PLATFORM = Platform(_split, sheets=[SheetKind(columns=_columns, line=_line)])
