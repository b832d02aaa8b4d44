"""People last a term, teams form and part, and only a real time makes somebody late."""

import csv
import io
from pathlib import Path

import pytest

from tests.classroom.downloads import GOOD, zipped
from tests.classroom.platforms import (
    LAYOUTS,
    Student,
    as_csv,
    gradebook,
    owners_of,
    plain_roster,
    worksheet,
)
from tests.driver import QUICK

ILKA = Student("Ilka", "Varnay", "880011", "ivarnay", "501")
TOMO = Student("Tomo", "Brask", "880012", "tbrask", "502")
RUNA = Student("Runa", "Oske", "880013", "roske", "503")
MOODLE = LAYOUTS["moodle"]
SHEET = ("--sheet", "roster.csv", "--column", "Mark")


def bots(*students, layout=MOODLE):
    return layout.download(students, lambda student: GOOD.format(student.id))


def in_teams(*teams):
    rows = ((s.id, s.name, team) for s, team in zip((ILKA, TOMO, RUNA), teams, strict=False))
    return as_csv([("ID", "Name", "Team"), *rows])


def import_words(files, roster=None, *flags):
    Path("download.zip").write_bytes(zipped(files))
    if roster:
        Path("roster.csv").write_text(roster, "utf-8")
        flags = ("--roster", "roster.csv", *flags)
    return "import", "download.zip", *flags, *QUICK


def take(arena, *download):
    return arena.json(*import_words(*download))


def warnings(arena, *download):
    return " ".join(arena(*import_words(*download)).err.split())


def play(arena, name):
    arena("tournament", "--all", "--name", name, "--table-size", 2, *QUICK)


def verdicts(rows):
    return [(row["name"].split()[0], row["verdict"], row["bot"]) for row in rows]


def playing(arena):
    return {row["bot"] for row in arena.json("bots") if not (row["bundled"] or row["retired"])}


def enrol(arena, roster, *flags, status=0):
    Path("roster.csv").write_text(roster, "utf-8")
    Path("tokens.csv").unlink(missing_ok=True)
    return arena("team", "import", "roster.csv", *flags, status=status).err


def marks(arena, *words):
    sheet = arena("grades", *words, *SHEET).out
    return [row["Mark"] for row in csv.DictReader(io.StringIO(sheet))]


def told(arena, *words):
    return arena("grades", *words, *SHEET).err


def teams(arena):
    query = "SELECT person.key, team.name FROM person JOIN team ON team.id = team_id"
    return dict(arena.sql(query))


def test_a_second_assignment_finds_the_same_people(arena):
    def bare(numbers):
        rows = ((f"Participant {n}", s.name) for n, s in zip(numbers, (ILKA, TOMO), strict=True))
        return as_csv([("Identifier", "Full name"), *rows])

    enrol(arena, bare([501, 502]))
    enrol(arena, bare([502, 901]))
    assert teams(arena) == {"Participant 502": "ilka-varnay", "Participant 901": "tomo-brask"}
    assert owners_of(bots(ILKA._replace(number="502"))) == {"Ilka Varnay_502": "Participant 502"}
    for export in gradebook, worksheet, plain_roster:
        enrol(arena, export([ILKA, TOMO]))
        assert teams(arena) == {ILKA.id: "ilka-varnay", TOMO.id: "tomo-brask"}
    anonymous = "Identifier,Status\nParticipant 77,Submitted\n"
    assert "only participant numbers" in enrol(arena, anonymous, status=2)


def test_a_roster_says_when_it_may_have_mixed_people_up(arena):
    enrol(arena, "ID,Name\n1,Ann Lee\n2,Ann Lee\n3,Bo Ek\n")
    told = enrol(arena, "Identifier,Full name\nParticipant 5,Ann Lee\n")
    assert "may be Ann Lee (1) or Ann Lee (2), so that line is left out" in told
    assert "Bo Ek (4) is enrolled as a new person, beside Bo Ek (3)" in enrol(
        arena, "ID,Name\n4,Bo Ek"
    )
    assert "Bo Ek (3) is now called Cy Wu" in enrol(arena, "ID,Name\n3,Cy Wu\n")
    assert len(teams(arena)) == 4


