"""The commands and bots in the docs are run as they stand."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest

from arena import game
from arena.classroom.roster import read_roster
from arena.cli.app import COMMANDS
from tests.classroom.downloads import write_moodle
from tests.driver import QUICK, Arena, is_gone, wait_for, write_bot, write_field
from tests.support import ROOT, blocks, needs
from tests.web.hosting import Server, source

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]


def type_in(arena, line):
    """Only a line that needs a shell gets one, since a new process takes a second."""
    if not set(line) & set("|>"):
        return arena(*shlex.split(line, comments=True)[1:]).out
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "ARENA_RESULTS": str(arena.results)}
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", line], env=env, text=True)


@pytest.mark.slow
def test_the_tutorial_beats_highest_and_hands_in(arena, tmp_path):
    said = []
    with ExitStack() as stack:
        stack.callback((host := Arena(tmp_path / "host")).stop_all)
        server = Server(host, rules=())
        token = server.team("otters")
        for language, text in blocks("docs/tutorial.md"):
            if language == "python":
                Path("mybot/bot.py").write_text(text)
            for line in text.splitlines() if language == "sh" else ():
                line = line.replace("https://arena.example.org/", server.url)
                seeded = " --seed tutorial" * (line.split()[1] in ("match", "compare"))
                said.append(type_in(arena, line.replace("TOKEN", token) + seeded))
                if line.split()[1] == "submit":
                    host("match", "mybot", "random", "--games", 7)
    won = [game["seats"][0]["place"] < game["seats"][1]["place"] for game in arena.export()]
    assert sum(won[:100]) < 40
    assert sum(won[100:]) > 75
    *_, compared, log, replies, stored, replay, remote_log, remote_replies = said
    assert "mybot@2 is better than highest@1" in compared
    assert "'13': 0, 'shaman': 0" in log and "mybot | {" in remote_log
    assert '"action": "ready"' in replies and '"action": "ready"' in remote_replies
    assert (stored, replay[:7]) == ("Stored mybot@1 for team otters.\n", "Game 7:")


def type_page(arena, page, quicker=""):
    """`quicker` is added to each tournament."""
    for language, text in blocks(page):
        for line in text.splitlines() if language == "sh" else ():
            type_in(arena, line + quicker * line.startswith("arena tournament"))


@pytest.mark.slow
def test_the_organisers_guide_goes_from_a_download_to_grades(arena):
    write_moodle("download.zip")
    write_bot("fixed")
    Path("worksheet.csv").write_text("Identifier,Full name,Grade\nParticipant 9,Jörg Müller,\n")
    type_page(arena, "docs/organising.md", " --rule target=6")
    assert 50 <= float(Path("marks.csv").read_text("utf-8").split(",")[-1]) <= 100
    assert len(Path("grades.csv").read_text("utf-8").splitlines()) == 1 + 4
    assert [bool(each["undone_at"]) for each in arena.json("rulings")] == [False, True, False]
    assert len(list(Path("feedback").glob("*.html"))) == 6
    assert "Spring Cup" in Path("public/tournaments/Fruhjahr-2027.html").read_text("utf-8")
    Path("example.csv").write_text(dict(blocks("docs/organising.md"))["csv"], "utf-8")
    assert len(read_roster(Path("example.csv"))) == 2


@pytest.mark.slow
def test_the_hosting_guide_goes_from_sign_up_to_the_final_with_a_kill_on_the_way(arena):
    needs("curl")
    lines = []
    for language, text in blocks("docs/hosting.md"):
        lines += {"sh": text.splitlines(), "toml": [text]}.get(language, [])
    server = token = None
    for line in lines:
        words = line.split()
        if words[0] == "title":
            Path("cup.toml").write_text(line)
        elif words[1] == "serve":
            serve = partial(Server, arena, *words[2:], rules=())
            server = serve()
        elif words[0] == "curl":
            command = shlex.split(line.replace("http://127.0.0.1:8000/", server.url))
            answer = json.loads(subprocess.check_output([*command, "--noproxy", "*"]))
            token = answer.get("token", token)
        elif words[1] == "submit":
            type_in(
                arena, line.replace("http://127.0.0.1:8000/", server.url).replace("TOKEN", token)
            )
            server = join_and_kill(arena, server, serve)
        elif words[1] == "tournament":
            Path("cup.toml").write_text(Path("cup.toml").read_text().replace("2030-", "2001-"))
            arena("contest", "apply", "cup.toml")
            server.send(token, "late.py", source(), 403)
            server.sign_up("Latecomers", "bison-42", 403)
            type_in(arena, line)
        else:
            type_in(arena, line)
    final = arena.json("standings", "final")
    assert ({row["bot"] for row in final["rows"]}, final["settled"]) == (
        {"otter", "heron", "wren"},
        True,
    )
    assert {
        (len(game["seats"]), game["rules"]["target"], game["limits"]["move_ms"])
        for game in arena.export()
    } == {(2, 12, 200)}
    assert "Spring Cup" in Path("public/index.html").read_text("utf-8")
    assert list(Path("backups").glob("*.db"))
    assert arena.json("verify")["ok"]


def join_and_kill(arena, server, serve):
    """A second team's upload is still queued when the server dies. Returns the next server."""
    arena("submit", write_bot("wren"), "--team", "wrens")
    wait_for(arena.stored_games)
    token, before = server.sign_up("Herons", "bison-42")["token"], arena.export()
    family = psutil.Process(server.process.pid).children(recursive=True)
    queued = server.send(token, "heron.py", source())
    server.process.kill()
    wait_for(lambda: all(map(is_gone, family)))
    server = serve()
    assert server.verdict(token, queued)["status"] == "accepted"
    wait_for(lambda: server.get("games?bot=heron")["rows"])
    assert arena.export()[: len(before)] == before
    return server


