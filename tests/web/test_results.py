"""The pages and the feedback say who won, and call each bot what its team does."""

import html
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driver import QUICK, Arena, write_bot, write_field
from tests.web.browsing import is_too_wide
from tests.web.hosting import Server, readable
from tests.web.test_reach import game_ids
from tests.web.test_site import broken_links

pytestmark = pytest.mark.slow

LONG = "The Extraordinarily Long-Named <Fellowship> of Prairie Hunters"
TEAMS = {
    "dvd-vn-gvryvn": "דוד בן גוריון",
    "wei-wang": "Wei Wang",
    "wei-wang-2": "伟 王",
    "jorg-muller": "Jörg Müller",
    "sean-o-connor": "Seán O'Connor",
    "the-extraordinarily-long-named-fellowshi": LONG,
}
CRASHER, EVENT = "jorg-muller", "tournaments/cup"
STAGES = """
[[stage]]
schedule = "round-robin"
table_size = 2
[[stage]]
schedule = "round-robin"
table_size = 2
top = 3
"""


def words(path):
    """A page's text as it is read, without the marks that isolate a name."""
    page = Path(path).read_text("utf-8").partition("<main")[2]
    text = re.sub(r"<[^>]*>", " ", re.sub(r"</?(a|b|bdi)\b[^>]*>|[\u2068\u2069]", "", page))
    return " ".join(html.unescape(text).split())


