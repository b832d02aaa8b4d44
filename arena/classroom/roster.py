"""Read a list of people from CSV or xlsx, as spreadsheets and course platforms save it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.store.people import Listed
from arena.submissions.names import folded
from arena.text import decode, one_line

MOST_PEOPLE = 10_000
_MOST_MB = 8
_MOST_UNPACKED_MB = 64
_MOST_COLUMNS = 1000
_LONGEST = 200

# Headings without their spaces, accents and capitals. Of two that fit, the earlier one counts.
_HEADINGS = {
    "id": "idnumber studentid studentnumber studentno sisuserid matrikelnummer "
    "id identifier userid",
    "name": "name fullname student studentname vollstandigername",
    "first": "firstname givenname forename first vorname prenom",
    "last": "lastname surname familyname last nachname nom",
    "address": "email emailaddress address mail emailadresse",
    "team": "team teamname group groupname gruppe",
    "status": "status",
    "logins": "login username github githubusername sisloginid id identifier",
}
_NOT_PEOPLE = (
    "pointspossible",
    "studenttest",
    "teststudent",
    "total",
)  # Canvas adds the first two.

Rows = Sequence[Sequence[str]]


def read_roster(path: Path) -> list[Listed]:
    """Raises InputError, naming the line, for anything that would have to be guessed."""
    try:
        if not path.is_file():
            raise InputError("there is no such file. Check the path.")
        if path.stat().st_size > _MOST_MB << 20:
            raise InputError(f"it is over {_MOST_MB} MB. Keep only the columns of a roster.")
        return _people(_readings(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _readings(data: bytes) -> Iterator[Rows]:
    """Each sheet of a workbook, or a text as split by each usual delimiter."""
    if data.startswith(b"PK"):
        yield from _sheets(data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or an encrypted workbook. Save it as .xlsx or as CSV.")
    else:
        text = decode(data).replace("\0", "")
        for delimiter in ",;\t|":
            try:
                yield list(
                    csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
                )
            except csv.Error as error:
                raise InputError(f"it is not readable as CSV ({error}). Save it again.") from None


def _sheets(data: bytes) -> list[Rows]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(each.file_size for each in packed.infolist()) > _MOST_UNPACKED_MB << 20:
                raise ValueError(f"it unpacks to over {_MOST_UNPACKED_MB} MB")
        book, sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True), []
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state a wrong size.
            rows = islice(sheet.iter_rows(), 10 * MOST_PEOPLE)
            sheets.append([[_as_shown(cell) for cell in row[:_MOST_COLUMNS]] for row in rows])
    except Exception as error:  # openpyxl has no one error for a damaged file.
        cause = one_line(str(error))[:100]
        raise InputError(
            f"it is not a readable .xlsx ({cause}). Save it as .xlsx or CSV."
        ) from None
    return [*sheets]


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and float(value).is_integer():
        digits = cell.number_format if set(cell.number_format) == {"0"} else ""
        return str(int(value)).zfill(len(digits))
    return "" if value is None else str(value)


def _people(readings: Iterator[Rows]) -> list[Listed]:
    for rows in readings:
        for number, row in enumerate(rows[:50]):
            columns = _columns(row)
            if "id" in columns and columns.keys() & {"name", "first", "last"}:
                return _below(rows, number, columns)
    raise InputError(
        "no line of headings was found. It needs the columns 'ID' and 'Name' (or 'First name' and "
        "'Last name'), and may have 'Email', 'Team' and 'Login'."
    )


def _columns(row: Sequence[str]) -> dict[str, list[int]]:
    headings = [folded(cell) for cell in row[:_MOST_COLUMNS]]
    columns = {
        key: [headings.index(word) for word in words.split() if word in headings]
        for key, words in _HEADINGS.items()
    }
    return {key: found for key, found in columns.items() if found}


def _below(rows: Rows, heading: int, columns: dict[str, list[int]]) -> list[Listed]:
    people: dict[str, tuple[int, Listed]] = {}
    for line, row in enumerate(rows[heading + 1 :], start=heading + 2):
        filled = [cell for cell in row if cell.strip()]
        if not filled or row == rows[heading] or folded(filled[0]) in _NOT_PEOPLE:
            continue
        if any(cell.strip() for cell in row[len(rows[heading]) :]):
            raise InputError(
                f"line {line} has more cells than there are headings. Put quotes around a name "
                "that has a comma."
            )
        person = _person(row, columns, line)
        earlier, same = people.setdefault(person.key.casefold(), (line, person))
        if same != person:
            raise InputError(f"lines {earlier} and {line} have the same ID, {person.key}. Fix one.")
    if not 0 < len(people) <= MOST_PEOPLE:
        raise InputError(f"it lists {len(people):,} people. A roster has 1 to {MOST_PEOPLE:,}.")
    return [person for _, person in people.values()]


def _person(row: Sequence[str], columns: dict[str, list[int]], line: int) -> Listed:
    def cells(key: str) -> list[str]:
        found = (one_line(row[at]) for at in columns.get(key, ()) if at < len(row))
        # Spreadsheets guard text with an apostrophe, or as ="007".
        bare = (
            re.sub(r"""^'(?=[\d=+@-])|^="(.*)"$""", lambda m: m[1] or "", each) for each in found
        )
        return [each for each in bare if each]

    def cell(key: str) -> str:
        return next(iter(cells(key)), "")

    key = re.sub(r"^(\d+)[.,]0+$", r"\1", cell("id"))
    # Beside "First name" or "Vorname", a column "Name" is the last name.
    is_last = "first" in columns and "last" not in columns and cell("first") not in cell("name")
    name = (
        cell("name")
        if cell("name") and not is_last
        else f"{cell('first')} {cell('last') or cell('name')}".strip()
    )
    if not key:
        raise InputError(f"line {line} has no ID. Fill it in, or remove the line.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", key, re.IGNORECASE):
        raise InputError(
            f"line {line}: the spreadsheet has rounded the ID to {key}. Format the column as text, "
            "enter the IDs again, and save."
        )
    if not (name or set(cells("logins")) - {key}):
        raise InputError(f"line {line} has no name. Fill it in, or remove the line.")
    if max(map(len, (key, name, cell("address"), cell("team")))) > _LONGEST:
        raise InputError(f"line {line} has a cell of over {_LONGEST} characters. Is a quote open?")
    was_late = bool(re.search(r"\blate\b", cell("status"), re.IGNORECASE))
    logins = tuple(each for each in cells("logins") if each != key)
    return Listed(key, name, cell("address"), cell("team"), logins, was_late)
