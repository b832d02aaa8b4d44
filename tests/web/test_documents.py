"""The pages of the rules and the protocol, for any game."""

import shutil
from pathlib import Path

import pytest

from tests.driver import wait_for
from tests.games.writing import flawed_game, write_game
from tests.web.hosting import Server, text_of

PAGE = (
    "# House rules\n\nCafé rules.\n\n![one](a/My%20Map.JPG) ![two](<b/My Map.JPG>) ![out](../x.png)"
)


@pytest.fixture
def page(arena):
    """An organiser's page, as Notepad may save it."""
    for name in "a", "b":
        Path("private", name).mkdir(parents=True)
        Path("private", name, "My Map.JPG").write_text(name)
    Path("x.png").write_text("outside")
    (path := Path("private/ours.md")).write_text(PAGE, "utf-16", newline="\r\n")
    arena.apply("rules_page = 'private\\ours.md'\n[rules]")
    return path


def published(arena, name):
    arena("site", "site")
    return text_of(Path("site", name).read_text("utf-8"))


def test_an_organisers_page_is_published_with_its_pictures_and_without_its_path(arena, page):
    assert "Café rules." in published(arena, "rules.html")
    pictures = {path.name: path.read_text() for path in Path("site/rules").iterdir()}
    assert pictures == {"My Map.jpg": "a", "_My Map.jpg": "b"}
    assert 'src="rules/My%20Map.jpg"' in Path("site/rules.html").read_text("utf-8")
    files = [path for path in Path("site").rglob("*") if path.is_file()]
    assert not [path for path in files if b"ours.md" in path.read_bytes()]


def test_the_results_keep_its_text_and_show_a_file_that_can_be_applied(arena, page):
    shutil.rmtree("private")
    assert "Nothing has changed" in arena.apply(arena("contest", "show").out).out
    assert "Café rules." in published(arena, "rules.html")
    assert "is no file that" in arena.apply('rules_page = "gone.md"', status=2).err
    assert "rules_text: removed" in arena.apply("[rules]").out


@pytest.mark.slow
def test_an_edit_of_it_shows_while_serving(arena, page):
    server = Server(arena, rules=())
    assert server.http.get("rules/My%20Map.jpg").headers["content-type"] == "image/jpeg"
    assert "ours.md" not in server.http.get("api/contest").text + server.page("contest.toml")
    page.write_text("# House rules\n\nNew ones.")
    wait_for(lambda: "New ones." in server.page("rules.html"))
    assert "New ones." in server.page("start.html")


@pytest.mark.slow
def test_a_game_whose_page_is_missing_gets_one_with_what_is_known(arena):
    arena.apply(f'game = "{write_game()}"\n[rules]\ndeals = 3')
    Path("rules.md").unlink()
    assert "deals = 3" in published(arena, "rules.html")


@pytest.mark.slow
def test_the_protocol_has_a_real_exchange_and_the_limits_of_open_actions(arena):
    arena("--game", flawed_game("accept"), "match", "random", "random")
    text = published(arena, "protocol.html")
    for words in '"legal": ["rest", "climb"]', '"open_actions": true', "64 KiB", "32 levels":
        assert words in " ".join(text.split())