@pytest.mark.parametrize("lines", ["1,Bo Lee\n2,Ann Lee", "1,Bo Lee", "1,Al Lee\n3,Ann Lee"])
def test_a_roster_that_was_numbered_anew_is_refused(arena, lines):
    enrol(arena, "ID,Name\n1,Ann Lee\n2,Bo Lee\n")
    assert "numbered anew" in enrol(arena, f"ID,Name\n{lines}\n", status=2)
    enrol(arena, "ID,Name\n1,Bo Lee\n2,Bo Lee\n")  # A change of name.


def test_a_team_of_wholly_new_people_does_not_inherit_the_bot_of_its_name(arena):
    take(arena, bots(ILKA), in_teams("A", "B"))
    assert "unless a new entry replaces them: A." in enrol(arena, in_teams("B", "A"))
    assert playing(arena) == set()


def test_a_login_that_moves_to_another_line_is_no_longer_the_first_ones(arena):
    enrol(arena, "ID,Name,Login\n1,Ann Lee,fox\n2,Bo Ek,\n")
    assert owners_of({"fox/bot.py": ""}, "ID,Name,Login\n1,Ann Lee,\n2,Bo Ek,fox\n") == {"fox": "2"}


def test_teams_form_and_part_as_the_roster_says(arena):
    enrol(arena, in_teams("", "", ""))
    solo = teams(arena)
    assert "tokens have ended" in enrol(arena, in_teams("Otters", "otters", ""))
    together = solo | {ILKA.id: "Otters", TOMO.id: "Otters"}
    assert teams(arena) == together
    arena("rename", "--team", "Otters", "lutra")
    for same in in_teams("Otters", "Otters", ""), plain_roster([ILKA, TOMO]):
        enrol(arena, same)
        assert teams(arena) == solo | {ILKA.id: "lutra", TOMO.id: "lutra"}
    assert "may know its token" in enrol(arena, in_teams("Otters", "", ""))
    enrol(arena, in_teams("Otters", "Otters", ""), "--heading", "team=")
    assert teams(arena) == solo
    assert {each["team"] for each in arena.json("team", "list") if each["has_token"]} == {
        *solo.values()
    }


def test_somebody_alone_is_not_merged_into_a_team_of_their_name(arena):
    enrol(arena, in_teams("", "Ilka Varnay", "ilka-varnay"))
    enrol(arena, in_teams("", "Ilka Varnay", "ilka-varnay"))
    assert len({*teams(arena).values()}) == 3


@pytest.mark.slow
def test_only_the_bots_of_todays_teams_play_and_grades_keep_the_teams_of_their_day(arena):
    files = bots(ILKA, TOMO, RUNA)
    take(arena, files, in_teams("", "", ""))
    arena("tournament", "--all", "--name", "first", "--table-size", 2, *QUICK)
    scores = {row["team"]: row["score"] for row in arena.json("standings")["rows"]}

    rows = take(arena, files, in_teams("Otters", "Otters", ""))
    assert verdicts(rows)[::2] == [("Ilka", "undecided", None), ("Tomo", "undecided", None)]
    assert "Ilka Varnay_501 and Tomo Brask_502 differ" in rows[0]["detail"]
    assert rows[2]["cure"].endswith("--owner 'Tomo Brask_502=880012'")
    assert playing(arena) == {"runa-oske"}
    take(arena, files, None, "--owner", "Tomo Brask_502=880012")
    assert [each[1] for each in verdicts(take(arena, files))[:2]] == ["unchanged", "passed over"]
    assert playing(arena) == {"Otters", "runa-oske"}
    arena("sources", "marking")
    assert Path("marking/ilka-varnay-880011/Otters-v1/bot.py").read_text() == GOOD.format(TOMO.id)
    assert len([*Path("marking").iterdir()]) == 3

    solos = ("ilka-varnay", "tomo-brask", "runa-oske")
    assert marks(arena, "first") == [f"{scores[team]:.3f}" for team in solos]
    assert "the team that they had when the tournament began" in told(arena, "first")

    take(arena, files, in_teams("", "", ""))
    assert playing(arena) == {*solos}
    assert arena.json("verify")["ok"]


