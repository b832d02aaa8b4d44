"""Print results in each format so that an entrant's text stays text. Notes go to stderr."""

import csv
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any, TextIO

import typer

from arena.errors import InputError
from arena.reports.columns import Column, Row
from arena.text import printable


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    html = "html"


class TextFormat(StrEnum):
    table = "table"
    json = "json"


AnyFormat = Annotated[Format, typer.Option("--format", help="How to print it.")]
TextOrJson = Annotated[TextFormat, typer.Option("--format", help="How to print it.")]

_STYLES = {Format.table: "simple", Format.markdown: "pipe", Format.html: "html"}
_MARKUP = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@(?=\D)")


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    note(f"warning: {text}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_rows(
    rows: Sequence[Row], columns: Sequence[Column], style: Format, whole: object = None
) -> None:
    """`whole` is what JSON prints, if that is more than the rows."""
    if style == Format.json:
        print_json(rows if whole is None else whole)
    elif style == Format.csv:
        print_csv(rows)
    else:
        print(table(rows, columns, style))


def table(rows: Sequence[Row], columns: Sequence[Column], style: Format = Format.table) -> str:
    import tabulate

    columns = [c for c in columns if not c.optional or any(c.text(row) for row in rows)]
    cells = [[_cell(column, row, style) for column in columns] for row in rows]
    if style == Format.markdown:
        cells = [[_markdown(cell) for cell in line] for line in cells]
    # Measuring the width of each character doubles the time of a long table.
    tabulate.WIDE_CHARS_MODE = not all(cell.isascii() for line in cells for cell in line)
    return tabulate.tabulate(
        cells,
        [column.header for column in columns],
        _STYLES[style],  # Its `html` escapes markup.
        colalign=[column.align for column in columns] if cells else None,
        disable_numparse=True,
    )


def _cell(column: Column, row: Row, style: Format) -> str:
    lines = printable(column.text(row)).split("\n")
    if column.width and style == Format.table:
        return "\n".join(fill(line, column.width) for line in lines)
    return " ".join(lines)


def print_verdicts(
    judged: Sequence[Any], columns: Sequence[Column], style: Format, whole: object = None
) -> None:
    """Rows that each have a `verdict`, which people get as one last column."""
    rows = [each.to_json() for each in judged]
    if style not in (Format.json, Format.csv):
        rows = [each.to_json() | {"why": each.verdict.summary()} for each in judged]
    why = Column("why, and what to do", "{why}", "left", optional=True, width=64)
    print_rows(rows, (*columns, why), style, whole)


def print_csv(rows: Iterable[Row], file: TextIO | None = None) -> None:
    writer = csv.writer(file or sys.stdout, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_inert, row.values()))


def write_private(path: Path, content: bytes) -> None:
    """A new file for --out, which only its owner can read."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Name a new file with --out."
        ) from None


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts with = + - or @, and may split cells at ; or tab."""
    if isinstance(value, dict | list):
        value = json.dumps(value)
    if not isinstance(value, str):
        return value
    return re.sub(r"(^|[;\t\n])(?=[\s\"]*[=+\-@])", r"\1'", printable(value))


def _markdown(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
