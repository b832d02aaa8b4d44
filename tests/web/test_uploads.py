import itertools
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.driver import QUICK, Arena, write_bot
from tests.support import needs
from tests.web.hosting import Server, bearer, give, source

_numbers = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("uploads"))
    yield Server(arena, "--upload-mb", 1, "--uploads-per-hour", 4, "--bots-per-team", 2)
    arena.stop_all()


@pytest.fixture
def token(server):
    return server.team(f"team{next(_numbers)}")


def latest(server, name):
    return next(row["version"] for row in server.arena.json("bots") if row["bot"] == name)


def test_versions_from_the_command_line(server, token, tmp_path):
    def submit(status=0):
        words = ("submit", tmp_path / "otter", "--server", server.url, "--token", token)
        return Arena(tmp_path / "unused")(*words, status=status)

    write_bot(tmp_path / "otter")
    assert submit().out.startswith("Stored otter@1 for team")
    assert submit().out.startswith("Unchanged")
    write_bot(tmp_path / "otter", "return missing_name")
    assert "NameError" in submit(status=1).err
    assert latest(server, "otter") == 1
    write_bot(tmp_path / "otter", mark="better")
    assert submit().out.startswith("Stored otter@2")
    assert "4 uploads an hour" in submit(status=2).err
    assert server.send(token, "otter.py", source(), status=429)["error"]["code"] == "too_often"
    assert not (tmp_path / "unused").exists()


def test_a_failed_build_shows_the_compilers_words(server, token):
    needs("cc")
    upload = server.upload(token, "typo.c", b"int main() { return undeclared_thing; }")
    assert upload["status"] == "failed"
    assert "undeclared_thing" in upload["output"]
    assert str(server.arena.results) not in upload["output"] + upload["message"]


def test_a_file_that_is_no_bot_fails_with_a_reason(server, token):
    for filename in ("broken.zip", "notes.docx"):
        upload = server.upload(token, filename, b"PK\x03\x04 nonsense")
        assert (upload["status"], bool(upload["message"])) == ("failed", True)
    assert "name" in server.send(token, "a.py", source(), 400, name="<b>")["error"]["message"]
    assert "empty" in server.send(token, "a.py", b"", 400)["error"]["message"]


def test_a_team_cannot_take_a_name_or_read_what_is_anothers(server, token):
    rival = server.team("rivals")
    mine = server.upload(token, "heron.py", source("heron's secret"))
    for name, content in [("heron", source()), ("HERON", source("heron's secret"))]:
        assert server.upload(rival, f"{name}.py", content)["status"] == "failed"
    assert server.upload(rival, "boss.py", source())["status"] == "failed"
    assert server.upload(rival, "stoat.py", source("stoat's secret"))["status"] == "accepted"
    assert latest(server, "heron") == 1
    server.get(f"uploads/{mine['id']}", rival, status=404)
    assert [row["id"] for row in server.get("uploads", token)["rows"]] == [mine["id"]]

    (both,) = server.arena.json("match", "heron", "stoat", *QUICK)
    (alone,) = server.arena.json("match", "heron", "random", *QUICK)
    (log,) = server.get(f"games/{both['id']}/logs", rival)
    assert (log["bot"], set(log["log"].splitlines())) == ("stoat", {"stoat's secret"})
    server.get(f"games/{alone['id']}/logs", rival, status=404)
    assert [row["id"] for row in server.get("team/games", rival)["rows"]] == [both["id"]]
    taken = server.http.put("api/team/nominee?bot=heron", headers=bearer(rival))
    assert taken.status_code == 404


def test_a_team_has_few_bots_and_nominates_one(server, token):
    outcomes = [server.upload(token, f"{name}.py", source(name)) for name in ("b1", "b2", "b3")]
    assert [each["status"] for each in outcomes] == ["accepted", "accepted", "failed"]
    assert "may have 2 bots" in outcomes[2]["message"]
    assert server.get("team", token)["nominee"] == "b2"
    server.http.put("api/team/nominee?bot=b1", headers=bearer(token))
    assert server.get("team", token)["nominee"] == "b1"


