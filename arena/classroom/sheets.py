"""Read the cells of a CSV or xlsx file, and write it back with only some of them changed."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.text import decode, encoding_of, one_line

_MOST_MB = 8
_MOST_UNPACKED_MB = 64
_MOST_ROWS = 100_000
MOST_COLUMNS = 1000

Changes = Mapping[int, str]
"""New cells of one column, by row."""


class Grid(NamedTuple):
    rows: Sequence[Sequence[str]]
    filled: Callable[[int, Changes], bytes]
    """The file, with these changes to that column."""
    is_text: bool


def grids_in(path: Path) -> Iterator[Grid]:
    """Each sheet of a workbook, or a text as split by each usual delimiter."""
    if not path.is_file():
        raise InputError("there is no such file. Check the path.")
    if path.stat().st_size > _MOST_MB << 20:
        raise InputError(f"it is over {_MOST_MB} MB. Keep only the columns that are needed.")
    data = path.read_bytes()
    if data.startswith(b"PK"):
        yield from _workbook(data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or an encrypted workbook. Save it as .xlsx or as CSV.")
    else:
        text = decode(data).replace("\0", "")
        for delimiter in ",;\t|":
            try:
                rows = [*csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)]
            except csv.Error as error:
                raise InputError(f"it is not readable as CSV ({error}). Save it again.") from None
            yield Grid(rows, partial(_filled_text, data, delimiter), is_text=True)


def _filled_text(data: bytes, delimiter: str, column: int, changes: Changes) -> bytes:
    """A CSV writer would choose its own quotes and line ends, and some importers mind."""
    encoding = encoding_of(data)
    text = data.decode(encoding, "surrogateescape")
    if "\0" in text:
        raise InputError("it has zero bytes between its letters. Save it as CSV in UTF-8.")
    cells = re.compile(rf'(\ufeff? *(?:"(?:[^"]|"")*+"?)?[^{delimiter}\r\n]*)(\r\n|[\s\S]|\Z)')
    lines, row = list[str](), list[str]()
    for cell, end in cells.findall(text):
        row.append(cell)
        if end == delimiter:
            continue
        if (new := changes.get(len(lines))) is not None:
            row += [""] * (column + 1 - len(row))
            if row[column].startswith('"') or re.search(f'[{delimiter}"]', new):
                new = '"{}"'.format(new.replace('"', '""'))
            row[column] = new
        lines.append(delimiter.join(row) + end)
        row = []
    try:
        return "".join(lines).encode(encoding, "surrogateescape")
    except UnicodeEncodeError:
        raise InputError("its encoding cannot hold the new column. Save it in UTF-8.") from None


def _workbook(data: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(each.file_size for each in packed.infolist()) > _MOST_UNPACKED_MB << 20:
                raise ValueError(f"it unpacks to over {_MOST_UNPACKED_MB} MB")
        book, grids = load_workbook(io.BytesIO(data), read_only=True, data_only=True), []
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state a wrong size.
            cells = islice(sheet.iter_rows(), _MOST_ROWS)
            rows = [[_as_shown(cell) for cell in row[:MOST_COLUMNS]] for row in cells]
            grids.append(Grid(rows, partial(_filled_workbook, data, sheet.title), is_text=False))
    except Exception as error:  # openpyxl has no one error for a damaged file.
        cause = one_line(str(error))[:100]
        raise InputError(
            f"it is not a readable .xlsx ({cause}). Save it as .xlsx or CSV."
        ) from None
    return grids


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and float(value).is_integer():
        digits = cell.number_format if set(cell.number_format) == {"0"} else ""
        return str(int(value)).zfill(len(digits))
    return "" if value is None else str(value)


def _filled_workbook(data: bytes, title: str, column: int, changes: Changes) -> bytes:
    from openpyxl import load_workbook
    from openpyxl.cell import MergedCell

    book = load_workbook(io.BytesIO(data), rich_text=True)
    for row, text in changes.items():
        value = float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text or None
        if isinstance(cell := book[title].cell(row + 1, column + 1), MergedCell):
            raise InputError(f"its cell {cell.coordinate} is merged with another. Part them.")
        cell.value = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()
