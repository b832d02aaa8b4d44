"""A team's page in a browser."""

import os
import re
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.games.sioux import Sioux
from arena.store import challenges
from arena.store.database import Database
from arena.store.schema import Challenge
from arena.submissions.submission import bundled_names
from tests.driver import QUICK, Arena, wait_for, write_bot
from tests.web.browsing import (
    click,
    fill_upload,
    go_to,
    is_too_wide,
    sign_in,
    slow_down,
    upload,
    visit_and_return,
)
from tests.web.hosting import MARKUP, Server, give, source

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("team-page"))
    yield Server(arena)
    arena.stop_all()


def test_an_upload_says_which_bot_it_is_for_and_what_it_changed(page, server, tmp_path):
    token, uploads = server.team("otters"), page.locator("#uploads")
    sign_in(page, server.url, token)
    fill_upload(page, "otter.py", source("first"), "otter")
    page.get_by_role("button", name="Upload", exact=True).dblclick()
    expect(page.locator("#done")).to_contain_text("Your finalist is otter v1, your newest bot.")
    assert len(server.get("uploads", token)["rows"]) == 1
    expect(page.locator("#name")).to_have_value("")
    expect(page.locator("#upload-for")).to_have_value("")

    upload(page, "otter (1).py", source("second"), "OTTER")
    expect(page.get_by_role("alert")).to_contain_text("already uploaded a bot 'OTTER'")
    upload(page, "otter (1).py", source("second"), "otter", new=False)
    expect(uploads).to_contain_text("Stored as otter, version 2.")
    upload(page, "otter.py", source("first"), "otter", new=False)
    expect(uploads).to_contain_text("version 1, which took over from version 2.")
    expect(uploads.locator("small").first).to_have_text(re.compile(r"\d+ \w+ \d+, \d\d:\d\d UTC"))

    go_to(page, "Versions")
    with page.expect_download() as download:
        click(page, "Download otter v1")
    assert zipfile.ZipFile(download.value.path()).read("otter.py") == source("first")

    (edited := tmp_path / "otter.py").write_bytes(source("third"))
    os.utime(edited, (0, 1e9))
    go_to(page, "Uploads")
    page.locator("#upload-for").select_option("otter")
    page.locator("#file").set_input_files(edited)
    page.evaluate("document.getElementById('file').files[0].size")
    edited.write_bytes(source("edited since"))
    click(page, "Upload")
    expect(page.get_by_role("alert")).to_contain_text("has changed or moved since you chose it")

    fill_upload(page, "stoat.py", source(), "stoat")
    click(page, "Sign out")
    expect(page.get_by_label("Your team's token")).to_be_visible()
    assert "otter" not in page.locator("body").inner_html()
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
    go_to(page, "Games")
    expect(games).to_have_count(10)
    click(page, "Older games")
    expect(games).to_have_count(13)

    page.route("**/logs?*", lambda route: route.abort(), times=1)
    games.first.get_by_text("Log").click()
    click(page, "Try again")
    expect(games.first).to_contain_text("vole's words")

    page.get_by_label("Only forfeits").check()
    expect(games).to_have_count(1)
    visit_and_return(games.get_by_role("link"))
    expect(page.get_by_label("Only forfeits")).to_be_checked()
    expect(games).to_have_count(1)
    games.get_by_role("link").click()
    page.get_by_role("link", name="Your team's log").click()
    expect(page.locator("#asked-log")).to_contain_text("vole's words")
    page.locator("[name=bot]").select_option("shrew")
    expect(games).to_have_count(1)


def test_a_challenge_shows_each_result_and_the_total_also_without_a_ladder(page, arena):
    give(arena, "otters", "otter", "old", "new")
    give(arena, "王伟", "wangwei")
    server = Server(arena, "--ladder", "--workers", 1, "--no-uploads")
    token, newest = server.team("otters"), page.locator(".challenge").first
    sign_in(page, server.url, token)
    go_to(page, "Challenges")

    def challenge(games, *rivals):
        for seat, rival in enumerate([*rivals, "", ""][:3], 1):
            page.locator("#challenge").get_by_label(f"Rival {seat}").select_option(rival)
        page.locator("#challenge-games").fill(str(games))
        click(page, "Challenge")
        expect(newest.get_by_role("link")).to_have_count(games)

    challenge(2, "timid", "wangwei", "otter@1")
    expect(newest).to_contain_text("otter v2 against timid v1, 王伟 v1, otter v1")
    challenge(6, "otter@1")
    expect(newest).to_contain_text("0 won, 6 drawn, 0 lost. 5 games repeated an earlier one")
    expect(newest.get_by_text("It drew")).to_have_count(6)
    expect(page.locator("#challenges-left")).to_have_text("57")
    challenge(20, "gambler")
    games = [game for game in arena.export() if not game["rated"]][-20:]
    places = [{seat["bot"]: seat["place"] for seat in game["seats"]} for game in games]
    leads = [each["gambler"] - each["otter"] for each in places]
    total = f"{leads.count(1)} won, {leads.count(0)} drawn, {leads.count(-1)} lost."
    expect(newest.locator(".total")).to_contain_text(total)

    page.locator("#challenge").get_by_label("Rival 2").select_option("wangwei")
    arena("team", "remove", "王伟")
    expect(page.get_by_role("alert")).to_contain_text("A bot that you had chosen")
    expect(page.locator(".challenge h3").last).to_contain_text("timid v1, removed-1 v1, otter v1")
    page.get_by_role("alert").click()

    link = page.locator("#challenges a").last
    link.scroll_into_view_if_needed()
    visit_and_return(link)
    expect(link).to_be_in_viewport()
    server.stop()
    with closing(Database(arena.results)) as database, database.writing() as session:
        first = session.get_one(Challenge, 1)
        challenges.add(session, first.team_id, first.seats, 1)
    sign_in(page, Server(arena).url, token)
    go_to(page, "Challenges")
    expect(page.locator(".total").nth(1)).to_contain_text(total)
    expect(newest).to_contain_text("ladder has stopped. The game waits until it runs again.")
    expect(page.get_by_role("button", name="Challenge", exact=True)).to_have_count(0)