def first_verdict(path):
    page = Path(path).read_text("utf-8")
    said = re.search(r'<p class="verdict[^>]*>(.*?)</p>', page, re.DOTALL)[1]
    return html.unescape(re.sub(r"<small.*</small>|<[^>]*>", "", said)).strip()


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Two stages with an appeal, then an unfinished tournament. All is published twice."""
    folder = tmp_path_factory.mktemp("titles")
    arena = Arena(folder / "results")
    arena.apply()
    for name, title in TEAMS.items():
        body = "raise ValueError" if name == CRASHER else "return turn.rng.choice(turn.legal)"
        arena("submit", write_bot(folder / name, body), "--team", title, "--force")
    (folder / "cup.toml").write_text(STAGES)
    arena("tournament", "--all", "--config", folder / "cup.toml", "--name", "cup", "--seed", 1)
    arena("tournament", "wei-wang", "random", "--table-size", 2, "--name", "duel")
    arena.sql("UPDATE run SET finished_at = NULL WHERE name = 'duel'")
    fixed = ("--with", write_bot(folder / "fixed"), "--replace", "--reason", "Upheld")
    arena("rerun", "--tournament", "cup", "--bot", CRASHER, *fixed)
    arena("team", "deadline", LONG, "2030-05-17T18:00Z", "--reason", "Illness")
    for name, flag in ("named", "--no-pseudonyms"), ("masked", "--pseudonyms"):
        arena("site", folder / name, flag)
        arena("feedback", folder / f"{name}-feedback", "--tournament", "cup", flag)
    yield arena
    arena.stop_all()


@pytest.fixture
def folder(cup, monkeypatch):
    monkeypatch.chdir(cup.results.parent)
    return cup.results.parent


def test_one_verdict_comes_first_everywhere(cup, folder):
    verdict = cup.json("standings", "cup")["verdict"]
    assert verdict["kind"] == "close"
    pages = [f"named/{name}.html" for name in ("index", "leaderboard", EVENT, f"{EVENT}/elo")]
    for path in [*pages, *folder.glob("named-feedback/*.html")]:
        assert first_verdict(path) == verdict["text"]
        assert not re.search("Winner|champion|certain|--[a-z]", words(path))
    assert verdict["text"] in words("named/tournaments.html")
    served = Server(cup, "--no-uploads").get("tournaments/cup/standings")
    assert (served["verdict"], served["open_places"], served["places"]) == (verdict, [1], 1)


def test_a_bot_that_went_out_is_apart_and_cannot_finish_first(cup, folder):
    rows = cup.json("standings", "cup")["rows"]
    final, out = words(f"named/{EVENT}.html").split("Out after stage 1")
    assert "Could rank" in final and "Could rank" not in out.partition("A game scores")[0]
    for row in rows:
        feedback = words(f"named-feedback/{row['team']}.html")
        assert (row["bot"] in final) == (row["stage"] == 2)
        assert ("fits the results" in feedback) == (row["stage"] == 2)
        assert ("went on to stage 2" if row["stage"] == 2 else "went out") in feedback
    assert words(f"named/{EVENT}/stage-1.html").count("went on") == 3


def test_display_names_come_first(folder):
    for name in (f"{EVENT}/round-1", "games", "bots/wei-wang/rivals", "rulings"):
        assert "dvd-vn" not in words(f"named/{name}.html")
        assert LONG in words(f"named/{name}.html")
    assert "דוד בן גוריון dvd-vn-gvryvn" in words("named/bots.html")
    replays = "".join(page.read_text("utf-8") for page in folder.glob("named/games/[0-9]*.html"))
    assert json.dumps(f"\u2068{TEAMS['dvd-vn-gvryvn']}\u2069 plays")[1:-1] in replays
    assert not list(broken_links(folder / "named"))


def test_pseudonyms_hide_every_spelling_and_come_once(cup, folder):
    public = "".join(map(readable, folder.glob("masked/**/*.*")))
    for secret in (*TEAMS, "weiwang", "Wei Wang", "דוד", json.dumps("דוד")[1:-1]):
        assert secret not in public
    own = words("masked-feedback/wei-wang.html")
    assert [title for title in TEAMS.values() if title in own] == ["Wei Wang"]
    assert "dvd-vn" not in own
    for team in cup.json("team", "list"):
        assert words("masked/bots.html").count(team["pseudonym"]) == 1


def test_replaced_games_and_their_ruling_link_to_each_other(cup, folder):
    ruling = cup.json("rulings")[0]
    assert len(ruling["games"]) > 3
    for game, spare in zip(ruling["games"], ruling["set_aside"], strict=True):
        assert f"under Ruling 1. The result that is set aside is Game {spare}." in words(
            f"named/games/{game}.html"
        )
        assert f"Set aside by Ruling 1. Game {game} counts" in words(f"named/games/{spare}.html")
        assert {game, spare} <= set(game_ids(folder / "named/rulings/1.html"))
    newest = min(ruling["set_aside"]) - 1
    assert game_ids(folder / "named/games.html")[0] == newest
    assert f"{newest} games, the newest first" in words("named/games.html")
    forfeits = words("named/games/tournament-cup/forfeits/newest.html")
    assert "There are no forfeits in cup." in forfeits


def test_a_bots_page_has_its_ranks_and_its_rulings(cup, folder):
    (row,) = (row for row in cup.json("standings", "cup")["rows"] if row["bot"] == CRASHER)
    page = words(f"named/bots/{CRASHER}.html")
    assert f"{row['rank']}th of 6, with version 2. It went out after stage 1." in page
    assert "5 games of Jörg Müller in cup played again" in page and "Illness" not in page
    page = words("named/bots/the-extraordinarily-long-named-fellowshi.html")
    assert f"The deadline of team {LONG} is 17 May 2030, 18:00 UTC." in page


def test_an_interrupted_tournament_stays_on_the_front_page(folder):
    assert "interrupted duel has played" in words("named/index.html")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("wang wei", "Wei Wang"),
        ("王伟", "伟 王"),
        ("Muller Jorg", "Jörg Müller"),
        ("O’Connor", "Seán O'Connor"),
        ("oconnor", "Seán O'Connor"),
        ("גוריון דוד", "דוד בן גוריון"),
    ],
)
def test_a_name_is_found_however_it_is_typed(page, folder, typed, found):
    page.goto((folder / "named/index.html").as_uri())
    page.get_by_role("searchbox").fill(typed)
    expect(page.locator(".found a bdi").filter(has_text=found)).to_have_count(1)


def test_only_the_pseudonym_is_found(page, cup, folder):
    pseudonym = cup.json("team", "list")[0]["pseudonym"]
    page.goto((folder / "masked/index.html").as_uri())
    page.get_by_role("searchbox").fill(pseudonym.replace("-", " "))
    expect(page.locator(".found a").first).to_have_text(pseudonym)
    page.get_by_role("searchbox").fill("wang")
    expect(page.locator(".found")).to_contain_text("No bot")


def test_a_bot_is_chosen_within_the_tournament(page, folder):
    page.goto((folder / "named/games/tournament-duel/newest.html").as_uri())
    box = page.get_by_role("searchbox", name="Bot's name")
    box.fill("jorg")
    expect(page.locator("main .found")).to_have_text("Jörg Müller is not in this tournament.")
    box.fill("wei wang")
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Games of Wei Wang in duel")


def test_feedback_fits_a_phone_and_breaks_no_number(page, folder):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto((folder / "named-feedback/wei-wang.html").as_uri())
    lines = """cells => cells.map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert set(page.locator(".scroll td:not(.name)").evaluate_all(lines)) == {1}
    assert not is_too_wide(page)