def test_a_token_is_stored_as_a_hash_and_can_be_revoked(server):
    token = server.team("leaky")
    assert server.get("team", token)["team"] == "leaky"
    assert not any(token.encode() in f.read_bytes() for f in server.arena.results.glob("arena.db*"))
    server.arena("team", "revoke", "leaky")
    for useless in (token, None, "guess"):
        server.send(useless, "a.py", source(), status=401)
    assert server.get("team", server.team("leaky"))["team"] == "leaky"


@pytest.mark.parametrize(
    ("framing", "body"),
    [
        ("Content-Length: 999999999", b""),
        ("Transfer-Encoding: chunked", (b"10000\r\n" + b"x" * 0x10000 + b"\r\n") * 17),
    ],
    ids=["announced", "streamed"],
)
def test_too_large_a_body_is_refused_before_it_ends(server, token, framing, body):
    head = f"POST /api/uploads?filename=a.py HTTP/1.1\r\nHost: test\r\n{framing}\r\n"
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), 60) as connection:
        connection.sendall(f"{head}Authorization: Bearer {token}\r\n\r\n".encode() + body)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert server.get("uploads", token)["rows"] == []


@pytest.mark.parametrize(
    ("flags", "reason"),
    [(["--no-sandbox"], "sandbox is off"), (["--deadline", "2001-02-03T04:05Z"], "closed at 2001")],
)
def test_a_closed_server_takes_nothing(arena, flags, reason):
    closed = Server(arena, *flags)
    assert reason in closed.send(closed.team("late"), "a.py", source(), 403)["error"]["message"]
    assert reason in closed.http.get("team.html").text
    assert arena.sql("SELECT count(*) FROM upload") == [(0,)]


def test_a_second_server_cannot_take_the_same_uploads(server):
    assert "--no-uploads" in server.arena("serve", "--port", 0, status=2).err


def test_a_token_does_not_follow_a_redirect(arena):
    asked = []

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirect) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        words = ("submit", write_bot("otter"), "--server", f"http://127.0.0.1:{mock.server_port}")
        assert "redirects" in arena(*words, "--token", "t", status=2).err
        assert "ARENA_TOKEN" in arena(*words, status=2).err
        mock.shutdown()
    assert asked == ["/api/team"]


def test_a_name_that_cannot_be_had_is_refused_at_once_and_costs_no_upload(server):
    give(server.arena, "lynxes", "lynx")
    token = server.team("moles")
    for name, owner in [("random", "a bundled bot"), ("LYNX", "another team's bot")]:
        said = server.send(token, "a.py", source(), 409, name=name)["error"]["message"]
        assert said.endswith(f"belongs to {owner}. Give your bot another, such as 'moles'.")
    first = server.send(token, "a.py", source("first"), name="mole", new=True)
    server.send(token, "b.py", source("while it waits"), 409, name="Mole", new=True)
    assert server.verdict(token, first)["status"] == "accepted"
    server.send(token, "b.py", source("afterwards"), 409, name="mole", new=True)
    assert len(server.get("uploads", token)["rows"]) == 1


def test_the_newest_failed_uploads_can_be_downloaded(server, token):
    failed = [server.upload(token, "王.txt", b"no bot %d" % number) for number in range(4)]
    assert [server.download(token, each) for each in failed[:2]] == [404, b"no bot 1"]
    assert [each["kept"] for each in server.get("uploads", token)["rows"]] == [1, 1, 1, 0]
    assert server.download(server.team("curious"), failed[-1]) == 404


def test_a_crash_in_one_game_of_the_check_is_shown(server, token, tmp_path):
    body = "turn.seat and turn.memory.setdefault(1, [1]).pop(); return turn.legal[0]"
    words = ("submit", write_bot(tmp_path / "flaky", body), "--server", server.url)
    ran = Arena(tmp_path / "unused")(*words, "--token", token)
    assert ran.out.startswith("Stored flaky@1") and "IndexError" in ran.err
    assert "IndexError" in Arena(tmp_path / "local")(*words[:2], *QUICK).err
