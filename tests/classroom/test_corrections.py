"""A corrected owner reaches every team and every assignment that the mistake had reached."""

import pytest

from tests.classroom.downloads import GOOD
from tests.classroom.platforms import LAYOUTS, Student, gradebook, owners_of, plain_roster
from tests.classroom.test_term import (
    ILKA,
    RUNA,
    TOMO,
    bots,
    enrol,
    in_teams,
    marks,
    play,
    playing,
    take,
    told,
    warnings,
)
from tests.web.hosting import Server

pytestmark = pytest.mark.slow

NICKNAME = Student("Ru", "O", "first", "ru", "505")
LATER = NICKNAME._replace(id="second", number="605")
WRONG, RIGHT = ("--owner", "Ru O_505=880011"), ("--owner", "Ru O_505=880013")


def of_group(label, tag):
    return {f"{label}_assignsubmission_file/bot.py": GOOD.format(tag)}


def marked(arena, name):
    return [*map(bool, marks(arena, name))]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("", "", ""), ("Reds", "", "")),
        (("", "", ""), ("Reds", "", "Reds")),
        (("Reds", "", ""), ("", "", "")),
    ],
)
def test_a_team_that_has_parted_since_loses_its_mark(arena, before, after):
    files = bots(TOMO, NICKNAME)
    take(arena, files, in_teams(*before), *WRONG)
    play(arena, "first")
    take(arena, files, in_teams(*after))
    assert marked(arena, "first") == [True, True, False]
    assert "@1 played for the wrong people" in warnings(arena, files, None, *RIGHT)
    assert marked(arena, "first") == [False, True, False]


def test_so_does_one_that_the_wrong_owner_has_left(arena):
    others = "4,Al Wu,Reds\n"
    files = bots(TOMO, NICKNAME)
    take(arena, files, in_teams("Reds", "", "") + others, *WRONG)
    play(arena, "first")
    take(arena, files, in_teams("", "", "") + others)
    take(arena, files, None, *RIGHT)
    assert marked(arena, "first") == [False, True, False, False]


def test_and_one_that_the_true_author_had_left_before(arena):
    enrol(arena, in_teams("Reds", "", "Reds"))
    files = bots(TOMO, NICKNAME)
    take(arena, files, in_teams("Reds", "", ""), *WRONG)
    play(arena, "first")
    take(arena, files, None, *RIGHT)
    assert marked(arena, "first") == [False, True, False]


@pytest.mark.parametrize(("name", "flags"), [("Reds", ()), ("Rot", ("--owner", "Rot_7=Reds"))])
def test_a_group_that_has_parted_keeps_the_mark_of_its_own_entry(arena, name, flags):
    files = bots(TOMO) | of_group(f"{name}_7", "first")
    take(arena, files, in_teams("Reds", "", "Reds"), *flags)
    play(arena, "first")
    assert "wrong people" not in warnings(arena, files, in_teams("", "", ""))
    assert marked(arena, "first") == [True, True, True]


def test_an_entry_that_failed_stays_with_its_parted_group_but_leaves_a_wrong_owner(arena):
    files = bots(TOMO) | {
        f"{name}_assignsubmission_file/bot.py": "def (" for name in ("Reds_7", "Ru O_505")
    }
    take(arena, files, in_teams("", "", "Reds"), *WRONG)
    take(arena, files, in_teams("", "", ""), "--owner", "Ru O_505=")
    entries = {entry for (entry,) in arena.sql("SELECT entry FROM hand_in")}
    assert entries == {"", "Reds_7", "Tomo Brask_502"}


@pytest.mark.parametrize("platform", ["moodle", "github"])
def test_a_later_entry_that_followed_the_mistake_is_taken_back_too(arena, platform):
    first, second = (bots(TOMO, each, layout=LAYOUTS[platform]) for each in (NICKNAME, LATER))
    second = {path.replace("bot-cup", "rematch"): text for path, text in second.items()}
    label = "Ru O_505" if platform == "moodle" else "bot-cup-ru"
    take(arena, first, plain_roster([ILKA, TOMO, RUNA]), "--owner", f"{label}=880011")
    take(arena, second)
    play(arena, "second")
    take(arena, first, None, "--owner", f"{label}=880013")
    assert marked(arena, "second") == [False, True, False]
    assert playing(arena) == {"tomo-brask", "runa-oske"}


def test_but_not_one_that_the_roster_gives_to_the_same_person(arena):
    first = bots(TOMO, NICKNAME)
    take(arena, first, in_teams("", "", ""), *WRONG)
    take(arena, bots(TOMO, LATER), in_teams("", "", "").replace(ILKA.name, NICKNAME.name))
    play(arena, "second")
    take(arena, first, None, *RIGHT)
    assert marked(arena, "second") == [True, True, False]


