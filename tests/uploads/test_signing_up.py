"""The limits on sign-up, with a clock that the test moves."""

from contextlib import closing

import pytest

from arena.contest.settings import ContestSettings, SignUp
from arena.store.database import Database
from arena.uploads.lookalikes import look_alike
from arena.uploads.policy import Policy, Refusal
from arena.uploads.signing_up import WRONG_CODES, WRONG_CODES_IN_ALL, SignUps


class Desk:
    def __init__(self, database):
        self.now, self.sign_up, self.deadline = 0.0, {"open": True}, None
        self._sign_ups = SignUps(database, lambda: self.now)

    def join(self, name, address="192.0.2.1", code=""):
        """The new team, or the code of the refusal."""
        contest = ContestSettings(sign_up=SignUp(**self.sign_up), deadline=self.deadline)
        self.answer = self._sign_ups.join(Policy(contest), address, name, code)
        return self.answer.code if isinstance(self.answer, Refusal) else self.answer[0]


@pytest.fixture
def desk(arena):
    arena.apply()
    with closing(Database(arena.results)) as database:
        yield Desk(database)


def test_it_is_closed_by_default_and_after_the_deadline(desk):
    desk.deadline = "2001-01-01T00:00Z"
    assert desk.join("Otters") == "closed"
    desk.deadline, desk.sign_up = None, {}
    assert desk.join("Otters") == "closed"


def test_a_full_contest_has_room_again_when_a_team_is_removed(arena, desk):
    desk.sign_up["max_teams"] = 2
    assert [desk.join(name) for name in ("ant", "bee", "cod")] == ["ant", "bee", "closed"]
    arena("team", "remove", "bee")
    assert desk.join("cod") == "cod"


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [
        ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"),
    ],
)
def test_one_network_has_so_many_sign_ups_an_hour(desk, first, same, other):
    desk.sign_up["per_hour"] = 1
    assert desk.join("ant", first) == "ant"
    desk.now = 600
    assert (desk.join("bee", same), desk.answer.retry_seconds) == ("too_often", 3000)
    assert desk.join("bee", other) == "bee"
    desk.now = 3600
    assert desk.join("cod", same) == "cod"


def test_after_too_many_wrong_codes_the_right_one_is_not_given_away(desk):
    desk.sign_up["code"] = "bison"
    assert {desk.join("ant", code=str(n)) for n in range(WRONG_CODES)} == {"wrong_code"}
    assert desk.join("ant", code="bison") == "too_often"
    assert desk.join("ant", "192.0.2.2", " Bison ") == "ant"


def test_wrong_codes_from_many_networks_have_a_limit_too(desk):
    desk.sign_up["code"] = "bison"
    addresses = (f"2001:db8:{number:x}::1" for number in range(WRONG_CODES_IN_ALL))
    assert {desk.join("ant", address, "elk") for address in addresses} == {"wrong_code"}
    assert desk.join("ant", code="bison") == "too_often"
    desk.now = 3600
    assert desk.join("ant", code="bison") == "ant"


@pytest.mark.parametrize("name", ["", " ", "\u200b", "\u3164", "...", "x" * 61, "a\x1b[2Jb"])
def test_a_name_must_show(desk, name):
    assert desk.join(name) == "invalid"


@pytest.mark.parametrize(
    "name",
    [
        *("sea otters", "Sea  Otters", "Sea-Otters", "SeaOtters", "Sea 0tters", "Sea Ötters"),
        *("Sea \u041etters", "\uff33ea Otters", "Sea Ot\u200bters", "\U0001d412ea Otters"),
    ],
)
def test_a_name_that_looks_like_anothers_is_refused(desk, name):
    desk.join("Sea Otters")
    assert desk.join(name) in ("taken", "invalid")


def test_the_placeholders_of_removed_teams_are_kept_for_them(desk):
    assert desk.join("Removed 1") == "taken"
    assert desk.join("Removed Rug") == "removed-rug"


@pytest.mark.parametrize(("one", "other"), [("Illini", "lllini"), ("modern", "modem")])
def test_letters_that_pass_for_others(one, other):
    assert look_alike(one, other)


def test_names_that_differ_to_the_eye_all_get_in(desk):
    names = ["Team 1", "Team 2", "Team 11", "王伟", "王薇", "Выдры", "ثعالب", "🦦", "🦫"]
    teams = [desk.join(name) for name in names]
    assert len(set(teams) - {"taken", "invalid"}) == len(names), teams
