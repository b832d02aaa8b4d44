"""A team's page in a browser."""

import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.driver import QUICK, Arena, write_bot
from tests.web.browsing import fill_upload, is_too_wide, sign_in, upload
from tests.web.hosting import MARKUP, Server, give, source

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("team-page"))
    yield Server(arena)
    arena.stop_all()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_upload_says_which_bot_it_is_for_and_what_it_changed(page, server, tmp_path):
    token, uploads = server.team("otters"), page.locator("#uploads")
    sign_in(page, server.url, token)
    fill_upload(page, "otter.py", source("first"), "otter")
    page.get_by_role("button", name="Upload", exact=True).dblclick()
    expect(page.locator("#done")).to_contain_text("Your finalist is otter v1, your newest bot.")
    assert len(server.get("uploads", token)["rows"]) == 1
    expect(page.locator("#name")).to_have_value("")
    expect(page.get_by_label("It is")).to_have_value("")

    upload(page, "otter (1).py", source("second"), "OTTER")
    expect(page.get_by_role("alert")).to_contain_text("You have a bot called otter")
    upload(page, "otter (1).py", source("second"), "otter", new=False)
    expect(uploads).to_contain_text("Stored as otter, version 2.")
    upload(page, "otter.py", source("first"), "otter", new=False)
    expect(uploads).to_contain_text("version 1, which took over from version 2.")
    expect(uploads.locator("small").first).to_have_text(re.compile(r"\d+ \w+ \d+, \d\d:\d\d UTC"))

    with page.expect_download() as download:
        click(page, "Download otter v1")
    assert zipfile.ZipFile(download.value.path()).read("otter.py") == source("first")

    (edited := tmp_path / "otter.py").write_bytes(source("third"))
    os.utime(edited, (0, 1e9))
    page.get_by_label("It is").select_option("otter")
    page.locator("#file").set_input_files(edited)
    page.evaluate("document.getElementById('file').files[0].size")
    edited.write_bytes(source("edited since"))
    click(page, "Upload")
    expect(page.get_by_role("alert")).to_contain_text("has changed or moved since you chose it")

    fill_upload(page, "stoat.py", source(), "stoat")
    click(page, "Sign out")
    expect(page.get_by_label("Your team's token")).to_be_visible()
    assert "otter" not in page.content().partition('id="challenge"')[0]
    assert page.locator("#name").input_value() == ""


def test_a_team_chooses_notes_nominates_and_retires(page, server):
    long, finalist = "W" * 40, page.locator("#finalist")
    give(server.arena, "herons", "heron", "one", "two")
    give(server.arena, "herons", long)
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, server.url, server.team("herons"))
    page.get_by_label("Note on heron v1", exact=True).fill(MARKUP)
    click(page, "Save note on heron v1")
    expect(page.locator("#done")).to_contain_text("is saved")
    click(page, "Play this version: heron v1")
    expect(page.locator("#done")).to_contain_text("heron v1 is now the current version")
    expect(page.get_by_label("Note on heron v1", exact=True)).to_have_value(MARKUP)
    assert not is_too_wide(page)

    page.route("**/api/team/nominee?*", lambda route: route.abort(), times=1)
    page.locator("#nominee").select_option("heron")
    click(page, "Nominate")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator("#nominee")).to_have_value("")
    page.locator("#nominee").select_option("heron")
    click(page, "Nominate")
    expect(page.locator("#done")).to_contain_text("finalist is heron v1, which you nominated")

    server.arena("disqualify", "heron")
    page.reload()
    expect(finalist).to_contain_text(f"heron, but it is disqualified. Your finalist is {long} v1")
    click(page, f"Retire {long}")
    expect(finalist).to_contain_text("no bot for a final")
    click(page, f"Bring back {long}")
    expect(finalist).to_contain_text(f"Your finalist is {long} v1")


def test_all_games_and_logs_can_be_reached(page, server, tmp_path):
    give(server.arena, "voles", "vole", "vole's words")
    crasher = write_bot(tmp_path / "shrew", "raise SystemExit")
    server.arena("submit", crasher, "--team", "voles", "--force")
    server.arena("match", "vole", "shrew", *QUICK)
    server.arena("match", "vole", "random", "--games", 12, *QUICK)
    games = page.locator("#games > li")
    sign_in(page, server.url, server.team("voles"))
    expect(games).to_have_count(10)
    click(page, "Older games")
    expect(games).to_have_count(13)

    page.route("**/logs?*", lambda route: route.abort(), times=1)
    games.first.get_by_text("Log").click()
    click(page, "Try again")
    expect(games.first).to_contain_text("vole's words")

    page.get_by_label("Only forfeits").check()
    expect(games).to_have_count(1)
    games.get_by_role("link").click()
    page.go_back()
    expect(page.get_by_label("Only forfeits")).to_be_checked()
    expect(games).to_have_count(1)
    games.get_by_role("link").click()
    page.get_by_role("link", name="Your team's log").click()
    expect(page.locator("#asked-log")).to_contain_text("vole's words")
    page.locator("[name=bot]").select_option("shrew")
    expect(games).to_have_count(1)


def test_a_challenge_is_played_and_linked(page, arena):
    give(arena, "otters", "otter", "old", "new")
    give(arena, "王伟", "wangwei")
    server = Server(arena, "--ladder", "--workers", 1, "--no-uploads")
    sign_in(page, server.url, server.team("otters"))
    page.get_by_label("Rival 1").select_option("timid")
    page.get_by_label("Rival 2").select_option("wangwei")
    page.get_by_label("Rival 3").select_option("otter@1")
    click(page, "Challenge")
    expect(page.locator("#challenges").get_by_role("link")).to_have_count(2)
    expect(page.locator("#challenges")).to_contain_text("otter v2, timid v1, 王伟 v1, otter v1")
    expect(page.locator("#challenges-left")).to_have_text("58")


def test_the_page_goes_by_the_teams_own_deadline(page, arena):
    give(arena, "otters", "otter")
    server = Server(arena, "--deadline", "2001-02-03T04:05Z")
    sign_in(page, server.url, server.team("otters"))
    expect(page.locator("#finalist")).to_contain_text("otter v1")
    expect(page.locator("#closed")).to_contain_text("Entries closed at 2001")
    expect(page.get_by_role("button", name=re.compile("Upload|Retire"))).to_have_count(0)
    arena("team", "deadline", "otters", "2999-01-02T03:04Z", "--reason", "illness")
    page.reload()
    expect(page.locator("#own-deadline")).to_contain_text("2 Jan 2999, 03:04 UTC")
    expect(page.locator("#closed")).to_be_hidden()
    expect(page.get_by_role("button", name=re.compile("Upload|Retire"))).to_have_count(2)
