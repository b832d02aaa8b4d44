"""Strangers make teams on a real server, and the organiser removes one."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driver import Arena, write_bot
from tests.web.browsing import go_to, sign_in, upload
from tests.web.hosting import MARKUP, Server, give, source

OPEN = "[sign_up]\nopen = true\ncode = 'wapiti'\nper_hour = 6"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("sign-up") / "results")
    arena.apply(OPEN)
    yield Server(arena, rules=())
    arena.stop_all()


def test_a_stranger_gets_a_token_and_can_replace_it(server):
    joined = server.sign_up("Les Loutres d'été", "wapiti")
    assert joined["team"] == "les-loutres-d-ete"
    replaced = server.call("POST", "team/token", joined["token"])
    server.get("team", joined["token"], 401)
    assert server.get("team", replaced["token"])["team"] == joined["team"]


def test_each_refusal_has_its_status_and_its_cause(server):
    server.team("herons")
    refusals = [
        server.sign_up("Storks", None, 403),
        server.sign_up("Storks", "elk", 403),
        server.sign_up("Her0ns", "wapiti", 409),
        server.sign_up("", "wapiti", 400),
    ]
    codes = [each["error"]["code"] for each in refusals]
    assert codes == ["wrong_code", "wrong_code", "taken", "invalid"]


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 400), (b"[]", 400), (b'{"name": "\\ud800"}', 400), (b"\xff", 400), (b" " * 5000, 413)],
)
def test_a_request_that_cannot_be_read_is_told_the_right_shape(server, body, status):
    answer = server.http.post("api/teams", content=body)
    assert answer.status_code == status
    assert '"name"' in answer.json()["error"]["message"]


def test_behind_a_proxy_each_address_has_its_own_limit(server):
    for number in range(6):
        server.sign_up(f"Flood {number}", "wapiti", address="192.0.2.1")
    server.sign_up("Flood 6", "wapiti", 429, address="192.0.2.1")
    server.sign_up("Bystander", "wapiti", address="192.0.2.2")


def test_a_roster_gives_nobodys_entry_to_a_stranger_who_took_their_teams_name(server, tmp_path):
    token, arena = server.sign_up("Red", "wapiti", address="192.0.2.3")["token"], server.arena
    (roster := tmp_path / "roster.csv").write_text("ID,Name,Team\n1,Ann Lee,red\n")
    write_bot(tmp_path / "entries/Ann Lee")
    entries = ("import", tmp_path / "entries", "--roster", roster)
    for words in (entries, ("team", "import", roster, "--out", tmp_path / "tokens.csv")):
        assert "somebody has signed up under that name" in arena(*words, status=2).err
    arena("team", "revoke", "red")
    assert arena.json(*entries)[0]["verdict"] == "new"
    server.get("team", token, 401)


def test_the_code_is_never_published(server, tmp_path):
    assert server.get("contest")["sign_up"] == {"closed": None, "needs_code": True}
    for path in ("", "team.html", "rules.html", "api/contest", "api/openapi.json"):
        assert "wapiti" not in server.http.get(path).text
    server.arena("site", tmp_path)
    assert b"wapiti" not in (tmp_path / "index.html").read_bytes()


@pytest.mark.slow
def test_from_the_front_page_to_a_stored_bot_in_a_browser(server, page):
    page.goto(server.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Team name").fill(MARKUP)
    page.get_by_label("Sign-up code").fill("elk")
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator("#problem")).to_contain_text("code is wrong")
    page.get_by_label("Sign-up code").fill("wapiti")
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator("#team-name")).to_contain_text(MARKUP)
    token = page.locator("#new-token-text").input_value()
    upload(page, "wren.py", source(), "wren")
    expect(page.locator("#uploads")).to_contain_text("Stored as wren")

    go_to(page, "Token")
    page.locator("#replacing summary").click()
    page.locator("#replace-token").click()
    expect(page.locator("#new-token-text")).not_to_have_value(token)
    server.get("team", token, 401)
    token = page.locator("#new-token-text").input_value()
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("#new-token")).to_be_hidden()
    sign_in(page, server.url, token)
    expect(page.locator("#team-name")).to_contain_text(MARKUP)


def published(arena):
    arena("site", "site")
    files = [each for each in Path("site").rglob("*") if each.is_file()]
    return b"\n".join(bytes(each) + each.read_bytes() for each in files).lower()


@pytest.mark.slow
def test_a_removed_team_is_on_no_page_until_that_is_undone(arena):
    arena.apply("table_size = 2")
    arena("team", "add", "Vulgar Name")
    rude = write_bot("vulgarbot", author="Vulgar Author", description="Vulgar words")
    arena("submit", rude, "--team", "Vulgar Name")
    arena("rename", "vulgarbot", "vulgarer")
    arena("tournament", "vulgarer", "random", "thief", "--schedule", "round-robin", "--rounds", 2)
    arena("team", "deadline", "Vulgar Name", "2100-01-01T00:00Z", "--reason", "Ill")
    before = arena.json("leaderboard"), arena.json("bots"), arena.export()
    assert b"vulgar" in published(arena)

    arena("team", "remove", "Vulgar Name", "--dry-run")
    assert len(arena.json("rulings")) == 1
    arena("team", "remove", "Vulgar Name")
    assert b"vulgar" not in published(arena)
    assert {row["bot"] for row in arena.json("leaderboard")["rows"]} == {"random", "thief"}
    assert "removed" in arena("submit", write_bot("b"), "--team", "removed-2", status=2).err
    assert "removed by ruling 2" in arena("team", "add", "removed-2", status=2).err
    assert arena.json("verify")["ok"]

    arena("team", "add", "vulgar-name")
    refusal = arena("undo", 2, "--dry-run", status=2).err
    assert "taken the name 'vulgar-name'" in refusal
    assert "`arena rename --team vulgar-name NEW`" in refusal
    arena("rename", "--team", "vulgar-name", "polite")
    arena("undo", 2, "--reason", "A misunderstanding")
    assert (arena.json("leaderboard"), arena.json("bots"), arena.export()) == before


@pytest.mark.slow
def test_the_same_roster_and_download_again_bring_no_removed_team_back(arena):
    arena.apply()
    Path("roster.csv").write_text("ID,Name,Team\n1,Ann Lee,Vulgar Name\n2,Bo Vulgar,\n")
    for person in ("Ann Lee", "Bo Vulgar"):
        write_bot(f"entries/{person}")
    arena("import", "entries", "--roster", "roster.csv")
    arena("team", "remove", "Vulgar Name")
    arena("team", "remove", "Bo Vulgar")
    assert "issued 0 tokens" in arena("team", "import", "roster.csv").out
    write_bot("entries/Ann Lee", mark="changed", author="Vulgar Author")
    told = arena("import", "entries", "--roster", "roster.csv").out
    assert (told.count("is removed by"), "still plays" in told) == (2, False)
    assert b"vulgar" not in published(arena)
    arena("undo", 1, "--reason", "A misunderstanding")
    verdicts = [row["verdict"] for row in arena.json("import", "entries", "--roster", "roster.csv")]
    assert verdicts == ["changed", "failed"]


def test_a_running_server_forgets_a_removed_team_at_once(server):
    token = server.sign_up("Vulgar Name", "wapiti")["token"]
    give(server.arena, "vulgar-name", "vulgarbot")
    server.arena("match", "vulgarbot", "random")
    paths = ("", "bots.html", "games.html", "api/bots", "api/games", "api/leaderboard")
    assert all("vulgar" in server.http.get(path).text for path in paths)
    server.arena("team", "remove", "vulgar-name")
    server.get("team", token, 401)
    for path in (*paths, "rulings.html", "api/rulings"):
        assert "vulgar" not in server.http.get(path).text.lower(), path


def test_a_teams_files_never_bear_another_teams_name(arena):
    teams = [arena.json("team", "add", f"{'Donau' * 9} {end}")["team"] for end in ("12", "13")]
    for team, bot in zip(teams, ("lutra", "ardea"), strict=True):
        give(arena, team, bot)
    arena("sources", "marking")
    assert [os.listdir(f"marking/{team}") for team in teams] == [["lutra-v1"], ["ardea-v1"]]
