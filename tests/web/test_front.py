"""The front page, and a running server that follows the contest's file."""

import socket
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from arena.submissions.files import pack
from tests.driver import wait_for
from tests.web.hosting import MARKUP, Server, give, source, text_of

NEWS = "".join(f"[[news]]\ndate = 2030-05-0{day}\ntext = 'Item **{day}**'\n" for day in "2413")


def front_page(arena, text):
    arena.apply(text)
    arena("site", "site")
    return Path("site/index.html").read_text("utf-8")


def test_it_says_what_the_contest_is_and_how_to_take_part(arena):
    page = front_page(
        arena,
        "title = 'Spring Cup'\nabout = 'Win a *book*.'\ndeadline = 2100-05-17T18:00+02:00\n"
        f"table_size = 2\nrules.target = 30\nlimits.move_ms = 200\n{NEWS}",
    )
    assert "<em>book</em>" in page
    words = text_of(page)
    for fact in (
        "Spring Cup",
        "17 May 2100, 16:00 UTC",
        "tables of 2",
        "The rule target is 30",
        "200 ms",
        "take part",
    ):
        assert fact in words
    assert words.index("Item 4") < words.index("Item 3") < words.index("Item 2")
    assert "Item 1" not in words
    assert "Item 1" in text_of(Path("site/news.html").read_text("utf-8"))


def test_markdown_brings_no_markup_and_loads_nothing(arena):
    text = f"# Top\n{MARKUP}\n\n[a](javascript:alert(1)) ![map](https://example.org/map.png)"
    page = front_page(
        arena, f"about = '''{text}'''\n[[news]]\ndate = 2030-05-01\ntext='''{text}'''"
    )
    assert text_of(page).count(MARKUP) == 2
    assert '<a href="https://example.org/map.png">map</a>' in page
    assert [
        each for each in ("<img", 'href="javascript', "<b id") if each in page.split("<main")[1]
    ] == []
    assert page.count("<h1") == 1


def test_a_link_of_the_organisers_need_not_be_to_a_page_of_ours(arena):
    assert 'href="prizes.html"' in front_page(arena, "about = '[Prizes](prizes.html)'")


@pytest.mark.slow
def test_a_running_server_follows_every_edit(arena):
    give(arena, "otters", "lutra")
    server = Server(arena, "--ladder", "--workers", 1, "--title", "Own", rules=())
    token = server.team("otters")
    server.sign_up("Herons", None, 403)

    first = "season = 'Spring'\ntitle = 'Cup'\ntable_size = 2\nlimits.move_ms = 200\n"
    assert '--title "Own" overrides' in arena.apply(f"{first}sign_up.open = true\n{NEWS}").err
    assert "Item 4" in server.page()
    server.sign_up("Herons")

    def played(seats, move_ms):
        return [
            g
            for g in arena.export()
            if (len(g["seats"]), g["limits"]["move_ms"]) == (seats, move_ms)
        ]

    wait_for(lambda: played(2, 200))
    arena.apply(
        "season = 'Summer'\ntable_size = 3\npseudonyms = true\ndeadline = 2001-01-01T00:00Z"
    )
    spring = len(played(2, 200))
    assert "closed" in server.send(token, "a.py", source(), 403)["error"]["message"]
    assert [path for path in ("", "bots.html", "api/bots") if "lutra" in server.page(path)] == []
    wait_for(lambda: played(3, 1000))
    assert len(played(2, 200)) == spring
    assert server.get("leaderboard?season=Spring")["rows"][0]["games"] == spring
    assert server.get("contest")["title"] == "Own"
    assert "Traceback" not in server.stop()

    server = Server(arena, rules=())
    server.send(token, "a.py", source(), 403)
    assert "lutra" not in server.page("bots.html")


@pytest.mark.slow
def test_an_upload_that_begins_before_the_deadline_is_on_time_and_the_final_waits(arena):
    give(arena, "herons", "ardea")
    server = Server(arena, rules=())
    token, body = server.team("otters"), source()
    head = "POST /api/uploads?filename=lutra.py HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n"
    head += f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), 60) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        arena.apply(f"deadline = {(datetime.now(UTC) + timedelta(seconds=1)).isoformat()}")
        time.sleep(1)
        server.send(token, "late.py", body, 403)
        final = arena.start("tournament", "--all", "--table-size", 2, "--rounds", 1)
        assert "upload" in final.stderr.readline() + final.stderr.readline()
        connection.sendall(body)
        assert connection.recv(100).startswith(b"HTTP/1.1 202")
    assert "lutra" in final.communicate(timeout=120)[0]


@pytest.mark.slow
def test_the_organiser_can_allow_a_model_of_42_mb(arena):
    arena.apply("upload_mb = 48")
    server = Server(arena, rules=())
    bot = pack({"bot.py": source(), "weights.bin": Random(1).randbytes(42 << 20)})
    assert server.upload(server.team("whales"), "whale.zip", bot)["status"] == "accepted"


@pytest.mark.slow
def test_an_edit_of_the_rules_page_shows_while_serving(arena):
    arena("plugin", "new", "nerve")
    arena.apply('game = "nerve/game.py"\n[rules]')
    server = Server(arena, rules=())
    assert "Nerve" in server.page("rules.html")
    Path("nerve/rules.md").write_text("# Nerve\n\nA clearer sentence.")
    wait_for(lambda: "A clearer sentence." in server.page("rules.html"))
