"""Rosters as spreadsheets save them."""

import pytest
from openpyxl import Workbook

from arena.classroom.roster import read_roster
from arena.errors import InputError

PLAIN = 'ID,Name,Email,Team\n007,"Müller, Jörg",j@example.edu,Red\n8,Zoë Ng,,\n'
PEOPLE = [("007", "Müller, Jörg", "j@example.edu", "Red"), ("8", "Zoë Ng", "", "")]


def read(tmp_path, content):
    (path := tmp_path / "roster").write_bytes(content)
    return [person[:4] for person in read_roster(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_delimiter_and_line_ending(tmp_path, encoding, delimiter, ending):
    text = PLAIN.replace(",", delimiter).replace(f"{delimiter} ", ", ").replace("\n", ending)
    assert read(tmp_path, f"Class of 2027{ending}{text}{ending}".encode(encoding)) == PEOPLE


def test_a_workbook_with_numbers_for_ids_on_its_second_sheet(tmp_path):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in ("ID", "Name", "Email", "Team"), (7, *PEOPLE[0][1:]), (), (8.0, "Zoë Ng"):
        sheet.append(row)
    sheet["A2"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    assert read(tmp_path, (tmp_path / "r.xlsx").read_bytes()) == PEOPLE


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "needs the columns"),
        (b"ID,Name\n1,Ann\n1,Bo\n", "lines 2 and 3 have the same ID"),
        (b"ID,Name\n1.23457E+11,Ann\n", "has rounded the ID"),
        (b"ID,Name\n1,Ng, Ann\n", "Put quotes around"),
        (b"ID,Name\n,Ann\n", "line 2 has no ID"),
        (b"PK\x03\x04 torn", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
)
def test_what_would_have_to_be_guessed_is_refused(tmp_path, content, expected):
    with pytest.raises(InputError, match=expected):
        read(tmp_path, content)