@pytest.mark.parametrize("flags", [(), ("--rule", "target=7")])
def test_a_tournament_stays_with_its_season(arena, flags):
    arena.apply("season = 'Spring'")
    arena("match", "random", "thief")
    arena("tournament", "random", "highest", "--table-size", 2, "--name", "vernal", *flags)
    arena.apply("season = 'Summer'")
    arena("site", "site", "--replays", 0)
    assert "vernal" in words("site/seasons/1.html")
    assert "vernal" not in words("site/index.html") + words("site/leaderboard.html")


def test_a_bot_that_wins_every_game_has_won_everywhere(arena):
    field = [write_bot("ace"), write_bot("quitter", "raise ValueError")]
    once = ("--schedule", "round-robin", "--table-size", 2, "--games", 15)
    arena("tournament", *field, *once, "--name", "cup", *QUICK)
    arena("site", "site", "--replays", 0)
    arena("feedback", "pages")
    for path in "site/index.html", f"site/{EVENT}.html", "pages/ace.html":
        assert first_verdict(path).startswith("ace won, and is surely the stronger")
    page = words("pages/ace.html")
    assert "No other rank fits" in page and "It won 15 of its last 15 games." in page
    assert "Why it lost" not in page
    assert "at move 1," in words("pages/quitter.html")


def test_a_tie_has_no_winner(arena):
    field = [write_bot(name) for name in ("ra", "rb", "rc", "rd")]
    settle = ("--schedule", "round-robin", "--settle", 1, "--margin", 0.3, "--seed", 1)
    arena("tournament", *field, *settle, "--name", "cup", *QUICK)
    arena("site", "site", "--replays", 0)
    for name in ("index", "tournaments", EVENT, "bots/ra"):
        assert "but it is a tie with" in words(f"site/{name}.html")
        assert not re.search("Winner|champion| won ", words(f"site/{name}.html"))


def test_a_race_says_how_it_counts_and_calls_its_limit_no_plan(arena):
    race = ("--schedule", "race", "--settle", 1, "--margin", 0.3, "--table-size", 2)
    arena("tournament", *write_field(3), *race, "--name", "cup", "--seed", 1, *QUICK)
    arena.sql("UPDATE run SET finished_at = NULL")
    arena("site", "site", "--replays", 0)
    arena("feedback", "pages")
    for path in f"site/{EVENT}.html", "pages/b00.html":
        assert "This is a race" in words(path)
    for name in "index", "tournaments", EVENT:
        assert " of at most " in words(f"site/{name}.html")


def test_results_by_seat_are_shown_only_where_seats_differ(arena, cup):
    assert "Seat 0" not in words(cup.results.parent / f"named/{EVENT}.html")
    arena("plugin", "new", "nerve")
    arena.apply('game = "nerve/game.py"\n[rules]')
    field = [write_bot(name) for name in ("one", "two")]
    arena("tournament", *field, "--table-size", 2, "--games", 4, "--name", "cup")
    arena("site", "site", "--replays", 0)
    arena("feedback", "pages")

    def cells(seats):
        return " ".join(f"{each['score']:.3f} {each['games']} games" for each in seats)

    report = arena.json("standings")
    (own,) = (row["seats"] for row in report["rows"] if row["bot"] == "one")
    for path in "site/leaderboard.html", f"site/{EVENT}.html", "pages/one.html":
        assert f"Seat 0 Seat 1 All bots {cells(report['seats'])}" in words(path)
    assert f"one {cells(own)}" in words(f"site/{EVENT}.html")
    assert f"Your bot {cells(own)}" in words("pages/one.html")


def test_a_higher_elo_from_few_games_is_named(arena):
    arena("match", write_bot("one"), write_bot("two"), "--games", 40, "--seed", 1, *QUICK)
    arena("match", "highest", "one", "--games", 8, "--seed", 1, *QUICK)
    rows = arena.json("leaderboard")["rows"]
    highest = max(rows, key=lambda row: row["elo"])
    assert highest["provisional"] and highest != rows[0]
    arena("site", "site", "--replays", 0)
    assert f"{highest['bot']} has a higher Elo, but from too few games." in words("site/index.html")