def test_an_entry_that_turns_out_to_be_anothers_stops_playing_for_the_first(arena):
    files = bots(ILKA)
    take(arena, files, plain_roster([ILKA, TOMO]))
    rows = take(arena, files, None, "--owner", "Ilka Varnay_501=880012")
    assert verdicts(rows) == [("Ilka", "missing", None), ("Tomo", "new", "tomo-brask")]
    assert (rows[1]["entry"], rows[1]["matched_by"]) == ("Ilka Varnay_501", "--owner")
    assert playing(arena) == {"tomo-brask"}
    take(arena, files, None, "--owner", "Ilka Varnay_501=880011")
    assert playing(arena) == {"ilka-varnay"}


@pytest.mark.slow
def test_whoever_had_anothers_entry_gets_their_own_back_and_no_grade_for_it(arena):
    take(arena, bots(ILKA, TOMO), plain_roster([ILKA, TOMO]))
    take(arena, bots(RUNA), None, "--owner", "Runa Oske_503=880011")
    arena("tournament", "--all", "--table-size", 2, *QUICK)
    take(arena, bots(RUNA._replace(number="903", id="next")))
    ilka, *_ = take(arena, bots(RUNA._replace(number="903")), None, "--owner", "Runa Oske_903=")
    assert (ilka["version"], "ilka-varnay@3 no longer plays" in ilka["detail"]) == (2, True)
    assert take(arena, bots(RUNA), None, "--owner", "Runa Oske_503=")[0]["version"] == 1
    assert [*map(bool, marks(arena))] == [False, True]
    assert "(880011) played with an entry that a later import says is not" in told(arena)
    assert ILKA.id not in arena("standings", "--format", "csv").out
    arena("sources", "marking", "--all-versions")
    assert [each.name for each in Path("marking").glob("ilka*/*")] == ["ilka-varnay-v1"]


@pytest.mark.slow
def test_each_tournament_keeps_the_teams_and_the_entries_that_it_had(arena):
    canvas = LAYOUTS["canvas"]
    take(arena, bots(ILKA, layout=canvas), in_teams("Reds", "", "Pinks"))
    take(arena, {"brasktomo_LATE_502_1_bot.py": GOOD.format(0)} | bots(ILKA, layout=canvas))
    play(arena, "first")
    take(arena, {"brasktomo_502_2_bot.py": "def ("}, in_teams("Reds", "", "Reds"))
    play(arena, "second")
    take(arena, bots(ILKA, TOMO, layout=canvas))

    assert [*map(bool, marks(arena, "first"))] == [True, True, False]
    assert "--current-teams gives" in told(arena, "first")
    ilka, _, runa = marks(arena, "first", "--current-teams")
    assert ilka == runa != ""
    assert "nothing taken off: Tomo" in told(arena, "first")
    assert "late" not in told(arena, "second")
    assert "from before it" not in told(arena, "first")
    assert "from before it: Ilka Varnay (880011); Tomo Brask (880012); Runa" in told(
        arena, "second"
    )
    arena("sources", "marking", "--tournament", "second")
    assert Path("marking/tomo-brask-880012/failed/bot.py").exists()


@pytest.mark.slow
def test_under_a_corrected_roster_a_result_goes_with_whoever_handed_the_bot_in(arena):
    lowest = {MOODLE.path(TOMO): GOOD.replace("turn.rng.choice(turn.legal)", "turn.legal[0]")}
    take(arena, bots(ILKA) | lowest, in_teams("", "Reds", "Reds"))
    arena("tournament", "--all", "--table-size", 2, "--seed", "s" * 32, *QUICK)
    ilka, tomo, _ = marks(arena)
    enrol(arena, in_teams("Reds", "Blues", "Reds"))
    assert marks(arena, "--current-teams") == [ilka, tomo, ilka] != [tomo] * 3


def test_an_entry_that_has_only_become_unclear_plays_on(arena):
    take(arena, bots(ILKA), plain_roster([ILKA]))
    rows = take(arena, bots(ILKA), plain_roster([ILKA, ILKA._replace(id="9", login="twin")]))
    assert rows[0]["detail"] == "No entry is clearly theirs. Version 1 still plays."


