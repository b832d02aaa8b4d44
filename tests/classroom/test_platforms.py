"""What is particular to each platform's download."""

from datetime import UTC, datetime

import pytest

from arena.classroom.written_times import time_in
from arena.errors import InputError
from tests.classroom.platforms import (
    Student,
    gradebook,
    gradescope_metadata,
    gradescope_roster,
    matched,
    owners_of,
    plain_roster,
)

pytestmark = pytest.mark.usefixtures("arena")

ILKA = Student("Ilka", "Varnay", "880011", "ivarnay", "4101")
TOMO = Student("Tomo", "Brask", "880012", "tbrask", "4102")
SOLO = plain_roster([ILKA, TOMO])
OTTERS = "ID,Name,Login,Team\n880011,Ilka Varnay,ivarnay,Otters\n880012,Tomo Brask,tbrask,Otters\n"
GITHUB = '"identifier","github_username","github_id","name"\n'
STAMP = "attempt_2026-12-01-10-00-00"


def named(*paths):
    return dict.fromkeys(paths, "#")


def local(*moment):
    return datetime(*moment).astimezone()


@pytest.mark.parametrize(
    "path",
    [
        "Otters_7_assignsubmission_file/bot.py",
        "Otters_7_assignsubmission_file_bot.py",
        "Otters-Tomo Brask_502_assignsubmission_file_/bot.py",
        "otters_4102_90001_bot.py",
        "bots-submissions/bots-otters/bot.py",
        f"Bots_Otters_{STAMP}_bot.py",
        "77-5500 - Otters - Dec 1, 2026 926 PM - bot.py",
    ],
)
def test_a_groups_entry_is_its_teams(path):
    (found,) = matched(named(path), OTTERS).values()
    assert (found.match.by, found.match.person.team, [*found.files]) == (
        "team",
        "Otters",
        ["bot.py"],
    )


def test_moodles_default_group_has_no_number():
    roster = "Identifier,Full name,Group\nParticipant 503,Runa Oske,Default group\n"
    files = named("Default group_assignsubmission_file/bot.py")
    assert owners_of(files, roster) == {"Default group": "Participant 503"}


@pytest.mark.parametrize(
    ("own", "forged"),
    [
        ("brasktomo_4102_9_", f"x_ivarnay_{STAMP}_bot.py"),
        ("brasktomo_4102_9_", "Ilka Varnay_501_assignsubmission_file_bot.py"),
        (f"Bots_tbrask_{STAMP}_", f"ivarnay_{STAMP}_bot.py"),
        ("Tomo Brask_502_assignsubmission_file_", "varnayilka_4101_9_bot.py"),
        ("2-5500 - Tomo Brask - Dec 1, 2026 926 PM - ", "Ilka Varnay - Dec 1, 2026 926 PM - x.py"),
    ],
)
def test_no_name_of_a_file_makes_it_anothers(own, forged):
    found = owners_of(named(own + forged, f"{own}notes.txt"), SOLO)
    assert [*found.values()] == [TOMO.id]


@pytest.mark.parametrize(
    ("code", "handed_in", "expected"),
    [
        ("open('table-2.txt')", ["table-2.txt"], ["table-2.txt"]),
        ("open(f'table-{n}.txt')", ["table-2.txt"], ["table-2.txt"]),
        ("open('table-2.txt')", ["table-2-1.txt"], ["table-2.txt"]),
        ("open('table.txt')", ["table-2.txt"], ["table.txt"]),
        ("import helper", ["helper-0f8fad5b-d9cb-469f-a165-70867728950e.py"], ["helper.py"]),
        ("", ["net-1.npy", "net-2.npy"], ["net-1.npy", "net-2.npy"]),
        ("", ["2026_data.txt"], ["2026_data.txt"]),
    ],
)
def test_canvas_numbers_a_file_that_comes_again(code, handed_in, expected):
    files = {f"varnayilka_4101_9{n}_{name}": "#" for n, name in enumerate(handed_in)}
    files["varnayilka_4101_8_bot-7.py"] = code
    (found,) = matched(files, gradebook([ILKA])).values()
    assert (found.owner, {*found.files}) == (ILKA.id, {"bot.py", *expected})


def test_a_canvas_name_may_end_in_a_number():
    files = named("team_1_4102_90001_bot.py", "studenttest_4999_90002_bot.py")
    (found,) = matched(files, gradebook([ILKA, TOMO])).values()
    assert (found.owner, [*found.files], found.entry.group) == (TOMO.id, ["bot.py"], "team_1")
    assert owners_of(named("varnayilka_4101_4102_90001_bot.py")) == {"varnayilka_4101_4102": None}


