"""A platform's own sheet goes back with one column filled."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from arena.classroom.marks import mark_for, parse_marks
from arena.errors import InputError
from tests.classroom.downloads import GOOD, zipped
from tests.classroom.platforms import LAYOUTS, Student, as_csv, gradebook, worksheet
from tests.driver import QUICK, Arena

ILKA = Student("Ilka", "Varnay", "880011", "ivarnay", "501")
TOMO = Student("Tomo", "Brask", "880012", "tbrask", "502")
JORG = Student("Jörg", "Müller", "880013", "jm", "503")
RUNA = Student("Runa", "Oske", "880014", "roske", "504")
ABSENT = Student("=Al", "Absent", "880015", "aa", "505")
STRANGER = Student("Anna-Ilka", "Varnay", "880016", "avarnay", "880011")
CLASS = (ILKA, TOMO, JORG, RUNA, ABSENT)
TEAMS = ("Otters", "Otters", "jorg-muller", "runa-oske")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    rows = ((s.id, s.name, s.login, "Otters" * (s in (ILKA, TOMO))) for s in CLASS)
    (folder / "roster.csv").write_text(as_csv([("ID", "Name", "Login", "Team"), *rows]), "utf-8")
    files = LAYOUTS["moodle"].download([TOMO, JORG, RUNA], lambda s: GOOD.format(s.id))
    (folder / "all.zip").write_bytes(zipped(files))
    arena = Arena(folder / "results")
    arena("import", folder / "all.zip", "--roster", folder / "roster.csv", *QUICK)
    arena("tournament", "--all", "--name", "cup", "--table-size", 2, "--seed", "s" * 32, *QUICK)
    return arena


@pytest.fixture
def scores(arena, played):
    """Of the first four of the class."""
    shutil.copytree(played.results, arena.results, ignore=shutil.ignore_patterns("cache"))
    by_team = {row["team"]: row["score"] for row in arena.json("standings")["rows"]}
    assert len({*by_team.values()}) > 1
    return [by_team[team] for team in TEAMS]


def grades(arena, sheet, *flags, status=0):
    Path("sheet").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    return arena("grades", "--sheet", "sheet", *flags, status=status)


def table(text):
    return [*csv.reader(io.StringIO(text))]


@pytest.mark.parametrize("platform", ["moodle", "canvas", "blackboard", "brightspace"])
def test_one_column_is_filled_and_every_other_byte_stays(arena, scores, platform):
    sheet = LAYOUTS[platform].export([*CLASS, STRANGER])
    ran = grades(arena, sheet, "--marks", "0:2,1:10")
    marks = [f"{2 + 8 * score:.2f}" for score in scores]
    lines = zip(table(sheet)[-6:], table(ran.out)[-6:], strict=True)
    changed = [[new for old, new in zip(*pair, strict=True) if old != new] for pair in lines]
    assert changed == [*([mark] for mark in marks), [], []]
    assert re.sub(rf'(?<=[,"])({"|".join(marks)})(?=[,"\r])', "", ran.out) == sheet
    assert "=Al" in ran.err and "had no bot in it" in ran.err
    assert "(880016) is not among the people here" in ran.err


def test_moodles_importer_would_take_it(arena, scores):
    """It needs three headings as they were, and skips a grade that is no number or too high."""
    ran = grades(arena, "\ufeff" + worksheet(CLASS), "--marks", "0.2:50,0.7:100")
    rows = [*csv.DictReader(io.StringIO(ran.out.removeprefix("\ufeff")))]
    assert {"Identifier", "Grade", "Last modified (grade)"} <= rows[0].keys()
    assert [row["Identifier"] for row in rows] == [f"Participant {s.number}" for s in CLASS]
    assert all(50 <= float(row["Grade"]) <= float(row["Maximum grade"]) for row in rows[:4])
    assert (
        "would skip a higher one"
        in grades(arena, worksheet(CLASS), "--marks", "0:0,1:101", status=2).err
    )
    on_a_scale = worksheet(CLASS).replace("Maximum grade", "Scale")
    assert "graded on a scale" in grades(arena, on_a_scale, status=2).err
    assert "--marks 0:0,1:100" in grades(arena, worksheet(CLASS)).err


def test_canvas_keeps_its_own_rows_and_whoever_is_excused(arena, scores):
    rows = [[*row, "", ""] for row in table(gradebook(CLASS))]
    rows[0][-2:], rows[1][-1] = ["Essay (78)", "Current Score"], "(read only)"
    rows[2][5], rows[3][5], rows[6][5] = "EX", "1.00", "7.00"
    rows.insert(1, [""] * 5 + ["Manual Posting", "", ""])
    sheet = as_csv([*rows, ["Student, Test", "49", "", "0a1b", "A", "", "", ""]])
    assert "'Bots (77)' and 'Essay (78)'" in grades(arena, sheet, status=2).err
    for wrong, why in ("Bot", "no column"), ("Current Score", "takes no"), ("ID", "who is who"):
        assert why in grades(arena, sheet, "--column", wrong, status=2).err
    ran = grades(arena, sheet, "--column", "bots")
    filled = [f"{score:.3f}" for score in scores[1:]]
    own = ["Bots (77)", "Manual Posting", "10.00"]
    assert [row[5] for row in table(ran.out)] == [*own, "EX", *filled, "7.00", ""]
    assert "keeps '7.00'" in ran.err and "another mark for: Brask, Tomo" in ran.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_keeps_its_encoding_delimiter_and_decimal_comma(arena, scores, encoding):
    sheet = (
        '"ID";"Vollständiger Name";Bewertung;Bestwertung;Kommentar\n'
        'Teilnehmer/in9;Jörg Müller;{};"100,00";"Zwei\r\n""Zeilen""; gut"'
    )
    ran = grades(arena, sheet.format("").encode(encoding), "--marks", "0:0,1:100", "--out", "out")
    mark = f"{100 * scores[2]:.2f}".replace(".", ",")
    assert Path("out").read_bytes() == sheet.format(mark).encode(encoding)
    assert "not found on the sheet: Ilka Varnay (880011); Tomo" in ran.err


def test_a_workbook_stays_a_workbook_and_a_plain_sheet_can_get_a_new_column(arena, scores):
    book = Workbook()
    for row in ("ID", "Name", "Twice"), (880013, JORG.name, "=A2*2"), (880015, "Al Absent"):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert "--column TITLE" in grades(arena, saved.getvalue(), status=2).err
    grades(arena, saved.getvalue(), "--column", "Bots", "--out", "out.xlsx")
    assert [*load_workbook("out.xlsx").active.values] == [
        ("ID", "Name", "Twice", "Bots"),
        (880013, JORG.name, "=A2*2", round(scores[2], 3)),
        (880015, "Al Absent", None, None),
    ]
    book.active.merge_cells("C1:C2")
    book.save(saved := io.BytesIO())
    assert "C2 is merged" in grades(arena, saved.getvalue(), "--column", "Twice", status=2).err


def test_whoever_is_ruled_out_or_unclear_gets_no_mark(arena, scores):
    arena("team", "remove", "Otters")
    arena("withdraw", "runa-oske", "--tournament", "cup", "--reason", "Left")
    sheet = "ID,Name,Grade\n880011,Ilka Varnay,\n880013,Jörg Müller,\n880014,Runa Oske,\n"
    ran = grades(arena, sheet + "880012,=Al Absent,\n")
    assert [bool(row[2]) for row in table(ran.out)[1:]] == [False, True, False, False]
    assert "(880011) is disqualified" in ran.err and "(880014) is withdrawn" in ran.err
    assert "may be Tomo Brask (880012) or =Al Absent (880015)" in ran.err
    told = grades(arena, "ID,Name,Grade\n880013,Zed Oh,\n").err
    assert "quite another name: Zed Oh (880013) as Jörg Müller" in told
    told = grades(arena, "ID,Name,Grade\n80013,Jörg Müller,\n", status=2).err
    assert "has the name of Jörg Müller (880013), but another ID" in told
    assert "nobody on it has a result" in grades(arena, "ID,Name,Grade\n1,Ann,\n", status=2).err


def test_whoever_has_changed_teams_since_is_still_told_of_a_ruling(arena, scores):
    arena("disqualify", "runa-oske")
    Path("later.csv").write_text("ID,Name,Team\n880014,Runa Oske,Herons\n")
    arena("team", "import", "later.csv")
    for flags in (), ("--current-teams",):
        assert "(880014) is disqualified.\n" in grades(arena, worksheet(CLASS), *flags).err


def test_a_sheet_that_was_numbered_anew_is_refused(arena, scores):
    sheet = "ID,Name,Grade\n880013,Abe Aa,\n880014,Jörg Müller,\n"
    assert "numbered anew" in grades(arena, sheet, status=2).err


def test_a_line_of_averages_stays_and_a_text_is_not_called_a_workbook(arena, scores):
    sheet = "ID,Name,Grade\n880013,Jörg Müller,{}\n,Average,6\n"
    assert grades(arena, sheet.format("")).out == sheet.format(f"{scores[2]:.3f}")
    assert "is CSV" in grades(arena, sheet.format(""), "--out", "a.xlsx", status=2).err


def test_marks_lie_on_straight_lines_and_stay_level_beyond_them():
    points = parse_marks("0.7:1, 0.2:4,.5:2")
    assert [mark_for(s, points) for s in (0, 0.35, 0.6, 1)] == pytest.approx([4, 3, 1.5, 1])


@pytest.mark.parametrize(
    "text", ["", "0.5:50", "0,2:50,0,7:100", "0:1,0:2", "20:50,70:100", "0:nan,1:2"]
)
def test_marks_that_are_no_line_are_refused(text):
    with pytest.raises(InputError, match="Write, say"):
        parse_marks(text)
