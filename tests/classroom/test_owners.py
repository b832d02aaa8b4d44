"""An entry goes to its owner or to nobody."""

import random

import pytest

from arena.errors import InputError
from tests.classroom.platforms import (
    LAYOUTS,
    Student,
    gradebook,
    matched,
    owners_of,
    plain_roster,
    worksheet,
)

pytestmark = pytest.mark.usefixtures("arena")

FIRST = ("Ann", "Anna", "Ann-Marie", "Marie", "Lee", "José", "Jose", "伟", "Ann Lee")
LAST = ("Lee", "Alee", "Ann", "Müller", "Muller", "王", "汪", "de Lee", "Marie-Lee")
NUMBERS = [str(number) for number in range(500, 516)]
LOGINS = ("ann", "lee", "annlee", "cup-ann", "ann-1", "x_ann", "lee_ann", "cup_lee", *NUMBERS[:8])
ILKA = Student("Ilka", "Varnay", "880011", "ivarnay", "501")
TOMO = Student("Tomo", "Brask", "880012", "tbrask", "502")
TWIN = Student("Ilka", "Varnay", "880013", "ivarnay2", "503")
MOODLE = LAYOUTS["moodle"]


def signed(student):
    return f"# {student.id}"


def confusable(dice):
    """One person's ID is another's login, and a third's number on the platform."""
    columns = [dice.sample(pool, 12) for pool in (NUMBERS, LOGINS, NUMBERS)]
    return [
        Student(dice.choice(FIRST), dice.choice(LAST), *own) for own in zip(*columns, strict=True)
    ]


def is_namesake(one, other):
    letters = [sorted(each.name.lower().replace(" ", "").replace("-", "")) for each in (one, other)]
    return letters[0] == letters[1]


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)])
@pytest.mark.parametrize("platform", LAYOUTS)
def test_no_entry_ever_reaches_a_wrong_owner(platform, seeds):
    layout, right, due = LAYOUTS[platform], 0, 0
    for seed in seeds:
        dice = random.Random(seed)
        everyone = confusable(dice)
        listed, is_export = everyone[:8], bool(seed % 2)
        # With names alone, nothing could tell a stranger from a namesake who handed in nothing.
        by_name = platform == "brightspace" or (not is_export and platform in ("moodle", "canvas"))
        strangers = [
            each
            for each in everyone[8:]
            if not (by_name and any(is_namesake(each, other) for other in listed))
        ]
        files = layout.download(dice.sample(listed, 5) + strangers, signed)
        roster = (layout.export if is_export else plain_roster)(listed)
        found = matched(files, roster, keep=False).values()
        assert len(found) == 5 + len(strangers), seed
        for each in found:
            (author,) = (text.decode().split()[1] for text in each.files.values())
            assert each.owner in (author, None), (seed, each)
            right += each.owner == author
        due += 5
    assert right > 0.7 * due  # To give everything to nobody would pass, too.


@pytest.mark.parametrize("platform", LAYOUTS)
@pytest.mark.parametrize("is_export", [True, False])
def test_each_platform_with_its_own_roster_or_a_plain_one(platform, is_export):
    layout = LAYOUTS[platform]
    students = [ILKA, TOMO, Student("伟", "王", "7", "w_wang", "7001")]
    students += [
        Student("伟", "汪", "8", "wei-wang", "7002"),
        Student("Jörg", "Ek", "9", "jek", "7"),
    ]
    roster = (layout.export if is_export else plain_roster)(students)
    found = matched(layout.download(students, signed), roster).values()
    assert {each.owner: each.files["bot.py"].decode().strip() for each in found} == {
        each.id: signed(each) for each in students
    }


@pytest.mark.parametrize("platform", LAYOUTS)
def test_without_a_roster_people_are_found_again_and_a_later_roster_names_them(platform):
    layout = LAYOUTS[platform]
    files = layout.download([ILKA, TOMO], signed)
    first = {label: each.match.person.id for label, each in matched(files).items()}
    assert {label: each.match.person.id for label, each in matched(files).items()} == first
    listed = matched(files, layout.export([ILKA, TOMO]))
    assert {label: each.match.person.id for label, each in listed.items()} == first
    assert {each.owner for each in listed.values()} == {ILKA.id, TOMO.id}


