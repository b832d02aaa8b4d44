"""A game's own viewer."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.web import frames
from tests.support import blocks
from tests.web.hosting import PAGELESS_NERVE, Server, frames_in, text_of
from tests.web.test_site import broken_links

GAME = PAGELESS_NERVE + "Nerve.viewer = Path(__file__).with_name('viewer')\n"
# It uses all that the first release gave a viewer, and has files named like the player's.
RELEASED = {
    "viewer.html": """
{% include "player.html" %}
<p>{{ names | join(" v ") }}; {{ replay.events[0].text }} {{ replay.verdict }} {{ primer }}</p>
<p>{{ replay.places | length }} places in game {{ game.id }} of {{ site.title }}</p>
{{ parts.bot_link(game.players[0].name) }} <a href="{{ root }}{{ links.bot("random") }}">bot</a>
<script src="{{ root }}static/player.js?{{ stamp }}" defer></script>""",
    "player.html": """{% for scene in scenes() %}
<p id="move-{{ loop.index0 }}">{{ scene.title }} {{ scene.sentences }} {{ scene.board }}</p>
{% endfor %}""",
    "player.js": "// Theirs",
    "player.css": "p { color: red }",
}
PAGE = Path("site/games/1.html")


def write_game(folder, viewer):
    Path(folder, "viewer").mkdir(parents=True)
    for name, text in viewer.items():
        Path(folder, "viewer", name).write_text(text)
    Path(folder, "game.py").write_text(GAME)
    return f"{folder}/game.py"


def play(arena, viewer):
    game = write_game("game", viewer)
    arena("--game", game, "match", "random", "random", "--rule", "deals=2", "--seed", 1)


def test_a_viewer_for_the_first_release_works_and_the_player_steps_in(arena, monkeypatch):
    play(arena, RELEASED)
    arena("site", "site")
    page = PAGE.read_text("utf-8")
    assert re.findall(r'id="move-(\d)"', page) == [*"01234"]
    assert "random (seat 0) v random (seat 1); deal (number: 1)." in text_of(page)
    assert "static/player.css" in page and "static/player/" not in page
    assert Path("site/static/player.js").read_text() == "// Theirs"
    assert not list(broken_links(Path("site")))

    monkeypatch.setattr(frames, "MOST_MOVES", 3)
    arena("site", "site")
    assert "stops after 3 of its 4 moves" in text_of(PAGE.read_text("utf-8"))


@pytest.mark.slow
def test_without_its_folder_a_game_gets_the_player(arena):
    play(arena, {})
    shutil.rmtree("game/viewer")
    arena("site", "site")
    assert [*frames_in(PAGE.read_text("utf-8"))][-1].anchor == "result"


@pytest.mark.slow
def test_a_game_is_shown_by_the_version_that_played_it(arena):
    older = {"viewer.html": "Older " + RELEASED["viewer.html"], "player.js": "// Older"}
    write_game("game", RELEASED | older)
    arena("--game", "game", "match", "random", "random", "--rule", "deals=2")
    shutil.rmtree("game")
    write_game("game", RELEASED)
    arena("match", "random", "random", "--rule", "deals=2")
    arena("site", "site")
    page, server = PAGE.read_text("utf-8"), Server(arena, rules=())
    (script,) = re.findall(r'src="\.\./(\S+player\.js)', page)
    assert "Older" in page and "Older" in server.page("games/1.html")
    assert "Older" not in server.page("games/2.html")
    assert Path("site", script).read_text() == server.http.get(script).text == "// Older"
    assert not list(broken_links(Path("site")))


@pytest.mark.slow
def test_the_viewer_in_the_docs_runs_in_the_player(page, arena):
    written = dict(blocks("docs/replays.md"))
    play(arena, {"viewer.html": written["html"], "table.js": written["js"]})
    arena("site", "site")
    page.goto(PAGE.resolve().as_uri() + "#event-3")
    expect(page.locator("#moment")).to_have_text("Event 3")
    page.keyboard.press("Home")
    expect(page.locator("#table")).to_have_text("deal")
