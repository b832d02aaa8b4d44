"""Canvas: `leeann_LATE_4101_90001_bot.py`, with the numbers of the user and of the file.

A group's entry has the group's name, and the number of one of its members.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from arena.classroom.clues import Clues, handles
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item
from arena.classroom.headings import Columns
from arena.classroom.platforms.declaration import Entry, Line, Platform, Rows, SheetKind, merged
from arena.submissions.files import Files
from arena.submissions.languages import language_of
from arena.submissions.manifest import MANIFEST
from arena.submissions.names import folded

_FILE = r"(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
_NAME = re.compile(
    rf"(?:(?P<name>[^ .-]*?)_)??(?P<late>(?i:late)_)?(?P<number>\d+|anon_[a-zA-Z0-9]+)_{_FILE}"
)
_AGAIN = re.compile(
    r"(?P<stem>.+?)-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?P<suffix>(?:\.\w+)*)"
)
"""A file whose name its owner has used before, for any assignment."""
_TEST_STUDENT = ("studenttest", "teststudent")


class _Reading(NamedTuple):
    name: str
    number: str
    late: bool
    file: str | None
    """None for a note or a link."""

    @property
    def clues(self) -> Clues:
        name = self.name.replace("_", "")
        return Clues(name, handles([("canvas", self.number)]), name, last_name_first=True)


def _split(folder: Item, directory: Directory) -> list[Entry]:
    owners = defaultdict(list)
    for item in folder.inside:
        if not item.is_folder and (readings := _readings(item.name)):
            known = [each for each in readings if directory.fits(each.clues)]
            reading = known[-1] if known else readings[0]
            if reading.name not in _TEST_STUDENT or known:
                label = f"{reading.name}_{reading.number}".removeprefix("_")
                owners[label].append((reading, item, len(known) > 1))
    return [_entry(label, own, directory) for label, own in owners.items()]


def _readings(name: str) -> list[_Reading]:
    """`team_1_4101_9_x.py` is x.py of `team_1`, or 9_x.py of `team`."""
    if not (found := _NAME.fullmatch(name)):
        return []
    readings = [_Reading(found["name"] or "", found["number"], bool(found["late"]), found["file"])]
    number, _, rest = name[found.end("number") + 1 :].partition("_")
    if not found["late"] and number.isdigit() and (other := re.fullmatch(_FILE, rest)):
        readings.append(_Reading(name[: found.end("number")], number, False, other["file"]))
    return readings


def _entry(label: str, own: Sequence[tuple[_Reading, Item, bool]], directory: Directory) -> Entry:
    first = own[0][0]
    clues = Clues() if any(is_unclear for *_, is_unclear in own) else first.clues
    parts = [(reading.file, item) for reading, item, _ in own if reading.file]
    return Entry(
        label,
        clues,
        [item for _, item, _ in own],
        partial(_as_handed_in, parts),
        marked_late=any(reading.late for reading, *_ in own),
        group="" if directory.named(clues) or not directory.has_roster else first.name,
    )


def _as_handed_in(parts: Sequence[tuple[str, Item]]) -> Files:
    """Canvas calls a second helper.py `helper-1.py`, which nothing could import."""
    files = merged(parts)
    plain = {name: _plain_name(name, files) for name in files}
    uses = Counter(plain.values())
    return {plain[name] if uses[plain[name]] == 1 else name: files[name] for name in files}


def _plain_name(name: str, files: Files) -> str:
    """Unless the bot asks for the file by its number, as for `table-2.txt` or `table-{n}.txt`."""
    if not (found := _AGAIN.fullmatch(name)):
        return name
    plain, numbered = found["stem"] + found["suffix"], name[: found.start("suffix")]

    def is_used(text: str) -> bool:
        return any(
            text.encode() in files[each] for each in files if each != name and _is_code(each)
        )

    is_one_of_many = not _is_code(name) and is_used(f"{found['stem']}-") and not is_used(plain)
    return name if is_used(numbered) or is_one_of_many else plain


def _is_code(name: str) -> bool:
    return bool(language_of(name)) or _AGAIN.sub(r"\g<stem>\g<suffix>", name) == MANIFEST


def _columns(rows: Rows, columns: Columns) -> Columns | None:
    """In its gradebook, `ID` is its own number."""
    headings = [folded(cell) for cell in rows[0]]
    is_gradebook = "id" in headings and {"sisuserid", "sisloginid"} & {*headings}
    return {"canvas": [headings.index("id")]} if is_gradebook else None


def _line(line: Line) -> Line | None:
    if not any(line.get(field) for field in ("canvas", "id", "login")):
        return None  # Such as `Points Possible` and `Manual Posting`.
    name = folded("".join(line.get(field, "") for field in ("name", "last", "first")))
    is_invented = name in _TEST_STUDENT or re.fullmatch("[0-9a-f]{40}", line.get("login", ""))
    return None if is_invented and not line.get("id") else line


def _maximum(rows: Rows, column: int) -> str:
    points = (row for row in rows[1:4] if row[column:] and folded(row[0]) == "pointspossible")
    return next((row[column] for row in points), "")


_GRADEBOOK = SheetKind(r"(?P<title>.+) \(\d+\)", _columns, _line, _maximum)
PLATFORM = Platform(_split, f"(?:{'|'.join(_TEST_STUDENT)})_.+", [_GRADEBOOK])
