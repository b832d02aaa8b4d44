"""A replay in a browser."""

import re

from playwright.sync_api import expect

from arena.sioux import Position, Rules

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