def test_the_page_follows_new_rivals_and_changed_terms_without_a_reload(page, arena):
    terms = "pseudonyms = true\ntable_size = {}\nupload_mb = {}"
    arena.apply(terms.format(2, 1))
    give(arena, "otters", "otter")
    server, rivals = Server(arena), page.locator("#try .rival")
    others = rivals.first.locator("[label='Other bots'] option")
    sign_in(page, server.url, server.team("otters"))
    go_to(page, "Editor")
    rivals.first.select_option("timid")
    bundled = others.all_inner_texts()
    assert sorted(bundled) == list(bundled_names(Sioux()))

    give(arena, "herons", "heron")
    arena.apply(terms.format(3, 2))
    arena("tournament", "random", "timid", "thief", "--name", MARKUP, "--games", 3, *QUICK)
    expect(page.locator("[name=tournament] option").last).to_have_text(MARKUP)
    expect(others).to_have_count(len(bundled) + 1)
    assert "heron" not in page.content()
    assert [each.input_value() for each in rivals.all()] == ["timid", "gambler", "", ""]
    expect(page.locator("#limits")).to_contain_text("An upload may have 2 MB.")
    arena("rename", "otter", "kelp")
    expect(page.locator("#draft-name")).to_have_value("kelp")
    expect(page.locator("#submit-as")).to_contain_text("a new version of kelp")
    upload(page, "otter.py", source() + b"#" * 1_500_000, "kelp", new=False)
    expect(page.locator("#uploads")).to_contain_text("otter.py")


def test_a_slow_upload_shows_its_progress_and_warns_whoever_leaves(page, server):
    sign_in(page, server.url, token := server.team("snails"))
    expect(page.locator("#code")).not_to_be_empty()
    slow_down(page, 200_000)
    upload(page, "snail.py", source() + b"#" * 600_000, "snail")
    bar = page.get_by_role("progressbar", name="Sending snail.py")
    wait_for(lambda: 0 < bar.evaluate("each => each.value") < 1)
    leaving = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(leaving)
    expect(page.locator("#uploads")).to_contain_text("accepted")
    assert "no bot" not in page.locator("#bots").text_content()
    assert (bar.count(), page.evaluate(leaving)) == (0, False)

    server.call("PATCH", "team/bots/snail?retired=true", token)
    expect(page.locator("#upload-for")).to_contain_text("snail, which brings it back")
    upload(page, "snail.c", b"", "snail2")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    upload(page, "notes.txt", b"not a bot", "snail2")
    with page.expect_download() as download:
        click(page, "Download the failed upload notes.txt")
    assert download.value.path().read_bytes() == b"not a bot"


def test_a_revoked_token_signs_out_with_a_reason_and_loses_no_text(page, server):
    sign_in(page, server.url, server.team("leaky"))
    expect(page.locator("#code")).not_to_be_empty()
    page.route("**/drafts?*", lambda route: route.abort())
    page.locator("#code").fill("# not saved")
    server.arena("team", "revoke", "leaky")
    expect(page.get_by_role("alert")).to_contain_text("token was revoked or replaced")
    page.unroute("**/drafts?*")
    sign_in(page, server.url, server.team("leaky"))
    expect(page.locator("#code")).to_have_value("# not saved")


def test_the_page_says_whether_a_new_version_is_better_without_a_reload(page, arena):
    arena.apply("table_size = 2")
    server = Server(arena, "--ladder", "--workers", 1)
    token, versions = server.team("owls"), page.locator("#bots li")
    server.upload(token, "owl.py", source())
    sign_in(page, server.url, token)
    page.get_by_label("Note on owl v1", exact=True).fill("half typed")
    wait_for(lambda: server.get("team/versions", token)["rows"][0]["games"] > 100)
    better = Path(write_bot("owl", "return turn.legal[-1]"), "bot.py")
    server.upload(token, "owl.py", better.read_bytes())
    expect(versions.first).to_contain_text(re.compile(r"Elo \d+ .* better than version 1"))
    expect(page.get_by_label("Note on owl v1", exact=True)).to_have_value("half typed")
    expect(page.get_by_label("Note on owl v1", exact=True)).to_be_focused()
    expect(page.locator("#challenger")).to_have_value("owl@2")


def test_the_page_goes_by_the_teams_own_deadline(page, arena):
    give(arena, "otters", "otter")
    server = Server(arena, "--deadline", "2001-02-03T04:05Z")
    sign_in(page, server.url, server.team("otters"))
    expect(page.locator("#finalist")).to_contain_text("otter v1")
    expect(page.locator("#closed")).to_contain_text("Entries closed at 2001")
    changes = {"Editor": "Submit", "Uploads": "Upload", "Versions": "Retire otter"}

    def expect_buttons(count):
        for job, name in changes.items():
            go_to(page, job)
            expect(page.get_by_role("button", name=name, exact=True)).to_have_count(count)

    expect_buttons(0)
    arena("team", "deadline", "otters", "2999-01-02T03:04Z", "--reason", "illness")
    expect(page.locator("#deadline")).to_contain_text("2 Jan 2999, 03:04 UTC")
    expect(page.locator("#closed")).to_be_hidden()
    expect_buttons(1)