def test_a_class_with_another_systems_ids_is_the_same_class(arena):
    enrol(arena, "ID,Name\n1,Ilka Varnay\n2,Tomo Brask\n")
    enrol(arena, plain_roster([ILKA, TOMO]))
    assert teams(arena) == {ILKA.id: "ilka-varnay", TOMO.id: "tomo-brask"}


@pytest.mark.parametrize("export", [plain_roster, worksheet])
def test_an_owner_that_displaces_somebodys_own_entry_is_warned_of(arena, export):
    warned = warnings(
        arena, bots(ILKA, RUNA), export([ILKA, TOMO]), "--owner", "Runa Oske=" + ILKA.name
    )
    assert "though Ilka Varnay_501 seems to be theirs" in warned


def test_a_choice_between_teammates_ends_when_that_entry_changes(arena):
    take(arena, bots(ILKA, TOMO), in_teams("Otters", "Otters"), "--owner", "Ilka Varnay=880011")
    later = MOODLE.download([ILKA, TOMO], lambda student: GOOD.format(student.login))
    assert [row["verdict"] for row in take(arena, later)] == ["undecided"] * 2


def test_a_note_displaces_no_bot_and_of_two_bots_the_really_newer_counts(arena):
    note = {"Ilka Varnay_501_assignsubmission_onlinetext/onlinetext.html": "<p>See Tomo's."}
    rows = take(arena, bots(TOMO) | note, in_teams("Otters", "Otters"))
    assert [each[1] for each in verdicts(rows)] == ["new", "passed over", "new"]
    attempts = {
        "1-5 - Ilka Varnay - Dec 1, 2026 926 PM/bot.py": GOOD.format("early"),
        "1-5 - Ilka Varnay - Dec 2, 2026 926 AM/bot.py": GOOD.format("newest"),
        "1-5 - Ilka Varnay - Dec 9, 2026 926 AM/report.pdf": "%PDF",
        "2-5 - Tomo Brask - Dec 1, 2026 1126 PM/bot.py": GOOD.format("between"),
    }
    rows = take(arena, attempts, None, "--deadline", "2026-12-03")
    assert [(row["verdict"], row["late"]) for row in rows][:2] == [("changed", False)] * 2
    assert "A later attempt is left out" in rows[0]["detail"]
    arena("sources", "marking")
    assert "newest" in Path("marking/tomo-brask-880012/Otters-v2/bot.py").read_text()


@pytest.mark.slow
def test_a_zips_times_make_nobody_late_but_the_worksheets_do(arena):
    def late(roster, deadline="2020-12-15T23:59"):
        rows = take(arena, bots(ILKA, TOMO, RUNA), roster, "--deadline", deadline)
        return [row["name"].split()[0] for row in rows if row["late"]]

    roster = as_csv(
        [
            ("Identifier", "Full name", "Status", "Last modified (submission)"),
            ("Participant 501", ILKA.name, "Submitted", "Tuesday, 15 December 2020, 9:00 PM"),
            ("Participant 502", TOMO.name, "Submitted - 2 hours late", "16 December 2020, 2:02 AM"),
            (
                "Participant 503",
                RUNA.name,
                "Submitted - Extension granted until: Sunday, 20 December 2020, 11:59 PM",
                "Friday, 18 December 2020, 9:00 AM",
            ),
        ]
    )
    assert late(None) == []
    told = arena("import", "download.zip", "--deadline", "2020-12-15", *QUICK).err
    assert "does not say when 3 teams handed in" in told
    another = roster.replace("Participant 5", "Participant 9")
    assert "for this very assignment" in warnings(arena, bots(ILKA, TOMO, RUNA), another)
    foreign = "Identifier,Full name,Status\nParticipant 502,Tomo Brask,Leadva - 2 óra késés\n"
    assert late(roster) == late(None) == late(foreign) == ["Tomo"]
    assert late(roster, "2020-12-15T20:00") == ["Ilka", "Tomo"]
    arena("team", "deadline", "Tomo Brask", "2020-12-16T02:00", "--reason", "Agreed")
    assert late(roster) == ["Tomo"]
    arena("team", "deadline", "Tomo Brask", "2020-12-16T03:00", "--reason", "Agreed")
    assert late(roster) == []