def test_a_correction_in_a_later_assignment_points_to_the_earlier_one(arena):
    take(arena, bots(NICKNAME), in_teams("", "", ""), *WRONG)
    warned = warnings(arena, bots(LATER), None, "--owner", "Ru O_605=880013")
    assert "download to Ilka Varnay" in warned and "--owner 'Ru O_505=880013'" in warned
    assert "theirs too, add --owner 'Ru O_505=880013'" in warnings(arena, bots(NICKNAME))
    third = bots(NICKNAME._replace(number="705"))
    assert owners_of(third) == {"Ru O_705": None}
    assert "another download" not in warnings(arena, bots(NICKNAME), None, *RIGHT)
    assert owners_of(third) == {"Ru O_705": RUNA.id}


@pytest.mark.parametrize("label", ["Rot_7", "Rot_8"])
def test_a_groups_name_does_not_follow_a_member_into_another_team(arena, label):
    take(arena, of_group("Rot_7", "first"), in_teams("Reds", "Reds", ""), "--owner", "Rot_7=880011")
    assert take(arena, of_group(label, "again"))[0]["verdict"] == "changed"
    *_, stray = take(arena, of_group(label, "second"), in_teams("", "Reds", "Reds"))
    assert (stray["verdict"], "Teams have changed" in stray["detail"]) == ("unknown", True)


def test_one_label_can_be_of_two_teams_in_two_assignments(arena):
    downloads = {tag: bots(TOMO) | of_group("Rot_7", tag) for tag in ("first", "second")}
    roster = in_teams("Reds", "", "Blues") + "4,Al Wu,Reds\n5,Bo Ek,Blues\n"
    for (tag, files), team in zip(downloads.items(), ("Reds", "Blues"), strict=True):
        take(arena, files, roster, "--owner", f"Rot_7={team}")
        play(arena, tag)
    for files in downloads.values():
        assert "wrong people" not in warnings(arena, files)
    assert marked(arena, "first") == [True, True, False, True, False]
    assert marked(arena, "second")[2::2] == [True, True]


def test_to_overrule_an_account_once_leaves_its_other_entries_alone(arena):
    first, second = (
        bots(TOMO, ILKA._replace(id=tag), layout=LAYOUTS["canvas"]) for tag in ("first", "second")
    )
    take(arena, first, gradebook([ILKA, TOMO, RUNA]))
    play(arena, "first")
    take(arena, second, None, "--owner", "varnayilka_501=880013")
    assert take(arena, first)[-1]["verdict"] == "unknown"
    enrol(arena, plain_roster([ILKA, TOMO, RUNA]))
    assert marked(arena, "first") == [True, True, False]


@pytest.mark.parametrize(
    ("files", "before"),
    [(bots(ILKA), ("", "", "")), (of_group("Reds_7", ""), ("", "Reds", "Reds"))],
)
def test_a_download_that_is_imported_again_under_other_teams_says_so(arena, files, before):
    take(arena, files, in_teams(*before))
    enrol(arena, in_teams("Reds", "", "Reds"))
    assert "give the roster of the time" in warnings(arena, files)
    assert "roster of the time" not in warnings(arena, files)


def test_a_team_cannot_put_anothers_entry_back_into_play(arena):
    files, other = bots(NICKNAME) | of_group("Rot_7", ""), ("--owner", "Rot_7=880012")
    take(arena, bots(ILKA), in_teams("", "", ""))
    take(arena, files, None, *WRONG, *other)
    take(arena, files, None, *RIGHT, "--owner", "Rot_7=")
    server = Server(arena)
    try:
        for bot, change in ("ilka-varnay", "version=2"), ("tomo-brask", "retired=false"):
            token = arena.json("team", "add", bot)["token"]
            refusal = server.refusal("PATCH", f"team/bots/{bot}?{change}", token, 404)
            assert "was not your team's" in refusal
    finally:
        server.stop()
    assert playing(arena) == {"ilka-varnay", "runa-oske"}


def test_an_entry_that_plays_again_says_which_version_stopped(arena):
    files = bots(ILKA) | of_group("Rot_7", "")
    take(arena, files, in_teams("Reds", "Reds", ""), "--owner", "Rot_7=")
    take(arena, files, None, "--owner", "Rot_7=880012")
    ilka, *_ = take(arena, files, None, "--owner", "Rot_7=880013")
    assert (ilka["version"], "Reds@2 no longer plays" in ilka["detail"]) == (1, True)


def test_an_earlier_download_says_that_it_brings_its_versions_back(arena):
    take(arena, bots(ILKA), in_teams(""))
    assert "earlier version" not in warnings(arena, bots(ILKA._replace(id="second")))
    assert "back at an earlier version: ilka-varnay." in warnings(arena, bots(ILKA))


def test_a_disqualification_is_named_when_its_person_joins_a_team(arena):
    take(arena, bots(ILKA, TOMO, RUNA), in_teams("", "", ""))
    play(arena, "first")
    arena("disqualify", "ilka-varnay")
    ilka, *_ = take(arena, bots(ILKA), in_teams("Reds", "Reds", ""))
    assert "disqualification of their former ilka-varnay" in ilka["detail"]
    enrol(arena, in_teams("Reds", "Reds", ""))
    assert "their team is disqualified: Ilka" in told(arena, "first", "--current-teams")
