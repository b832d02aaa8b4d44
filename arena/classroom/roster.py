"""Read a list of people, as spreadsheets and course platforms save it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.classroom import headings
from arena.classroom.clues import KINDS, Clues, Handle, Kind, handles
from arena.classroom.headings import Columns, Titles
from arena.classroom.platforms import PLATFORMS
from arena.classroom.platforms.declaration import Line, SheetKind
from arena.classroom.sheets import MOST_COLUMNS, Grid, grids_in
from arena.classroom.written_times import time_in
from arena.errors import InputError
from arena.submissions.names import caseless, folded
from arena.text import one_line

MOST_PEOPLE = 10_000
_MOST_TITLE_ROWS = 50
_LONGEST = 200
_NAMES = {"name", "first", "last"}
_KEYS = {"id", "email", "canvas", "login", "github", "participant"}
_SUMS = ("total", "average")
_LATE = re.compile(r"(?i)\blate\b|zu spät|en retard|después|de retraso")
_HANDED_IN = re.compile(r"(?i)submitted|abgegeben|remis|enviado")
"""A worksheet's status in a language in which `_LATE` would have been found."""


class Listed(NamedTuple):
    """A line of a roster."""

    key: str
    """Their ID, or what stands for it."""
    name: str
    address: str
    team: str | None
    """None if the roster does not say."""
    logins: tuple[str, ...]
    handles: tuple[Handle, ...]
    """Those that a person has only one of."""
    was_late: bool | None
    handed_in_at: datetime | None

    @property
    def clues(self) -> Clues:
        logins: list[Handle] = [("login", each) for each in self.logins]
        own = handles([*self.handles, ("address", self.address), *logins])
        return Clues(self.name, own, source="sheet")

    @property
    def is_timed(self) -> bool:
        return self.was_late is not None or bool(self.handed_in_at)

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name else self.key


class Sheet(NamedTuple):
    grid: Grid
    heading: int
    """The row of its headings."""
    columns: Columns
    kind: SheetKind | None
    lines: dict[int, Listed]
    """By row."""


def read_roster(path: Path, titles: Titles | None = None) -> list[Listed]:
    """Raises InputError, naming the line, for anything that would have to be guessed."""
    return list(dict.fromkeys(read_sheet(path, titles or {}).lines.values()))


def read_sheet(path: Path, titles: Titles) -> Sheet:
    with naming(path):
        sheet = _find_headings(grids_in(path), titles)
        return sheet._replace(lines=_people(sheet, titles))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file before each complaint."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def key_of(own: dict[Kind, str], address: str, logins: Sequence[str]) -> str:
    """The handle that lasts longest."""
    participant = own.get("moodle") and f"Participant {own['moodle']}"
    keys = (own.get("id"), address, own.get("canvas"), *logins, own.get("github"), participant)
    return next(filter(None, keys), "")


def _find_headings(grids: Iterator[Grid], titles: Titles) -> Sheet:
    tried = []
    for grid in grids:
        for number in range(min(len(grid.rows), _MOST_TITLE_ROWS)):
            sheet = _with_headings(grid, number, titles)
            keys = [field for field in _KEYS if sheet.columns.get(field)]
            if keys and _NAMES & sheet.columns.keys() and not _absent(sheet, titles):
                return sheet
            tried.append(sheet)
    raise _no_headings(max(tried, key=_likeness, default=None), titles)


def _with_headings(grid: Grid, number: int, titles: Titles) -> Sheet:
    row = grid.rows[number][:MOST_COLUMNS]
    columns, kind = headings.columns_in(row), None
    for each in (each for platform in PLATFORMS for each in platform.sheets):
        if (own := each.recognise(grid.rows[number : number + 5], columns)) is not None:
            columns, kind = headings.overruled(columns, own), each
            break
    cells, named = [caseless(cell) for cell in row], Columns()
    for field, title in titles.items():
        named[field] = [cells.index(caseless(title))] if title and caseless(title) in cells else []
    if named.get("id") and named["id"] in (columns.get("participant"), columns.get("canvas")):
        del named["id"]  # These numbers are no student's ID, whatever they are called.
    return Sheet(grid, number, headings.overruled(columns, named), kind, {})


def _absent(sheet: Sheet, titles: Titles) -> list[str]:
    row = {caseless(cell) for cell in sheet.grid.rows[sheet.heading]}
    return [title for title in titles.values() if title and caseless(title) not in row]


def _likeness(sheet: Sheet) -> tuple[int, int]:
    """How much a row looks like the headings."""
    known = sum(map(bool, sheet.columns.values()))
    return known, sum(bool(cell.strip()) for cell in sheet.grid.rows[sheet.heading])


def _no_headings(likeliest: Sheet | None, titles: Titles) -> InputError:
    needs = "It needs the columns 'Name' (or 'First name' and 'Last name'), and 'ID', 'Email' or "
    needs += "'Login'."
    if not (likeliest and (shown := headings.shown(likeliest.grid.rows[likeliest.heading]))):
        return InputError(f"it is empty. {needs}")
    seen = f"The headings on line {likeliest.heading + 1} are {shown}."
    if absent := _absent(likeliest, titles):
        return InputError(f"it has no column {headings.shown(absent)}. {seen}")
    flags = [] if _NAMES & likeliest.columns.keys() else ['--heading name="TITLE"']
    if not any(likeliest.columns.get(field) for field in _KEYS):
        flags.append('--heading id="TITLE"')
    return InputError(
        f"its columns are not clear. {needs} {seen} Say which is which, with {' '.join(flags)}. "
        "There are also first=, last=, email=, login= and team=. The first column of Moodle's "
        "grading worksheet is participant=, not id=."
    )


