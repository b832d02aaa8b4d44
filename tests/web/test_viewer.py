"""A replay in a browser."""

import re

import pytest
from playwright.sync_api import expect

from arena.sioux import Position, Rules
from tests.driver import Arena, write_bot
from tests.web.browsing import hidden_parts, is_too_wide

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
PLACES_OF_STEP = """() => {
  const step = document.getElementById("next");
  return Array.from({ length: document.getElementById("slider").max }, () => {
    step.click();
    return JSON.stringify(step.getBoundingClientRect());
  });
}"""
# Names that are cut short, and points that lie under a bar.
CUT_OR_COVERED = """() => [...document.querySelectorAll(".seat")].filter((seat) => {
  const box = (query) => seat.querySelector(query).getBoundingClientRect();
  const [name, a, b] = [seat.querySelector(".who a"), box(".points"), box(".track")];
  const covered = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return covered || name.scrollWidth > name.clientWidth;
}).map((seat) => seat.textContent)"""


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


@pytest.mark.slow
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


def test_the_controls_of_a_replay(page, site, contest):
    clean = next(g["id"] for g in contest.export() if not any(s["fault"] for s in g["seats"]))
    address, moment = (site / f"games/{clean}.html").as_uri(), page.locator("#moment")
    page.goto(address + "#winter-2-hunt-2")
    expect(moment).to_have_text("Winter 2, hunt 2")
    page.keyboard.press("Shift+ArrowLeft")
    expect(page).to_have_url(address + "#winter-2-hunt-1")
    page.keyboard.press("End")
    expect(page.locator("#sentence")).to_contain_text("victory points")
    page.keyboard.press("Home")
    assert page.evaluate(MOVING, ["skip", ".card"]) == page.locator(".seat").count()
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


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The address of a game of five long names, one of which forfeits as hunt 3 begins."""
    folder = tmp_path_factory.mktemp("crowded")
    arena, name = Arena(folder / "results"), "Wolfeschlegelsteinhausenbergerdorff_no_{}".format
    field = [write_bot(folder / name(number)) for number in range(4)]
    late = "return 'joker' if turn.position.hunt == 3 else turn.rng.choice(turn.legal)"
    arena("match", *field, write_bot(folder / name(4), late), "--rule", "target=25", "--seed", 1)
    arena("site", folder / "site")
    return (folder / "site/games/1.html").as_uri()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(360, 640), (740, 360), (800, 1200), (1280, 720)])
def test_the_controls_stay_put_and_on_the_screen(page, crowded, size):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(crowded + "#winter-1-hunt-1")
    expect(page.locator("#next")).to_be_in_viewport(ratio=1)
    assert len(set(page.evaluate(PLACES_OF_STEP))) == 1
    assert not is_too_wide(page)
    assert page.evaluate(CUT_OR_COVERED) == []


@pytest.mark.slow
@pytest.mark.parametrize("size", [(390, 720), (1366, 625)])
def test_the_controls_never_cover_the_sentence(page, crowded, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for anchor in "", "#winter-1-hunt-1", "#result":
        page.goto(crowded + anchor)
        assert hidden_parts(page) == []


@pytest.mark.slow
def test_a_click_on_pause_counts_though_a_step_falls_within_it(page, site):
    page.clock.install(time=0)
    page.goto((site / "games/1.html").as_uri())
    page.clock.pause_at(3600)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    page.mouse.down()
    page.clock.run_for(2000)
    page.mouse.up()
    assert int(page.locator("#slider").input_value()) > 1
    assert page.locator("#toggle").get_attribute("aria-label") == "Play"
    assert page.locator("#toggle svg:visible").get_attribute("class") == "play"


@pytest.mark.slow
def test_a_forfeit_and_changed_rules_are_explained(page, crowded):
    page.goto(crowded + "#winter-1-hunt-3")
    expect(page.locator("#sentence")).to_contain_text("forfeits (illegal) in winter 1, hunt 3")
    expect(page.locator("#story [aria-current]")).to_contain_text("forfeits")
    page.keyboard.press("End")
    expect(page.locator("#sentence")).to_contain_text("_4 forfeited, which means last place")
    expect(page.locator(".seat.forfeited .call")).to_have_text("forfeited")
    expect(page.locator("#changed")).to_contain_text("target=25 (usually 20)")


@pytest.mark.slow
def test_keys_scrolling_and_back_do_what_a_reader_expects(page, crowded):
    page.clock.install()
    page.goto(crowded)
    slider, story = page.locator("#slider"), page.locator("#story")
    story.get_by_role("link", name="Winter 1, hunt 2", exact=True).click()
    page.go_back()
    expect(slider).to_have_value("0")

    page.get_by_label("Speed").focus()
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value("1")
    expect(page.get_by_label("Speed")).to_have_value("1")
    page.get_by_role("button", name="Step forward").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()

    story.evaluate("list => list.scrollTop = 2000")
    before = int(slider.input_value())
    page.clock.run_for(20_000)
    assert int(slider.input_value()) > before
    assert story.evaluate("list => list.scrollTop") == 2000

    page.get_by_role("searchbox").press_sequentially("a b")
    expect(page.get_by_role("searchbox")).to_have_value("a b")
