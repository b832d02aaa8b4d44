"""Drafts and tries, as the server sees them."""

import itertools
import re
import sys

import psutil
import pytest

from arena.errors import HostError
from arena.sandbox.sandbox import Host
from arena.store import drafts, teams, trials
from arena.store.database import Database
from arena.store.schema import Team
from arena.submissions.builder import Builder
from arena.submissions.files import pack
from arena.uploads.trying import Lane
from arena.web.flags import ServerFlags
from tests.driver import Arena, is_gone, wait_for
from tests.support import TOOLS, needs
from tests.web.editing import Editor
from tests.web.hosting import MARKUP, Server, contents, give, source, text_of

_numbers = itertools.count()
CHOOSING = "from arena.bot import run\n\ndef choose(turn):\n    {}\n\nrun(choose)\n"
SLOW_BUILD = {"bot.toml": 'build = ["sleep", "100"]\nrun = ["python", "bot.py"]', "bot.py": ""}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("drafts"))
    give(arena, "herons", "heron", "the heron's secret")
    yield Server(arena, "--tries-per-hour", 4, "--pseudonyms", "--move-ms", 300)
    arena.stop_all()


@pytest.fixture
def editor(server):
    return Editor(server, server.team(f"team{next(_numbers)}"))


def test_a_try_is_private_and_leaves_nothing_behind(server, editor):
    ((alias,),) = server.arena.sql("SELECT pseudonym FROM bot WHERE name = 'heron'")
    asked = editor.ask(editor.save(source(MARKUP).decode()), (alias, "timid"))
    result = editor.result(asked)
    assert (result["problem"], len(result["places"])) == ("", 3)
    assert set(result["output"].splitlines()) == {MARKUP}
    replay = server.http.get(result["game"])
    assert alias in text_of(replay.text) and "your draft" in text_of(replay.text)
    assert "frame-ancestors 'self'" in replay.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in server.http.get("").headers["content-security-policy"]
    assert "heron" not in f"{result} {replay.text}" and "injected" not in replay.text

    Editor(server, server.team("nosy")).get(f"tries/{asked['key']}", 404)
    assert server.http.get(f"tries/{'0' * 32}.html").status_code == 404
    assert server.get("team", editor.token)["bots"] == []
    assert server.arena.stored_games() == 0
    assert not list(server.arena.results.glob("cache/builds/tries-*"))


def test_the_same_deal_plays_the_same_game_and_tries_run_out(server, editor):
    draft = editor.save(CHOOSING.format("print(turn.rng.random()); return turn.legal[0]"))
    logs = [editor.result(editor.ask(draft, deal=deal))["output"] for deal in (1, 1, 2, 3)]
    assert logs[0] == logs[1] != logs[2]
    assert server.get("team", editor.token)["tries_left"] == 0
    assert "4 games an hour" in editor.ask(draft, status=429)["error"]["message"]


@pytest.mark.parametrize(
    ("texts", "words", "place"),
    [
        (CHOOSING.format("return (")[:-14], "syntax error", ("bot.py", 4)),
        (CHOOSING.format("while True: pass"), "(timeout)", ("bot.py", 4)),
        (CHOOSING.format("return 'joker'"), "which was: raven, 2, 3", (None, None)),
        (
            {
                "bot.py": CHOOSING.format("import lib.aid"),
                "lib/aid.py": "import json\njson.loads('')",
            },
            "(crash)",
            ("lib/aid.py", 2),
        ),
        ({"notes.md": "Nothing yet"}, "no source file", (None, None)),
    ],
    ids=["syntax", "loop", "illegal", "helper", "no bot"],
)
def test_a_fault_is_explained_at_its_line(server, editor, texts, words, place):
    result = editor.tried(texts)
    assert words in result["problem"]
    assert (result["file"], result["line"]) == place
    assert str(server.arena.results) not in str(result) and sys.base_prefix not in str(result)


CRASHES = {
    "javascript": 'throw new Error("no");',
    "typescript": 'throw new Error("no");',
    "java": 'if (turn != null) throw new IllegalStateException("no");',
    "go": 'if len(turn.Legal) > 0 { panic("no") }',
    "rust": 'if !turn.legal.is_empty() { panic!("no"); }',
}


@pytest.mark.slow
@pytest.mark.parametrize("language", [each for each in TOOLS if each != "python"])
def test_each_kit_plays_and_its_faults_are_found(editor, language):
    needs(*TOOLS[language])
    texts = editor.get(f"kits/{language}")["texts"]
    assert editor.tried(texts)["problem"] == ""
    entry, lines = next((path, text.split("\n")) for path, text in texts.items())
    at = next(n for n, line in enumerate(lines, 1) if re.search(r"\bchoose\b.*\{$", line))
    for wrong in filter(None, ("1 +* ;", CRASHES.get(language))):
        result = editor.tried(texts | {entry: "\n".join([*lines[:at], wrong, *lines[at:]])})
        assert (result["file"], result["line"]) == (entry, at + 1), result


