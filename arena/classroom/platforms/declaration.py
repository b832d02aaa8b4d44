"""What a platform declares: how its download names people, and what is special in its sheets."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.classroom.clues import Clues
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item, content
from arena.classroom.headings import Columns
from arena.submissions.files import Files, check_size

Rows = Sequence[Sequence[str]]
"""Those of a sheet, from its headings on."""
Line = dict[str, str]
"""One person's cells, by the fields of `headings`."""


class Entry(NamedTuple):
    """What one person or group handed in at one time."""

    label: str
    """Whose it is, as the download writes that. Several attempts share one."""
    clues: Clues
    items: Sequence[Item]
    """The download's own files and folders that it accounts for."""
    read: Callable[[], Files]
    """Raises InputError or OSError."""
    time: datetime | None = None
    """When it was handed in, if the download really tells."""
    marked_late: bool | None = None
    """None if the platform does not say."""
    group: str = ""
    """What the platform calls the group that it is of, if that is known."""
    file: str = ""
    """For the organiser, in place of the names of its files."""


class SheetKind(NamedTuple):
    """A kind of roster or grade sheet that a platform exports."""

    grades: str = "(?!)"
    """The pattern of a heading that takes grades, with the groups `title` and maybe `maximum`."""
    columns: Callable[[Rows, Columns], Columns | None] | None = None
    """Those that the headings alone would get wrong; None for a sheet of another kind.

    Without this, the kind is known by a heading for grades.
    """
    line: Callable[[Line], Line | None] = lambda line: line
    """What a line means; None if it is no person."""
    maximum: Callable[[Rows, int], str] | None = None
    """The highest grade of a column, unless its heading says. It may refuse the column."""
    allows_more: bool = True
    """Whether its importer takes a grade above that."""

    def takes_grades(self, heading: str) -> re.Match[str] | None:
        return re.fullmatch(self.grades, heading.strip(), re.IGNORECASE)

    def recognise(self, rows: Rows, columns: Columns) -> Columns | None:
        if self.columns:
            return self.columns(rows, columns)
        return {} if any(map(self.takes_grades, rows[0])) else None

    def highest_grade(self, rows: Rows, column: int) -> str:
        """As it is written, if it is."""
        if self.maximum:
            return self.maximum(rows, column).strip()
        found = self.takes_grades("".join(rows[0][column : column + 1]))
        return (found and found.groupdict().get("maximum")) or ""


class Platform(NamedTuple):
    split: Callable[[Item, Directory], list[Entry]]
    """The entries in a folder that are named as this platform does it."""
    own_files: str = "(?!)"
    """The pattern of what it puts beside them."""
    sheets: Sequence[SheetKind] = ()


def merged(parts: Iterable[tuple[str, Item]]) -> Files:
    """Each file under the name beside it, and each folder's files in it, which may be ''."""
    files: Files = {}
    for name, item in parts:
        if item.is_folder:
            files |= {f"{name}/{path}".lstrip("/"): data for path, data in item.read().items()}
        elif name.strip("."):
            files[name] = content(item)
        check_size(len(files), sum(map(len, files.values())))
    return files


def common_starts(names: Sequence[str], separator: str) -> list[str]:
    """Each start that they all share, up to and with a separator. The shortest first."""
    starts = (names[0][: at + 1] for at, each in enumerate(names[0]) if each == separator)
    return [start for start in starts if all(name.startswith(start) for name in names)]
