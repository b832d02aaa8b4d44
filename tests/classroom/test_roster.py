"""Rosters as spreadsheets save them."""

import pytest
from openpyxl import Workbook

from arena.classroom.headings import parse_titles
from arena.classroom.roster import read_roster
from arena.errors import InputError

PLAIN = 'ID,Name,Email,Team\n007,"Müller, Jörg",j@example.edu,Red\n8,Zoë Ng,,\n'
PEOPLE = [("007", "Müller, Jörg", "j@example.edu", "Red"), ("8", "Zoë Ng", "", "")]


def read(tmp_path, content, *headings):
    (path := tmp_path / "roster").write_bytes(content)
    return [person[:4] for person in read_roster(path, parse_titles(headings))]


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
        (b"Name,Email\nAnn,a@x.org\nBo,a@x.org\n", "lines 2 and 3 have the same address"),
        (b"ID,Name\n1,\n", "line 2 has no name"),
        (
            b'Name,Email,Groups\nAnn,a@x.org,"Monday, Otters"\n',
            "line 2 seems to have several groups",
        ),
        (
            b"Notes\nEmail;Oppilas\na@x.org;Ann\n",
            "line 2 are 'Email' and 'Oppilas'.*--heading name=",
        ),
        (b"PK\x03\x04 torn", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
)
def test_what_would_have_to_be_guessed_is_refused(tmp_path, content, expected):
    with pytest.raises(InputError, match=expected):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "First name,Last name,Email address,Groups\nAnn,Lee,a@x.org,Otters",
            ("a@x.org", "Ann Lee", "a@x.org", "Otters"),
        ),
        (
            "Vorname,Nachname,ID-Nummer,Institution,E-Mail-Adresse\nAnn,Lee,7,,a@x.org",
            ("7", "Ann Lee", "a@x.org", None),
        ),
        (
            "Identifiant,Nom complet,Adresse de courriel,Statut\n"
            "Participant501,Ann Lee,a@x.org,Remis",
            ("a@x.org", "Ann Lee", "a@x.org", None),
        ),
        (
            "Apellidos,Nombre,Nombre de usuario,ID de estudiante\nLee,Ann,alee,",
            ("alee", "Ann Lee", "", None),
        ),
        ("Identifier,Status,Grade\nParticipant 501,Submitted,", ("Participant 501", "", "", None)),
        (
            "Identifier,Full name,Group\nParticipant 501,Ann Lee,"
            '"Not a member of any group, so unable to make submissions."',
            ("Participant 501", "Ann Lee", "", ""),
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Bots (77)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10\n"Lee, Ann",4101,7,alee,A,\n"Student, Test",49,,0a1b,A,',
            ("7", "Lee, Ann", "", None),
        ),
        (
            "LastName,FirstName,ID,SIS Login ID,Section\nLee,Ann,4101,alee,A\n"
            "Student,Test,49,0a1b,A",
            ("4101", "Ann Lee", "", None),
        ),
        (
            "name,canvas_user_id,user_id,login_id,sections,group_name\n"
            "Ann Lee,4101,7,alee,A,Otters",
            ("7", "Ann Lee", "", "Otters"),
        ),
        (
            'identifier,github_username,github_id,name,group_name\n"Lee, Ann",alee,9,Nickname',
            ("Lee, Ann", "Lee, Ann", "", ""),
        ),
        ("identifier,github_username,github_id,name\n7,,,", ("7", "", "", None)),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#7,#alee,#", ("7", "", "", None)),
    ],
)
def test_a_platforms_export_as_it_is(tmp_path, text, expected):
    assert read(tmp_path, text.encode()) == [expected]


def test_the_organiser_says_what_a_heading_means(tmp_path):
    text = "Номер;ФИО;Groups\n7;Ли Анна;Red, white\n".encode()
    named = ("id=номер", "name=ФИО")
    assert read(tmp_path, text, *named, "team=Groups") == [("7", "Ли Анна", "", "Red, white")]
    assert read(tmp_path, text, *named, "team=") == [("7", "Ли Анна", "", "")]
    with pytest.raises(InputError, match=r"no column 'Имя'.*'Номер', 'ФИО' and 'Groups'"):
        read(tmp_path, text, "id=Номер", "name=Имя")
    with pytest.raises(InputError, match="Did you mean 'name'"):
        read(tmp_path, text, "nme=ФИО")


def test_somebody_called_mean_is_no_line_of_sums(tmp_path):
    (path := tmp_path / "roster.csv").write_text("Last name,First name,ID\nMean,Dara,7\nEk,Bo,8\n")
    assert [line.name for line in read_roster(path)] == ["Dara Mean", "Bo Ek"]