def test_a_try_that_the_server_cannot_build_is_free(arena, monkeypatch):
    def lacks_tools(*_):
        raise HostError("There is no compiler in /home/organiser.")

    monkeypatch.setattr(Builder, "prepare", lacks_tools)
    database, warned = Database(arena.results), []
    with database.writing() as session:
        team = teams.add(session, "otters")
        key = trials.add(session, drafts.add(session, team, "a", {"a.py": ""}, None), [], 0).key
    terms = ServerFlags({}, "seed").for_uploads
    assert Lane(
        database, Host.detect(database.prepare_cache()), terms, warned.append, 0
    ).take_next()
    with database.reading() as session:
        problem = trials.result_of(trials.find(session, key)).problem
        assert terms(session)[1].tries_left(session, team) == 120
    database.close()
    assert "no fault of yours" in problem and "/home" not in problem and "/home" in warned[0]


def test_a_draft_is_sandboxed(server, editor):
    result = editor.tried(f"open({str(server.arena.results / 'arena.db')!r})")
    assert re.search("PermissionError|FileNotFoundError", result["output"])


def test_teammates_never_overwrite_each_other(server, editor):
    first = editor.save("one")
    ours = editor.save("two", **first)
    assert ours == editor.save("two", **first) == {"id": first["id"], "revision": 2}
    theirs = editor.save("three", **first)
    assert [editor.get(f"drafts/{d['id']}")["texts"]["bot.py"] for d in (ours, theirs)] == [
        "two",
        "three",
    ]
    assert "teammate" in editor.ask(first, status=404)["error"]["message"]
    editor.delete(first, 400)
    editor.delete(theirs)
    assert editor.save("four")["id"] != theirs["id"]

    stranger = Editor(server, server.team("strangers"))
    stranger.get(f"drafts/{ours['id']}", 404)
    stranger.get("versions/heron@1", 404)
    stranger.save("", base=1, status=404)
    stranger.delete(ours)
    assert stranger.save("mine", **ours)["id"] != ours["id"]
    assert editor.get(f"drafts/{ours['id']}")["texts"] == {"bot.py": "two"}


def test_the_editors_limits(editor):
    for path in ("../bot.py", "/bot.py", ".hidden", "a//b.py", "a\0"):
        editor.save({path: ""}, status=400)
    assert "512 KB" in editor.save("é" * 300_000, status=400)["error"]["message"]
    editor.save("#" * (2 << 20), status=413)
    saved = [editor.save(str(number)) for number in range(drafts.MOST)]
    assert "delete it" in editor.save("more", status=400)["error"]["message"]
    assert editor.save("changed", **saved[0])["revision"] == 2


def test_a_version_keeps_the_files_that_cannot_be_edited(server, editor):
    files = {"bot.py": source(), "weights.bin": b"\0\xff", "table.txt": b"1" * 400_000}
    server.upload(editor.token, "stoat.zip", pack(files | {"old.txt": b"old"}))
    opened = editor.get("versions/stoat@1")
    assert ([*opened["texts"]], opened["others"]) == (
        ["bot.py", "old.txt"],
        ["table.txt", "weights.bin"],
    )
    draft = editor.save(source("edited").decode(), "stoat", base=opened["base"])
    assert "already" in editor.post(draft, "upload", "new=true", 409)["error"]["message"]
    upload = editor.submit(draft)
    assert (upload["bot"], upload["version"]) == ("stoat", 2)
    assert contents(server.download(editor.token, upload)) == files | {"bot.py": source("edited")}

    server.arena("rename", "stoat", "ermine")
    assert editor.get(f"drafts/{draft['id']}")["name"] == "ermine"
    editor.post(draft, "upload", "new=true", 409)


def test_the_team_that_has_had_least_time_goes_first(arena):
    database = Database(arena.results)
    with database.writing() as session:
        session.add_all(own := [Team(name=name) for name in "abc"])
        session.flush()
        for team in (own[0], own[0], own[0], own[1], own[1], own[2]):
            trials.add(session, drafts.add(session, team, "bot", {}, None), [], 0)
        order = []
        while trial := trials.next_due(session):
            order.append(trial.team_id)
            trials.finish(
                session, trial.id, trials.Result(), 60 if trial.team_id == 1 else 1, False
            )
    database.close()
    assert order == [1, 2, 3, 2, 1, 1]


@pytest.mark.slow
def test_slow_tries_hold_up_no_other_team_no_upload_and_no_ladder(arena):
    server = Server(arena, "--ladder", "--workers", 1)
    hog, other = (Editor(server, server.team(name)) for name in ("hogs", "otters"))
    draft = hog.save(SLOW_BUILD)
    first, *_ = (hog.ask(draft) for _ in range(3))
    assert "3 tries waiting" in hog.ask(draft, status=429)["error"]["message"]
    assert other.tried(source().decode())["problem"] == ""
    assert other.submit(other.save(source().decode()))["status"] == "accepted"
    wait_for(lambda: server.get("games?bot=otter")["rows"])
    assert arena.sql("SELECT status FROM trial WHERE team_id = 1 ORDER BY id") == [
        ("running",),
        ("queued",),
        ("queued",),
    ]

    family = psutil.Process(server.process.pid).children(recursive=True)
    server.process.kill()
    wait_for(lambda: all(map(is_gone, family)))
    hog.server = Server(arena)
    assert "no fault of yours" in hog.result(first)["problem"]
    assert hog.server.get("team", hog.token)["tries_left"] == 118
    assert hog.get(f"drafts/{draft['id']}")["texts"] == SLOW_BUILD