@pytest.mark.parametrize(
    ("clones", "expected"),
    [
        (["bot-cup-rbrask", "bot-cup-runa"], ["Brask, Runa", "Oske, Runa"]),
        (["bot-cup-rbrask", "bot-cup-runa-1", "bot-cup-x-runa"], ["Brask, Runa", None, None]),
        (["bot-cup-cs-ann", "bot-cup-cs-bo"], ["Ek, Ann", "Ek, Bo"]),
        (["bot-cup-rbrask", "bot-cup-runa", "starter"], ["Brask, Runa", "Oske, Runa", None]),
        (["bot-cup-cs-ann", "bot-cup-cs-runa"], [None, None]),
        (["bot-cup-x-runa"], [None]),
    ],
)
def test_a_clone_is_matched_by_its_whole_login(clones, expected):
    roster = GITHUB + '"Brask, Runa","rbrask","1","Runa"\n"Oske, Runa","runa","2",""\n'
    roster += '"Ek, Ann","cs-ann","3",""\n"Ek, Bo","cs-bo","4",""\n"Wu, Al","","",""\n'
    found = matched(named(*(f"{each}/bot.py" for each in clones)), roster)
    assert [found[each].owner for each in clones] == expected


def test_a_zip_of_clones_has_no_times():
    found = matched(named("cup-ivarnay/bot.py", "cup-tbrask/bot.py"), SOLO).values()
    assert [(each.owner, each.entry.time) for each in found] == [(ILKA.id, None), (TOMO.id, None)]


def test_blackboard_without_readable_receipts():
    files = named(
        f"HW_1_2_ivarnay_{STAMP}.txt",
        f"HW_1_2_ivarnay_{STAMP}_bot.py",
        f"HW_1_2_tbrask_{STAMP}_beats_ivarnay.py",
        f"HW_1_2_x_ivarnay_{STAMP}_bot.py",
    )
    found = matched(files, SOLO)
    assert {label: each.owner for label, each in found.items()} == {
        "ivarnay": ILKA.id,
        "tbrask": TOMO.id,
        "x_ivarnay": None,
    }
    assert [*found["ivarnay"].files] == ["bot.py"]
    assert found["ivarnay"].entry.time == local(2026, 12, 1, 10)
    assert owners_of(named(f"HW_x_ivarnay_{STAMP}_bot.py")) == {"HW_x_ivarnay": None}


@pytest.mark.parametrize("name", ["Ilka Varnay ", "ivarnay Ilka Varnay ", "Varnay Ilka 880011"])
def test_brightspace_may_add_a_login_or_an_id(name):
    (found,) = matched(named(f"31001-5500 - {name}- Dec 1, 2026 1226 AM/bot.py"), SOLO).values()
    assert (found.owner, found.entry.time) == (ILKA.id, local(2026, 12, 1, 0, 26))


def test_an_ilias_teams_files_are_one_entry_and_a_late_one_has_its_own_name():
    files = named(
        "Bots/Submissions/Team 7/Varnay_Ilka_ivarnay_301/bot.py",
        "Bots/Submissions/Team 7/Brask_Tomo_tbrask_302/Late Submission - helper.py",
    )
    found = matched(files, OTTERS).values()
    assert {each.owner for each in found} == {ILKA.id, TOMO.id}
    assert all(sorted(e.files) == ["bot.py", "helper.py"] and e.entry.marked_late for e in found)


def test_gradescope_names_every_submitter_and_the_time_of_the_submission_that_counts():
    files = named("assignment_5_export/submission_1/bot.py") | gradescope_metadata(
        {1: [ILKA, TOMO]}
    )
    found = matched(files, gradescope_roster([ILKA, TOMO])).values()
    assert [each.owner for each in found] == [ILKA.id, TOMO.id]
    assert {each.entry.time for each in found} == {datetime(2026, 12, 2, 2, 52, 7, 938335, UTC)}
    forged = gradescope_metadata({1: [ILKA._replace(login="tbrask")]})
    assert owners_of(files | forged) == {TOMO.address: None}
    with pytest.raises(InputError, match=r"submission_metadata\.yml is not readable"):
        matched(files | dict.fromkeys(forged, "a: [b"))


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 1 December 2026, 9:26 PM",
        "Tuesday, December 1, 2026, 9:26\u202fPM",
        "Dienstag, 1. Dezember 2026, 21:26",
        "mardi 1 décembre 2026, 21:26",
        "martes, 1 de diciembre de 2026, 21:26",
        "Dec 1, 2026 926 PM",
        "2026-12-01 21:26:00",
    ],
)
def test_a_time_as_platforms_write_it(text):
    assert time_in(text) == local(2026, 12, 1, 21, 26)


@pytest.mark.parametrize(
    "text", ["-", "01/12/26 21:26", "1. marraskuuta 2026, 21:26", "31 Feb 2026 9:26"]
)
def test_a_time_that_would_have_to_be_guessed_is_none(text):
    assert time_in(text) is None
