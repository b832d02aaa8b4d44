"""Every kind of page passes axe, and fits a phone, whatever its names."""

import pytest
from playwright.sync_api import expect

from tests.driver import QUICK, Arena, write_bot
from tests.web.browsing import click, faults, go_to, sign_in
from tests.web.hosting import Server

pytestmark = pytest.mark.slow

BOT, CUP, TEAM = "W" * 40, "M" * 40, "O" * 40
AUTHOR = "Wolfeschlegelsteinhausenbergerdorff-Łukasiewicz 王伟 محمد"
PROSE = f"### {AUTHOR}\n[{CUP * 2}](rules.html)\n\n|{CUP}|{CUP}|\n|-|-|\n|1|2|\n\n    {CUP * 3}"
SIGN_UP = "sign_up = {open = true, code = 'bison'}"
PAGES = [
    *("index", "start", "leaderboard", "news", "seasons/1"),
    *(
        "tournaments",
        "bots",
        "games",
        "rules",
        "protocol",
        "rulings",
        "rulings/1",
        "api",
        "nothing",
    ),
    *(f"tournaments/{CUP}{part}" for part in ("", "/stage-1", "/elo", "/round-1")),
    *(f"bots/{BOT}{part}" for part in ("", "/rivals")),
    *(f"games/bot-{BOT}/tournament-{CUP}/forfeits/newest", "games/1"),
]
JOBS = {
    "Editor": "#opened",
    "Uploads": "#uploads li",
    "Versions": ".strength",
    "Challenges": "#challenges a",
    "Games": "#games a",
    "Why it loses": "#analysis table",
    "Token": "#replacing",
}
LOOKS = {"light": {"width": 1280, "height": 800}, "dark": {"width": 360, "height": 700}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long-names")
    arena = Arena(folder / "results")
    flaky = write_bot(folder / BOT, "raise SystemExit", author=AUTHOR, description=AUTHOR)
    arena("submit", flaky, "--team", TEAM, "--force")
    field = (BOT, "random", "highest", "thief")
    arena("tournament", *field, "--name", CUP, "--rounds", 2, *QUICK)
    arena("disqualify", "thief")
    news = f"[[news]]\ndate = 2030-05-01\ntitle = '{CUP}'\ntext = '''{PROSE}'''\n" * 4
    arena.apply(f"title = '{CUP}'\nseason = '{CUP}'\nabout = '''{PROSE}'''\n{SIGN_UP}\n{news}")
    yield Server(arena, "--ladder", "--workers", 1, "--pace", 1)
    arena.stop_all()


@pytest.mark.parametrize("scheme", LOOKS)
def test_every_kind_of_page(page, server, scheme):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size(LOOKS[scheme])
    found = {}
    for name in PAGES:
        assert page.goto(f"{server.url}{name}.html").ok == (name != "nothing")
        found[name] = faults(page)
    page.keyboard.press("End")
    page.get_by_role("searchbox").fill("w")
    expect(page.locator(".found a").first).to_be_visible()
    found["a result and a search"] = faults(page)
    page.goto(server.url + "team.html")
    found["signed out"] = faults(page)
    server.arena("team", "revoke", TEAM)
    sign_in(page, server.url, server.team(TEAM))
    go_to(page, "Challenges")
    page.locator("#challenge").get_by_label("Rival 1").select_option("timid")
    click(page, "Challenge")
    for job, shown in JOBS.items():
        go_to(page, job)
        expect(page.locator(shown).first).to_be_visible()
        if job == "Games":
            page.locator("#games summary").first.click()
        found[job] = faults(page)
    assert {name: each for name, each in found.items() if each} == {}


def test_the_viewer_of_a_game_that_has_none(page, arena, tmp_path):
    arena("plugin", "new", "bluff")
    arena("--game", "bluff/game.py", "match", *["random"] * 3)
    arena("site", "site")
    page.set_viewport_size(LOOKS["dark"])
    page.goto((tmp_path / "site/games/1.html").as_uri())
    expect(page.locator("#board")).to_be_visible()
    assert faults(page) == []
