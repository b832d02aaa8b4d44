"""The common player in a browser, with the picture that docs/replays.md gives."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driver import Arena
from tests.support import ROOT, blocks
from tests.web.browsing import click, faults, hidden_parts, sign_in
from tests.web.hosting import MARKUP, PAGELESS_NERVE, Server, frames_in, give, readable
from tests.web.test_viewer import PLACES_OF_STEP

pytestmark = pytest.mark.slow

TITLE = '<b id="injected">דוד & O\'Hara'
# Its view has a bot's words. They become text, a colour and an id that the page has too.
TALK = f"""
class Talking(NerveNarrator):
    def picture(self, view, names):
        says = view["says"]
        more = '<style>.sea, p {{ fill: navy }}</style><path class="sea" style="stroke: red"/>'
        more += f'<text id="slider" y="9" font-size="6" fill="{{says}}">{{says}}</text></svg>'
        return super().picture(view, names).replace("</svg>", more)

Nerve.narrator = Talking()
NerveState.view = lambda self, seat, view=NerveState.view: view(self, seat) | {{"says": {MARKUP!r}}}
"""
SHOWN = """() => Array.from({ length: Number(byId("slider").max) + 1 }, () => {
  const shown = new XMLSerializer().serializeToString(byId("picture").shadowRoot.firstChild);
  byId("next").click();
  return shown.replace(/<svg[^>]*>/, "");
})"""


@pytest.fixture(scope="module")
def pictured(tmp_path_factory):
    """A game of five seats, one of them a team's, and its site."""
    folder = tmp_path_factory.mktemp("pictured")
    arena, game = Arena(folder / "results"), folder / "game.py"
    game.write_text(
        f"{PAGELESS_NERVE}\n{dict(blocks('docs/replays.md'))['python']}\n{TALK}", "utf-8"
    )
    arena("--game", game, "match", "random", "random", "--seed", 1, "--rule", "deals=1")
    team = arena.json("team", "add", TITLE)
    give(arena, team["team"], team["team"])
    arena("match", team["team"], *["random"] * 4, "--seed", 1, "--rule", "deals=5")
    arena("site", folder / "site")
    arena.token, arena.page = team["token"], folder / "site/games/2.html"
    yield arena
    arena.stop_all()


def test_the_controls_keys_and_links(page, pictured):
    address, moment = pictured.page.as_uri(), page.locator("#moment")
    page.goto(address + "#move-5")
    expect(moment).to_have_text("Move 5")
    expect(page.get_by_role("img", name="Deal 1")).to_be_visible()
    expect(page.locator(".sea")).to_have_css("fill", "rgb(0, 0, 128)")
    expect(page.locator(".sea")).to_have_css("stroke", "rgb(255, 0, 0)")
    expect(page.locator("#sentence")).not_to_have_css("fill", "rgb(0, 0, 128)")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("img", name="Deal 2")).to_be_visible()
    page.keyboard.press("Shift+ArrowRight")
    expect(page).to_have_url(address + "#move-10")
    page.get_by_label("Speed").select_option("16")
    click(page, "Play")
    expect(page).to_have_url(address + "#result")
    expect(page.locator("#sentence")).to_contain_text("points")
    page.get_by_role("link", name="The start").click()
    expect(page.get_by_role("slider")).to_have_value("0")


@pytest.mark.parametrize(("size", "scheme"), [((390, 720), "dark"), ((1366, 625), "light")])
def test_it_fits_the_screen_and_shows_text_as_text(page, pictured, size, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(pictured.page.as_uri())
    for text in TITLE, MARKUP:
        expect(page.locator("#picture text", has_text=text)).to_be_visible()
    expect(page.locator("#names a").first).to_contain_text(TITLE)
    assert page.locator("#injected").count() == 0
    assert hidden_parts(page) == []
    assert faults(page) == []
    before = page.locator("#next").bounding_box()
    page.keyboard.press("ArrowRight")
    assert page.locator("#next").bounding_box() == pytest.approx(before, abs=1)
    picture, desk = (page.locator(part).bounding_box() for part in ("#picture", ".desk"))
    assert 0 <= picture["y"] <= desk["y"] - picture["height"]
    assert len(set(page.evaluate(PLACES_OF_STEP))) == 1
    assert hidden_parts(page) == []


def test_the_browser_unpacks_every_picture_as_it_was_drawn(page, arena):
    game = ROOT / "benchmarks/skirmish.py"
    arena("--game", game, "match", "random", "random", "--rule", "turns=30", "--seed", 1)
    arena("site", "site")
    path = Path("site/games/1.html").resolve()
    page.goto(path.as_uri())
    expect(page.locator("#picture svg")).to_be_visible()
    drawn = [frame.shown for frame in frames_in(path.read_text("utf-8"))]
    assert page.evaluate(SHOWN) == [re.sub("<svg[^>]*>", "", each) for each in drawn]


def test_without_scripts_there_is_the_result(browser, pictured):
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(pictured.page.as_uri())
        assert re.search("needs JavaScript.* with .* points", page.locator("main").inner_text())
        expect(page.get_by_role("region", name="Result")).to_contain_text(TITLE)


def test_pseudonyms_hold_in_pictures(pictured, tmp_path):
    pictured("site", tmp_path, "--pseudonyms")
    assert "O&apos;Hara" in readable(pictured.page)
    hidden = readable(tmp_path / "games/2.html")
    assert "<title>Deal 1" in hidden
    assert not re.search(r"\bHara\b", hidden, re.IGNORECASE)


def test_a_server_shows_pictures_on_a_page_and_for_a_try(page, pictured):
    server = Server(pictured, rules=("--rule", "deals=2"))
    page.goto(server.url + "games/2.html#move-7")
    expect(page.get_by_role("img", name="Deal 2")).to_be_visible()
    sign_in(page, server.url, pictured.token)
    page.locator("#jobs").get_by_role("link", name="Editor").click()
    expect(page.locator("#code")).not_to_be_empty()
    page.locator("#try .primary").click()
    replay = page.frame_locator("iframe")
    expect(replay.locator("#picture text", has_text="your draft")).to_be_visible()
    replay.get_by_role("button", name="Step forward").click()
    expect(replay.locator("#moment")).to_have_text("Move 1")