@pytest.mark.parametrize(
    ("stranger", "suggested"),
    [
        (ILKA._replace(first="Anna-Ilka", number="55"), True),
        (ILKA._replace(first="Ilká", number="55"), True),
        (ILKA._replace(first="Varnay", last="Ilka", number="55"), True),
        (Student("Zed", "Auditor", "1", "zed", ILKA.id), False),
    ],
)
def test_less_than_a_whole_name_is_unknown_with_a_suggestion(stranger, suggested):
    files, label = MOODLE.download([stranger, TOMO], signed), f"{stranger.name}_{stranger.number}"
    found = matched(files, plain_roster([ILKA, TOMO]))
    assert (found[label].owner, found["Tomo Brask_502"].owner) == (None, TOMO.id)
    assert (f"--owner '{label}=880011'" in found[label].why) == suggested


def test_a_groups_number_is_no_participants():
    files = {"Otters_501_assignsubmission_file/bot.py": ""}
    assert owners_of(files, worksheet([ILKA, TOMO])) == {"Otters_501": None}


def test_namesakes_are_told_apart_only_by_the_platforms_own_number():
    files = MOODLE.download([ILKA, TWIN], signed)
    assert {*owners_of(files, plain_roster([ILKA, TWIN]), keep=False).values()} == {None}
    assert {*owners_of(files, plain_roster([ILKA]), keep=False).values()} == {None}
    assert [*owners_of(files, worksheet([ILKA, TWIN]), keep=False).values()] == [ILKA.id, TWIN.id]
    for layout, export in (MOODLE, worksheet), (LAYOUTS["canvas"], gradebook):
        found = matched(layout.download([TWIN, TOMO], signed), export([ILKA, TOMO]), keep=False)
        (unknown,) = (each for each in found.values() if not each.owner)
        assert "seems to be another account" in unknown.why


def test_what_the_organiser_says_is_remembered_into_the_next_assignment():
    married, roster = ILKA._replace(last="Oske"), plain_roster([ILKA, TOMO])
    files = MOODLE.download([married, TOMO], signed)
    assert owners_of(files, roster, ["Ilka Oske=ivarnay"])["Ilka Oske_501"] == ILKA.id
    assert matched(files)["Ilka Oske_501"].match.in_words == "--owner"
    later = MOODLE.download([married._replace(number="901")], signed)
    assert owners_of(later, roster) == {"Ilka Oske_901": ILKA.id}
    assert owners_of(files, said=["Ilka Oske_501="])["Ilka Oske_501"] is None
    assert owners_of(later) == {"Ilka Oske_901": None}


def test_to_settle_one_namesake_does_not_give_them_the_others_entry():
    found = owners_of(
        MOODLE.download([ILKA, TWIN], signed), plain_roster([ILKA]), ["Ilka Varnay_503=880011"]
    )
    assert found == {"Ilka Varnay_501": None, "Ilka Varnay_503": ILKA.id}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Ilka Varnay_501", "is not ENTRY=ID"),
        ("Ilka Varnay_50=880011", "no entry 'Ilka Varnay_50'. Did you mean"),
        ("Ilka Varnay=880011", "fits Ilka Varnay_501 and Ilka Varnay_503"),
        ("Ilka Varnay_501=880019", "nobody has the ID '880019'"),
        ("Ilka Varnay_501=Ilka Varnay", "Give one's ID"),
    ],
)
def test_an_unclear_owner_is_refused(said, expected):
    with pytest.raises(InputError, match=expected):
        matched(MOODLE.download([ILKA, TWIN], signed), plain_roster([ILKA, TWIN]), [said])


def test_a_source_that_notepad_has_named_is_its_owners_entry():
    roster = plain_roster([ILKA, TOMO])
    loose = {"ivarnay.py.txt": "# 1", "tbrask.py": "# 2", "tbrask.py.txt": "# old", "notes.txt": ""}
    found = matched(loose, roster).values()
    assert {each.owner: each.files["bot.py"] for each in found} == {
        ILKA.id: b"# 1",
        TOMO.id: b"# 2",
    }
    alone = {"ivarnay/bot.py.txt": "import helper", "ivarnay/helper.py.txt": ""}
    assert owners_of(alone, roster) == {"ivarnay": ILKA.id}