def test_the_event_file_plays_two_stages(arena):
    write_field(9)
    Path("spring.toml").write_text(dict(blocks("docs/schedules.md"))["toml"])
    plan = arena.json("tournament", "--config", "spring.toml", "--dry-run", *QUICK)
    assert [stage["bots"] for stage in plan["stages"]] == [9, 8]


@pytest.mark.slow
def test_the_page_on_games_writes_and_plays_one(arena):
    type_page(arena, "docs/games.md")
    assert "Nerve" in Path("public/rules.html").read_text("utf-8")
    assert len(Arena("goofspiel").export()) == 1


def test_every_member_of_the_interface_of_a_game_is_documented():
    page = (ROOT / "docs/game-interface.md").read_text("utf-8")
    classes = [each for name in game.__all__ if isinstance(each := getattr(game, name), type)]
    members = [name for each in classes for name in (*vars(each), *each.__annotations__)]
    public = {name for name in (*game.__all__, *members) if not name.startswith("_")}
    assert [name for name in public if not re.search(f"`{name}[`(]", page)] == []


@pytest.mark.parametrize("page", ["README.md", "protocol/README.md"])
def test_the_first_bot_on_a_page_reaches_the_leaderboard(arena, page):
    Path("mybot.py").write_text(next(text for kind, text in blocks(page) if kind == "python"))
    arena("tournament", "mybot.py", "random", "highest", "thief", *QUICK)
    (row,) = (row for row in arena.json("leaderboard")["rows"] if row["bot"] == "mybot")
    assert (row["games"], row["faults"]) == (4, 0)


def test_the_reference_has_every_command_and_field(arena):
    reference = (ROOT / "docs/commands.md").read_text("utf-8")
    (record,) = json.loads(arena("match", "random", "thief", "--format", "json", *QUICK).out)
    names = [*COMMANDS, *record, *record["seats"][0], *arena.json("leaderboard")["rows"][0]]
    assert [name for name in names if not re.search(f"`{name}[` ]", reference)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    text = re.sub(r"`\[.*?\)`", "", page.read_text("utf-8"))  # An example of a link.
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^) ]*)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
