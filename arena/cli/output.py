"""Print results in each format so that an entrant's text stays text. Notes go to stderr."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from textwrap import fill
from typing import Annotated, Any, NamedTuple, TextIO

import typer

from arena.text import printable

Row = Mapping[str, Any]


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


class Column(NamedTuple):
    """A column for people. CSV and JSON have the rows' own fields instead."""

    header: str
    cell: str | Callable[[Row], str]
    """A format string over the row's fields, or a function of the row."""
    align: str = "right"
    optional: bool = False
    """Left out if all its cells are empty."""
    width: int | None = None
    """In a terminal, its cells keep their lines, and longer ones are wrapped."""

    def text(self, row: Row) -> str:
        if callable(self.cell):
            return self.cell(row)
        return self.cell.format_map({key: "" if v is None else v for key, v in row.items()})


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    note(f"warning: {text}")


def quoted(text: str, speaker: str = "") -> str:
    """A bot's or a compiler's words, marked so that they cannot pass for the arena's."""
    return "\n".join(f"  {speaker}| {line}" for line in printable(text).rstrip().split("\n"))


def figure(number: float) -> str:
    """To one decimal, unless it is whole."""
    return f"{number:.1f}".removesuffix(".0")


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


def why_and_cure(row: Row) -> str:
    """A verdict's `detail` and `cure`, then the lines of its `output` that say the most."""
    lines = [line[:200] for line in row["output"].splitlines() if line.strip()]
    telling = lines[:4] if "compiler" in row["cure"] else lines[-4:]
    return "\n".join([f"{row['detail']} {row['cure']}".strip(), *(f"| {each}" for each in telling)])


def print_csv(rows: Iterable[Row], file: TextIO | None = None) -> None:
    writer = csv.writer(file or sys.stdout, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_inert, row.values()))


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