def test_a_folder_named_by_hand_may_have_any_whole_handle_and_lack_accents():
    roster = (
        "ID,Name,Email,Login\n1,Øyvind Łukasiewicz,,\n2,B Ek,b@x.org,\n3,C Ng,,cng\n44,D Wu,,\n"
    )
    roster += "5,Anna Berg,,\n6,Anna Roth,,\n7,Jörg Müller,,\n8,Jorg Muller,,\n"
    expected = {"lukasiewicz_oyvind": "1", "B@x.org": "2", "cng": "3", "44": "44", "anna-berg": "5"}
    expected |= dict.fromkeys(("b", "44-x", "old cng", "Roth", "Jorg Muller"))
    assert owners_of({f"{name}/bot.py": "" for name in expected}, roster) == expected


@pytest.mark.parametrize(
    "paths",
    [
        ["group-1/bot.py", "group-2/bot.py"],
        ["hw1_Ann_Lee_880011/bot.py", "hw1_Bob_Kay_880012/bot.py"],
        ["Submissions/hw1_Ann_Lee_880011/bot.py"],
    ],
)
def test_a_part_of_a_folders_name_is_nobodys_id_or_login(paths):
    for roster in "ID,Name\n1,Al Wu\n2,Bo Ek\n", "ID,Name,Login\n3,Lee Chan,lee\n4,Kay Ek,kay\n":
        assert {*owners_of(dict.fromkeys(paths, ""), roster, keep=False).values()} == {None}


@pytest.mark.parametrize("platform", ["blackboard", "ilias"])
def test_with_no_login_on_the_roster_the_name_decides(platform):
    files = LAYOUTS[platform].download([ILKA], signed)
    assert [*owners_of(files, "ID,Name\n1,Ilka Varnay\n2,Bo Ek\n").values()] == ["1"]


@pytest.mark.parametrize("platform", ["blackboard", "gradescope"])
def test_an_id_under_quite_another_name_is_not_enough(platform):
    files = LAYOUTS[platform].download([Student("Zed", "Oh", "1001", "1001", "7")], signed)
    assert [*owners_of(files, "ID,Name\n1001,Ann Lee\n").values()] == [None]


def test_a_remembered_name_gives_way_to_another_account():
    roster = plain_roster([ILKA, TOMO])
    assert owners_of({"group1_41_9_bot.py": ""}, roster, ["group1_41=880011"])["group1_41"]
    assert owners_of({"group1_42_19_bot.py": ""}) == {"group1_42": None}


def test_a_chosen_group_entry_stays_with_its_team():
    files = {"Reds_7_assignsubmission_file/bot.py": ""}
    matched(files, "ID,Name,Team\n1,Ann Lee,Reds\n2,Bo Ek,Reds\n", ["Reds_7=1"])
    assert owners_of(files, "ID,Name,Team\n1,Ann Lee,Blues\n") == {"Reds_7": "2"}


def test_without_a_roster_namesakes_and_turned_names_stay_apart():
    folders = dict.fromkeys(("li-wei/bot.py", "wei-li/bot.py", "bo/bot.py"), "")
    assert owners_of(folders) == owners_of(folders) == {n: n for n in ("bo", "li-wei", "wei-li")}
    assert owners_of(MOODLE.download([ILKA, TOMO], signed))["Ilka Varnay_501"] == "ilka-varnay"
    assert owners_of(MOODLE.download([TWIN, TOMO], signed))["Ilka Varnay_503"] == "ilka-varnay-2"
    assert [*owners_of({f"{'x' * 250}/bot.py": ""}).values()] == ["x" * 40]


def test_a_login_from_a_download_is_not_taken_for_anothers_id():
    files = {"cup-submissions/cup-alee/bot.py": "", "cup-submissions/cup-annl/bot.py": ""}
    adams = matched(files)["cup-alee"].match.person.id
    found = matched(files, "ID,Name,GitHub\nalee,Ann Lee,annl\nalee2,Adam Lee,alee\n")
    assert (found["cup-alee"].match.person.id, found["cup-alee"].owner) == (adams, "alee2")


def test_without_a_roster_a_name_with_an_id_in_it_is_found_again_but_not_published():
    files = MOODLE.download([ILKA._replace(first="880011 Ilka")], signed)
    assert [*owners_of(files).values()] == [*owners_of(files).values()] == ["entry-1"]
