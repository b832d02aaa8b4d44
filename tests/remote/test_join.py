"""A laptop that has joined a contest."""

import itertools
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.driver import QUICK, Arena, write_bot
from tests.web.hosting import Server, give

_numbers = itertools.count()
TERMS = "title = 'Cup'\ntable_size = 3\nlimits.move_ms = 700\npseudonyms = true"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("joined") / "results")
    arena.apply(TERMS)
    yield Server(arena)
    arena.stop_all()


def test_it_plays_as_the_contest_does_and_hands_in_there(arena, server, monkeypatch):
    token = server.team("Sea Otters")
    arena("match", "random", "thief", "--rule", "target=3")  # Before it knew of the contest.
    said = arena("join", server.url + "start.html", "--token", token).out
    assert "Joined Cup as team Sea Otters" in said and "new sea-otters" in said
    (game,) = arena.json("match", write_bot("otter"), "random")
    assert (game["rules"]["target"], game["limits"]["move_ms"], game["rated"]) == (6, 700, True)
    assert arena.json("contest", "show")["table_size"] == 3
    assert arena("submit", "otter", "--local").out == "Unchanged: it is otter@1.\n"
    assert server.get("team", token)["bots"] == []

    monkeypatch.setenv("ARENA_TOKEN", "left-from-another-contest")
    assert arena("submit", "otter").out == "Stored otter@1 for team sea-otters.\n"
    assert "bot.toml, or give --name" in arena("submit", "otter", "--name", "boss", status=2).err
    assert arena.json("join", server.url)["team"] == "Sea Otters"
    assert "--local" in arena("submit", "otter", "--force", status=2).err

    (kept,) = (
        f for f in arena.results.rglob("*") if f.is_file() and token.encode() in f.read_bytes()
    )
    assert (kept.stat().st_mode & 0o777, kept.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert not kept.name.startswith("arena.db")


def test_a_game_of_the_server_is_debugged_at_home(arena, server):
    give(server.arena, "herons", "heron", "the heron's words")
    give(server.arena, "voles", "vole", "the vole's secret")
    (game,) = server.arena.json("match", "vole", "heron", "random")
    (other,) = server.arena.json("match", "vole", "random")
    number = game["id"]
    assert "arena join" in arena("replay", number, "--remote", status=2).err
    arena("join", server.url, "--token", server.team("herons"))

    ((alias,),) = server.arena.sql("SELECT pseudonym FROM bot WHERE name = 'vole'")
    for words in (
        ["replay", "--format", "json"],
        ["logs", "--bot", "heron"],
        ["input", "--seat", 1],
    ):
        at_home = arena(words[0], number, *words[1:], "--remote").out
        assert at_home == server.arena(words[0], number, *words[1:]).out.replace("vole", alias)
    assert arena("input", number, "--remote").out == at_home
    assert [each["bot"] for each in arena.json("logs", number, "--remote")] == ["heron"]
    assert alias in arena("replay", other["id"], "--remote").out
    assert "No bot of your team" in arena("logs", other["id"], "--remote", status=2).err
    assert "not your team's" in arena("input", number, "--seat", 0, "--remote", status=2).err
    server.get(f"games/{number}/input?seat=1", server.team("voles"), 404)
    assert "add --remote" in arena("replay", number, status=2).err
    assert "match mybot random random --games" in arena("new", "mybot").out
    assert "no game 999" in arena("replay", 999, "--remote", status=2).err


def test_what_goes_wrong_changes_nothing(arena, server):
    token = server.team("wrens")
    for words, status, cause in [
        ((server.url,), 2, "--token"),
        ((server.url, "--token", "guess"), 2, "unknown or revoked"),
        (("arena.example.org", "--token", token), 2, "Write it in full"),
        ((server.url + "bots/", "--token", token), 2, "does not answer like"),
    ]:
        assert cause in arena("join", *words, status=status).err
    assert not arena.results.exists()
    before = server.arena.json("contest", "show")
    assert "of its own" in server.arena("join", server.url, "--token", token, status=2).err
    assert server.arena.json("contest", "show") == before


@pytest.mark.slow
def test_a_games_file_is_taken_only_when_allowed_and_changes_are_followed(arena, tmp_path):
    host = Arena(tmp_path / "host/results")
    host("plugin", "new", "host/bluff")
    with open("host/bluff/game.py", "a") as file:
        file.write("\nif 'games' in __file__.split('/'):\n    open('it ran', 'w').close()\n")
    host.apply("game = 'bluff/game.py'\nrules.deals = 2")
    server = Server(host, rules=())
    try:
        join = "join", server.url, "--token", server.team("otters")
        for typed in ("", "n\n"):
            assert "without a sandbox" in arena(*join, typed=typed, status=2).err
        assert not (Path("it ran").exists() or arena.results.exists())
        arena(*join, typed="y\n")
        assert Path("it ran").exists()
        assert "--game " not in arena("new", "mybot").out
        assert arena.json("match", "mybot", "random")[0]["rules"]["deals"] == 2
        assert str(tmp_path) not in server.page("start.html")

        host.apply("game = 'bluff/game.py'\nrules.deals = 3")
        assert "rules.deals from 2 to 3" in arena("submit", "mybot").err
        assert arena("join", server.url).err == ""
        assert arena.json("match", "mybot", "random")[0]["rules"]["deals"] == 3
        shutil.rmtree(arena.results / "games")
        arena("join", server.url, "--yes")
        assert arena.json("verify")["ok"]
    finally:
        host.stop_all()


@pytest.fixture
def mock(server):
    """A server that answers as `server` does, but for the routes in `answers`."""
    token, answers, heard = server.team(f"mock{next(_numbers)}"), {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            route = self.path.removeprefix("/api/")
            heard.append(self.headers["Authorization"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answers.get(route) or server.get(route, token)).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", answers, heard
        running.shutdown()


def test_a_server_cannot_pick_a_file_to_run_or_get_anothers_token(arena, server, mock):
    url, answers, heard = mock
    Path("trap.py").write_text("open('it ran', 'w')")
    game = {"is_file": False, "source": None, "package": "tron-game 1.2", "requirement": None}
    game |= {"is_folder": False, "archive": None}
    for address in ("tron", "trap.py"):
        answers["team/game"] = game | {"address": address}
        assert (
            "Install the package tron-game 1.2" in arena("join", url, "--token", "t", status=2).err
        )
    answers["team/game"] = ["something else"]
    assert "does not answer like" in arena("join", url, "--token", "t", status=2).err
    assert not Path("it ran").exists()

    arena("join", server.url, "--token", server.team("stoats"))
    assert "--token" in arena("submit", write_bot("stoat"), "--server", url, *QUICK, status=2).err
    assert "--token" in arena("join", url, status=2).err
    assert set(heard) == {"Bearer t"}


def test_only_the_proxy_for_the_address_counts(arena, mock, monkeypatch):
    url, answers, heard = mock
    answers["http://contest.invalid/api/team"] = ["something else"]
    odd = {"all_proxy": "socks://a:1", "no_proxy": "[::1]", "SSL_CERT_FILE": "/gone"}
    for name, value in (odd | {"http_proxy": url.removeprefix("http://")}).items():
        monkeypatch.setenv(name, value)
    words = "submit", write_bot("otter"), "--server", "http://contest.invalid", "--token", "t"
    assert "does not answer like" in arena(*words, status=2).err and heard == ["Bearer t"]
    monkeypatch.setenv("http_proxy", "gopher://a:1")
    assert "proxy cannot be used" in arena(*words, status=2).err
