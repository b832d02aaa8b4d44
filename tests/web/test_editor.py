"""The editor in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.driver import Arena, wait_for
from tests.web.browsing import click, faults, sign_in, slow_down
from tests.web.editing import Editor
from tests.web.hosting import MARKUP, Server, give

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("editor"))
    yield Server(arena)
    arena.stop_all()


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        if target.evaluate("each => each === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"The keyboard does not reach {target}")


def press(page, role, name, key="Tab"):
    tab_to(page, page.get_by_role(role, name=name, exact=True).last, key)
    page.keyboard.press("Enter")


def test_from_the_address_to_the_ladder_by_keyboard_over_a_slow_network(page, arena):
    arena.apply("table_size = 2\nsign_up.open = true")
    server, code = Server(arena, "--ladder", "--workers", 1), page.get_by_label("Code", exact=True)
    slow_down(page)
    page.goto(server.url)
    press(page, "link", "Start here")
    press(page, "link", "Sign up")
    tab_to(page, page.get_by_label("Team name"))
    page.keyboard.type("Sea Otters\n")
    expect(code).to_have_value(re.compile("def choose"))
    kit = code.input_value()

    tab_to(page, code)
    page.keyboard.type("def helper():\nreturn 1 / 0\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("helper()\n")
    assert code.input_value() == f"def helper():\n    return 1 / 0\nhelper()\n{kit}"
    page.keyboard.press("Control+Enter")
    expect(page.locator("#shown pre")).to_contain_text("ZeroDivisionError")
    expect(page.locator(".numbers mark")).to_have_text("2")
    page.keyboard.press("Escape")
    press(page, "button", "Go to bot.py, line 2")
    page.keyboard.press("End")
    page.keyboard.press("Backspace")
    page.keyboard.type("1")
    page.keyboard.press("Escape")
    press(page, "button", "Try")
    expect(page.locator("#said")).to_have_text(re.compile(r"Your draft (won|lost|drew)\."))
    replay = page.frame_locator("#shown iframe")
    tab_to(page, replay.get_by_role("button", name="Step forward"))
    page.keyboard.press("Enter")
    expect(replay.locator("#sentence")).to_contain_text("your draft plays")
    assert server.get("games?bot=sea-otters", status=404)

    press(page, "button", "Submit", "Shift+Tab")
    expect(page.locator("#said")).to_contain_text("Stored as sea-otters, version 1.")
    assert "sea-otters v1" in page.locator("#finalist").inner_text()
    press(page, "link", "Versions")
    expect(page.locator("#bots")).to_contain_text(re.compile(r"Elo \d+ \(\d+ to \d+\) in \d+"))
    press(page, "link", "Leaderboard", "Shift+Tab")
    expect(page.get_by_role("region", name="Overall Elo")).to_contain_text("Sea Otters")


def test_a_draft_survives_a_reload_and_a_restart_of_the_server(page, arena):
    server, code = Server(arena, "--start-ms", 60_000), page.get_by_label("Code", exact=True)
    token, port = server.team("otters"), server.http.base_url.port
    sign_in(page, server.url, token)
    expect(code).not_to_be_empty()
    page.dialogs.append("beforeunload")
    page.route("**/drafts?*", lambda route: route.abort())
    code.fill("# typed just before")
    code.press("End")
    page.reload()
    expect(code).to_have_value("# typed just before")
    page.unroute("**/drafts?*")
    expect(page.locator("#saved")).to_contain_text("Saved")

    code.fill("import time; time.sleep(60)")
    click(page, "Try")
    wait_for(lambda: arena.sql("SELECT status FROM trial") == [("running",)])
    server.stop()
    code.fill("# 王伟 typed while it was down")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    server = Server(arena, "--port", port)
    expect(page.locator("#saved")).to_contain_text("Saved")
    expect(page.locator("#said")).to_contain_text("no fault of yours")
    expect(page.get_by_role("alert")).to_be_empty()
    click(page, "Sign out")
    expect(page.get_by_label("Your team's token")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0
    sign_in(page, server.url, token)
    expect(code).to_have_value("# 王伟 typed while it was down")


def test_kits_versions_and_drafts_open_and_none_is_lost(page, server):
    give(server.arena, "herons", "heron", "one", "two")
    token, code = server.team("herons"), page.get_by_label("Code", exact=True)
    sign_in(page, server.url, token)
    click(page, "Edit heron v1")
    expect(code).to_have_value(re.compile("'one'"))
    expect(page.locator("#submit-as")).to_contain_text("a new version of heron")
    code.fill("# ours")
    page.get_by_label("Start from").select_option(label="the Go kit")
    click(page, "Open")
    expect(page.get_by_label("File", exact=True)).to_have_value("bot.go")
    page.get_by_label("Start from").select_option(index=0)
    click(page, "Open")
    expect(code).to_have_value("# ours")

    teammate = Editor(server, token)
    (draft,) = teammate.get("drafts")
    teammate.save({"heron.py": "# theirs"}, "heron", id=draft["id"], revision=1)
    page.dialogs.append("prompt")
    page.answer = "aid.py"
    click(page, "Add a file")
    expect(page.get_by_role("alert")).to_contain_text("Your text is saved as a new one")
    assert [teammate.get(f"drafts/{each['id']}")["texts"] for each in teammate.get("drafts")] == [
        {"heron.py": "# ours", "aid.py": ""},
        {"heron.py": "# theirs"},
    ]
    page.dialogs.append("confirm")
    click(page, "Delete this draft")
    expect(page.locator("#done")).to_contain_text("deleted")
    assert [each["id"] for each in teammate.get("drafts")] == [draft["id"]]


def test_a_team_with_too_many_drafts_makes_room_and_keeps_its_text(page, server):
    teammate = Editor(server, server.team("hoarders"))
    for number in range(20):
        teammate.save(f"# {number}", f"old{number}")
    sign_in(page, server.url, teammate.token)
    expect(page.locator("#code")).to_have_value("# 19")
    page.get_by_label("Start from").select_option(label="the Python kit")
    click(page, "Open")
    expect(page.locator("#code")).to_have_value(re.compile("def choose"))
    page.locator("#code").fill("# one more")
    expect(page.locator("#saved")).to_contain_text("may keep 20 drafts")
    page.get_by_label("Start from").select_option(index=19)
    page.dialogs.append("confirm")
    click(page, "Delete this draft")
    expect(page.locator("#saved")).to_contain_text("Saved")
    newest, *older = teammate.get("drafts")
    assert teammate.get(f"drafts/{newest['id']}")["texts"] == {"bot.py": "# one more"}
    assert "old0" not in [each["name"] for each in older]


def test_tab_indents_lines_and_undo_takes_it_back(page, server):
    sign_in(page, server.url, server.team("voles"))
    code = page.get_by_label("Code", exact=True)
    expect(code).not_to_be_empty()
    code.fill("if a {\n\tb\n}")
    code.click()
    for key, text in [
        ("Control+a", "if a {\n\tb\n}"),
        ("Tab", "\tif a {\n\t\tb\n\t}"),
        ("Shift+Tab", "if a {\n\tb\n}"),
        ("Control+z", "\tif a {\n\t\tb\n\t}"),
    ]:
        page.keyboard.press(key)
        expect(code).to_have_value(text)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_a_fault_passes_axe_and_its_words_stay_text(page, server, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 740})
    sign_in(page, server.url, server.team(f"wrens-{scheme}"))
    expect(page.get_by_label("Code", exact=True)).not_to_be_empty()
    page.get_by_label("Code", exact=True).fill(f"raise ValueError({MARKUP!r})")
    page.get_by_label("Bot's name", exact=True).fill("random")
    click(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("belongs to a bundled bot")
    click(page, "Try")
    expect(page.locator("#shown pre")).to_contain_text(MARKUP)
    expect(page.frame_locator("#shown iframe").locator("#sentence")).to_contain_text("Winter 1")
    assert (faults(page), page.locator("#injected").count()) == ([], 0)
    page.goto(server.url + page.locator("#shown iframe").get_attribute("src"))
    assert faults(page) == []
