"""The grid game runs a whole contest, from `plugin new` to the published site, in a browser."""

# ruff: noqa: F811 (the fixture `page` is imported)

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driver import Arena
from tests.web.browsing import browser, click, faults, go_to, is_too_wide, page  # noqa: F401
from tests.web.hosting import Server

CONTEST = """
title = "Island Cup"
game = "island"
table_size = 2
rules.turns = 30
sign_up.open = true
"""
SEED = ("--seed", "s" * 32)
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}


@pytest.mark.slow
def test_the_grid_game_runs_a_whole_contest(arena, page, tmp_path, monkeypatch):
    errors = []
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.set_viewport_size(LAPTOP)
    arena("plugin", "new", "island", "--template", "grid")
    arena.apply(CONTEST)
    server = Server(arena, "--ladder", "--workers", 1, *SEED, rules=())

    token = sign_up(page, server)
    write_a_bot(page)
    watch_the_ladder(page)
    with monkeypatch.context() as elsewhere:
        (home := tmp_path / "home").mkdir()
        elsewhere.chdir(home)
        play_at_home(Arena(home / "results"), server, token)
    page.goto("about:blank")  # A live page would go on asking the server.
    assert "Traceback" not in server.stop()

    race = "--schedule", "race", "--settle", 1, "--margin", 0.2
    final = arena.json(
        "tournament", "sea-otters", "sparky", "random", "--name", "final", *race, *SEED
    )
    assert [row["bot"] for row in final["rows"]] == ["sparky", "sea-otters", "random"]
    assert not any(row["faults"] for row in final["rows"])
    assert arena.json("verify")["ok"]

    arena("site", "public", "--replays", 3)
    read_the_site(page, Path("public").resolve())
    assert not errors
    assert not faults(page)  # Last, as this tool logs errors of its own on a page from a disk.


def sign_up(page, server):
    page.goto(server.url)
    page.get_by_role("link", name="Rules", exact=True).first.click()
    expect(page.get_by_role("main")).to_contain_text("After 30 turns")
    page.goto(server.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Team name").fill("Sea Otters")
    click(page, "Sign up")
    expect(page.locator("#team-name")).to_contain_text("Sea Otters")
    return page.locator("#new-token-text").input_value()


def write_a_bot(page):
    code, said = page.get_by_label("Code", exact=True), page.locator("#said")
    expect(code).to_have_value(re.compile("nearest dark town"))
    kit = code.input_value()

    code.fill(kit.replace("return orders", 'return {2: "upward"}'))
    click(page, "Try")
    expect(said).to_contain_text('the order for crew 2 must be "N", "E", "S", "W" or "hold"')

    code.fill(kit.replace("rng.random() < 0.2", "rng.random() < 0.1"))
    click(page, "Try")
    expect(said).to_have_text(re.compile(r"Your draft (won|lost|drew)\."))
    expect(page.frame_locator("#shown iframe").locator("#picture")).to_contain_text("your draft")

    click(page, "Submit")
    expect(said).to_contain_text("Stored as sea-otters, version 1.")


def watch_the_ladder(page):
    go_to(page, "Versions")
    expect(page.locator("#bots")).to_contain_text(re.compile(r"Elo \d+"))
    page.get_by_role("link", name="Leaderboard").first.click()
    expect(page.get_by_role("region", name="Overall Elo")).to_contain_text("Sea Otters")


def play_at_home(home, server, token):
    home("join", server.url, "--token", token, "--yes")
    home("new", "mine")
    (record,) = home.json("match", "mine", "random", *SEED)
    assert record["rules"]["turns"] == 30
    assert [seat["fault"] for seat in record["seats"]] == [None, None]
    assert "sparky" in home("match", "mine", "sparky", status=2).err
    home("plugin", "export", "given")
    assert Path("given/pictures.py").is_file()
    assert not [path for path in Path().rglob("*") if "sparky" in path.parts]


def read_the_site(page, site):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="final").first.click()
    expect(page.locator("main table tbody tr").first).to_contain_text("sparky")

    page.get_by_role("main").get_by_role("link", name="Games", exact=True).click()
    page.get_by_role("link", name=re.compile(r"^Game\s\d+$")).first.click()
    picture = page.get_by_role("img", name="The map")
    for screen in LAPTOP, PHONE:
        page.set_viewport_size(screen)
        page.locator("#slider").fill("0")
        expect(picture).to_have_accessible_name("The map after turn 0 of 30")
        assert min(picture.bounding_box()[side] for side in ("width", "height")) > 300
        start = picture.screenshot()
        click(page, "Next ten moves")
        click(page, "Step forward")
        expect(picture).to_have_accessible_name("The map after turn 11 of 30")
        assert picture.screenshot() != start
        assert not is_too_wide(page)
    click(page, "Play")
    expect(picture).to_have_accessible_name(re.compile("after turn (1[2-9]|[23].) of"))
