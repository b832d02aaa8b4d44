"""The pages in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import needs
from tests.web.browsing import go_to, sign_in, upload
from tests.web.hosting import MARKUP, Server, source


@pytest.mark.slow
def test_a_bot_goes_from_upload_to_leaderboard_to_replay(page, arena):
    server = Server(arena, "--ladder", "--workers", 1)
    sign_in(page, server.url, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    sign_in(page, server.url, server.team("otters"))
    upload(page, "otter.py", source(MARKUP), "otter")
    expect(page.locator("#uploads")).to_contain_text("Stored as otter, version 1.")

    page.get_by_role("link", name="Leaderboard").click()
    # The page brings itself up to date.
    page.get_by_role("region", name="Overall Elo").get_by_role("link", name="otter").click()
    page.get_by_role("link", name=re.compile(r"Game\s\d")).first.click()
    expect(page.locator("#sentence")).to_contain_text("Winter 1 begins")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator("#sentence")).to_contain_text("otter plays the raven")
    expect(page.locator(".seat", has_text="otter").locator(".card")).to_have_text("raven")

    page.get_by_role("link", name="Your team", exact=True).click()
    go_to(page, "Games")
    page.get_by_text("Log", exact=True).first.click()
    expect(page.locator("#games pre")).to_contain_text(MARKUP)
    assert page.locator("#injected").count() == 0


@pytest.mark.slow
def test_markup_in_a_file_name_and_a_compilers_message_stays_text(page, arena):
    needs("cc")
    server = Server(arena, "--upload-mb", 1)
    sign_in(page, server.url, server.team("herons"))
    upload(page, "huge.py", b"#" * (1 << 21), "heron")
    expect(page.get_by_role("alert")).to_contain_text("may have 1 MB")
    upload(page, "<b id=injected>.c", f"#error {MARKUP}\n".encode(), "heron")
    expect(page.locator("#uploads pre")).to_contain_text(MARKUP)
    expect(page.locator("#uploads")).to_contain_text("<b id=injected>.c")
    assert page.locator("#injected").count() == 0


@pytest.mark.slow
def test_every_kind_of_page_fits_a_phone_in_light_and_dark(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    names = ["bots/o~tter", "bots/crasher", "tournaments/cup", "tournaments/cup/round-1", "games/1"]
    for path in [*site.glob("*.html"), *(site / f"{name}.html" for name in names)]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_a_bot_or_a_game_is_found_on_a_site_opened_from_disk(page, site):
    def find(text, box="Find a bot or game"):
        page.get_by_role("searchbox", name=box).fill(text)
        page.keyboard.press("Enter")

    page.goto((site / "tournaments/cup/round-1.html").as_uri())
    find("INJECTED")  # Its author.
    expect(page).to_have_url((site / "bots/o~tter.html").as_uri())
    find("7")
    expect(page).to_have_url((site / "games/7.html").as_uri())
    find("4900")
    expect(page.locator(".found")).to_contain_text("no replay of game 4900")
    find("tter q")
    expect(page.locator(".found")).to_contain_text("No bot")
    page.goto((site / "games/forfeits/newest.html").as_uri())
    find("crash", "Bot's name")
    expect(page.get_by_role("heading", level=1)).to_have_text("Forfeits of crasher")
