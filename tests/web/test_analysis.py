"""A bot's analysis, on its team's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import go_to, is_too_wide, sign_in
from tests.web.hosting import Server, bearer, give

pytestmark = pytest.mark.slow


def test_only_its_team_sees_why_a_bot_loses(page, arena):
    server = Server(arena)
    owls, strangers = server.team("owls"), server.team("strangers")
    give(arena, "owls", "owl", "first", "second")
    arena("match", "owl@1", "gambler", "thief", "--games", 30, "--seed", 1)
    route = "team/bots/owl/versions/1/analysis"
    assert server.get(route, owls) == arena.json("analyse", "owl@1")
    for address in (f"api/{route}", f"api/{route}.html"):
        assert server.http.get(address).status_code == 401
        assert server.http.get(address, headers=bearer(strangers)).status_code == 404

    sign_in(page, server.url, owls)
    go_to(page, "Why it loses")
    report = page.locator("#analysis")
    expect(report).to_have_text("It has played no game yet.")
    page.locator("#analysed").select_option(label="owl v1")
    expect(report).to_contain_text("of its last 30 games")
    heading, figure = report.locator("th[scope=col]").first, report.locator("td + td").first
    expect(heading).to_have_css("text-align", "right")
    assert heading.bounding_box()["x"] == figure.bounding_box()["x"]
    page.set_viewport_size({"width": 360, "height": 740})
    assert not is_too_wide(page)
    report.get_by_role("listitem").get_by_role("link").first.click()
    expect(page).to_have_url(re.compile(r"/games/\d+\.html#winter-\d-hunt-\d+$"))