def _people(sheet: Sheet, titles: Titles) -> dict[int, Listed]:
    rows, people, first_with = sheet.grid.rows, dict[int, Listed](), dict[str, int]()
    for number, row in enumerate(rows[sheet.heading + 1 :], start=sheet.heading + 1):
        filled = [cell for cell in row if cell.strip()]
        if not filled or row == rows[sheet.heading] or folded(filled[0]) in _SUMS:
            continue
        try:
            if not (person := _person(sheet, row, "team" in titles)):
                continue
        except InputError as error:
            raise InputError(f"line {number + 1} {error}") from None
        people[number] = person
        if people[earlier := first_with.setdefault(caseless(person.key), number)] != person:
            what = "address" if person.key == person.address else "ID"
            raise InputError(
                f"lines {earlier + 1} and {number + 1} have the same {what}, {person.key}. Fix one."
            )
    if not 0 < len(first_with) <= MOST_PEOPLE:
        raise InputError(f"it lists {len(first_with):,} people. A roster has 1 to {MOST_PEOPLE:,}.")
    return people


def _person(sheet: Sheet, row: Sequence[str], is_team_named: bool) -> Listed | None:
    titles = sheet.grid.rows[sheet.heading]
    if any(cell.strip() for cell in row[len(titles) :]):
        raise InputError(
            "has more cells than there are headings. Put quotes around a name that has a comma."
        )
    cells = {field: _cells(row, own) for field, own in sheet.columns.items()}
    read = {field: next(iter(own), "") for field, own in cells.items()}
    if "id" in read:  # A second column of IDs is another system's.
        read["id"] = "".join(_cells(row, sheet.columns["id"][:1]))
    if not (line := sheet.kind.line(read) if sheet.kind else read):
        return None
    if ", " in line.get("team", "") and not is_team_named:
        _check_one_group(titles[sheet.columns["team"][0]], line["team"])
    others = [*cells.get("login", ())[1:], *_cells(row, sheet.columns.get("id", [])[1:])]
    person = _listed(line, others)
    may_lack_name = person.logins or "github" in line or sheet.columns.get("name") == []
    if not (person.name or may_lack_name):
        raise InputError("has no name. Fill it in, or remove the line.")
    return person


def _cells(row: Sequence[str], columns: Sequence[int]) -> list[str]:
    found = (one_line(row[at]) for at in columns if at < len(row))
    # Spreadsheets guard text with an apostrophe, or as ="007".
    bare = (re.sub(r"""^'(?=[\d=+@-])|^="(.*)"$""", lambda m: m[1] or "", each) for each in found)
    return [each for each in bare if each]


def _check_one_group(title: str, team: str) -> None:
    if folded(title) in ("groups", "gruppen", "groupes", "grupos"):
        raise InputError(
            f"seems to have several groups, '{team[:80]}'. Keep only the one that hands in "
            f'together. If that is one name, add --heading team="{one_line(title)}". If everybody '
            "works alone, add --heading team=."
        )


def _listed(line: Line, other_logins: Sequence[str]) -> Listed:
    def cell(field: str) -> str:
        return line.get(field, "")

    # Beside "First name" or "Vorname", a column "Name" is the last name.
    is_last = "first" in line and "last" not in line and cell("first") not in cell("name")
    name = cell("name")
    if is_last or not name:
        name = f"{cell('first')} {cell('last') or name}".strip()
    given: dict[Kind, str] = {
        "id": _whole(cell("id")),
        "canvas": _whole(cell("canvas")),
        "github": cell("github"),
        "moodle": re.sub(r"^\D*", "", cell("participant")),
    }
    own = {kind: given[kind] for kind in KINDS if given.get(kind)}
    logins = tuple(dict.fromkeys(filter(None, (_whole(cell("login")), *other_logins))))
    if not (key := key_of(own, cell("email"), logins)):
        raise InputError("has no ID, address or login. Fill one in, or remove the line.")
    if max(map(len, (key, name, cell("email"), cell("team")))) > _LONGEST:
        raise InputError(f"has a cell of over {_LONGEST} characters. Is a quote open?")
    was_late = True if _LATE.search(cell("status")) else None
    if not was_late and "participant" in line and _HANDED_IN.search(cell("status")):
        was_late = False
    # A date in the status is that of an extension, which the platform's own mark allows for.
    time = None if time_in(cell("status")) else time_in(cell("time"))
    return Listed(
        key, name, cell("email"), line.get("team"), logins, (*own.items(),), was_late, time
    )


def _whole(number: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        raise InputError(
            f"has {number}, so the spreadsheet has rounded the ID. Format the column as text, "
            "enter the IDs again, and save."
        )
    return re.sub(r"^(\d+)[.,]0+$", r"\1", number)
