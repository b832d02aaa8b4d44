"""The pages in headless Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from arena.sioux import Position, Rules
from tests.support import needs
from tests.web.hosting import MARKUP, Server, source

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 60_000
# Presses a button, and counts the things of one kind that it sets in motion.
MOVING = """([button, kind]) => {
  document.getElementById(button).click();
  return document.getAnimations().filter((each) => each.effect.target.matches(kind)).length;
}"""
# Steps through the whole game, and reads the board at the end of each hunt.
READ_HUNTS = """() => {
  const all = (root, query, read) => [...root.querySelectorAll(query)].map(read);
  const slider = document.getElementById("slider"), hunts = {};
  for (let at = 0; at <= slider.max; at++) {
    hunts[document.getElementById("moment").textContent] = all(document, ".seat", (seat) => ({
      total: Number(seat.querySelector(".total b").textContent),
      prey: all(seat, ".prey", (card) => Number(card.textContent)),
      hand: all(seat, ".hand > [class='']", (card) => card.title),
      points: parseInt(seat.querySelector(".points").textContent),
    }));
    document.getElementById("next").click();
  }
  return hunts;
}"""


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM", "chromium")
    needs(program)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which(program),
            args=FLAGS,
            chromium_sandbox=os.geteuid() != 0,  # It refuses to start as root otherwise.
        )


@pytest.fixture
def page(browser):
    """Fails on a script's error, a breach of the policy, a dialog, or a request to elsewhere."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line.text))
    ours = ("file://", "http://127.0.0.1:", "data:")
    page.on("request", lambda asked: asked.url.startswith(ours) or trouble.append(asked.url))
    yield page
    page.close()
    assert not trouble


def sign_in(page, server, token):
    page.goto(server.url + "team.html")
    page.get_by_label("Your team's token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def upload(page, filename, content):
    page.locator("#file").set_input_files({"name": filename, "mimeType": "", "buffer": content})
    page.get_by_role("button", name="Upload", exact=True).click()


def test_a_bot_goes_from_upload_to_leaderboard_to_replay(page, arena):
    server = Server(arena, "--ladder", "--workers", 1)
    sign_in(page, server, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    sign_in(page, server, server.team("otters"))
    upload(page, "otter.py", source(MARKUP))
    expect(page.locator("#uploads")).to_contain_text("Stored as otter, version 1.")

    page.get_by_role("link", name="Leaderboard").click()
    # The page brings itself up to date.
    page.get_by_role("region", name="Overall Elo").get_by_role("link", name="otter").click()
    page.get_by_role("link", name=re.compile(r"Game\s\d")).first.click()
    expect(page.locator("#sentence")).to_contain_text("Winter 1 begins")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator("#sentence")).to_contain_text("otter plays the raven")
    expect(page.locator(".seat", has_text="otter").locator(".card")).to_have_text("raven")

    page.get_by_role("link", name="Your team").click()
    page.get_by_text("Log", exact=True).first.click()
    expect(page.locator("#games pre")).to_contain_text(MARKUP)
    assert page.locator("#injected").count() == 0


def test_markup_in_a_file_name_and_a_compilers_message_stays_text(page, arena):
    needs("cc")
    server = Server(arena, "--upload-mb", 1)
    sign_in(page, server, server.team("herons"))
    upload(page, "huge.py", b"#" * (1 << 21))
    expect(page.get_by_role("alert")).to_contain_text("may have 1 MB")
    page.get_by_label("The bot's name").fill("heron")
    upload(page, "<b id=injected>.c", f"#error {MARKUP}\n".encode())
    expect(page.locator("#uploads pre")).to_contain_text(MARKUP)
    expect(page.locator("#uploads")).to_contain_text("<b id=injected>.c")
    assert page.locator("#injected").count() == 0


def engine_hunts(record):
    """What the board must show at the end of each hunt that does not end a winter."""
    position = Position(len(record["seats"]), Rules.from_json(record["rules"]))
    for move in record["moves"]:
        title, winter = f"Winter {position.winter}, hunt {position.hunt}", position.winter
        position.step(move["actions"])
        if position.phase == "hunt" and position.winter == winter:
            seats = (position.totals, position.prey, position.hands, position.points)
            yield (
                title,
                [
                    {"total": total, "prey": list(prey), "hand": list(hand), "points": points}
                    for total, prey, hand, points in zip(*seats, strict=True)
                ],
            )


def test_the_board_shows_what_the_engine_has(page, site, contest):
    page.emulate_media(reduced_motion="reduce")
    story = ""
    for record in contest.export()[::6]:
        page.goto((site / f"games/{record['id']}.html").as_uri())
        shown, expected = page.evaluate(READ_HUNTS), dict(engine_hunts(record))
        assert len(expected) > 5
        assert {title: shown[title] for title in expected} == expected
        points = [seat["points"] for seat in record["seats"]]
        assert [seat["points"] for seat in shown["The result"]] == points
        story += page.locator("#story").inner_text()
    for rarity in ("shaman worth", "In the duel", "They swap", "as a gift", "robs", "forfeits"):
        assert rarity in story


def test_the_controls_of_a_replay(page, site):
    address, moment = (site / "games/1.html").as_uri(), page.locator("#moment")
    page.goto(address + "#winter-2-hunt-2")
    expect(moment).to_have_text("Winter 2, hunt 2")
    page.keyboard.press("Shift+ArrowLeft")
    expect(page).to_have_url(address + "#winter-2-hunt-1")
    page.keyboard.press("End")
    expect(page.locator("#sentence")).to_contain_text("victory points")
    page.keyboard.press("Home")
    assert page.evaluate(MOVING, ["next-hunt", ".card"]) == page.locator(".seat").count()
    assert page.evaluate(MOVING, ["next", ".prey"]) == page.locator(".prey").count() > 0
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#slider")).to_have_value(re.compile(r"^([6-9]|\d\d+)$"))
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.locator("#slider").fill("0")
    expect(moment).to_have_text("Winter 1")
    page.get_by_role("link", name="Winter 3, hunt 1", exact=True).click()
    expect(moment).to_have_text("Winter 3, hunt 1")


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
