"""The commands and bots in the docs are run as they stand."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from arena.classroom.roster import read_roster
from arena.cli.app import COMMANDS
from tests.classroom.downloads import write_moodle
from tests.driver import QUICK, Arena, write_bot, write_field
from tests.support import ROOT, blocks

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]


def type_in(arena, line):
    """Only a line that needs a shell gets one, since a new process takes a second."""
    if not set(line) & set("|>"):
        return arena(*shlex.split(line, comments=True)[1:]).out
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "ARENA_RESULTS": str(arena.results)}
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", line], env=env, text=True)


@pytest.mark.slow
def test_the_tutorial_beats_highest(arena):
    said = []
    for language, text in blocks("docs/tutorial.md"):
        if language == "python":
            Path("mybot/bot.py").write_text(text)
        elif language == "sh":
            for line in text.splitlines():
                seeded = " --seed tutorial" * (line.split()[1] in ("match", "compare"))
                said.append(type_in(arena, line + seeded))
    won = [game["seats"][0]["place"] < game["seats"][1]["place"] for game in arena.export()]
    assert sum(won[:100]) < 40
    assert sum(won[100:]) > 75
    assert "mybot@2 is better than highest@1" in said[-3]
    assert "'13': 0, 'shaman': 0" in said[-2]
    assert '"action": "ready"' in said[-1]


def type_page(arena, page, quicker=""):
    """`quicker` is added to each tournament."""
    for language, text in blocks(page):
        for line in text.splitlines() if language == "sh" else ():
            type_in(arena, line + quicker * line.startswith("arena tournament"))


@pytest.mark.slow
def test_the_organisers_guide_goes_from_a_download_to_grades(arena):
    write_moodle("download.zip")
    write_bot("fixed")
    type_page(arena, "docs/organising.md", " --rule target=6")
    assert len(Path("grades.csv").read_text("utf-8").splitlines()) == 1 + 4
    assert [bool(each["undone_at"]) for each in arena.json("rulings")] == [False, True, False]
    assert len(list(Path("feedback").glob("*.html"))) == 6
    assert "Spring Cup" in Path("public/tournaments/Fruhjahr-2027.html").read_text("utf-8")
    Path("example.csv").write_text(dict(blocks("docs/organising.md"))["csv"], "utf-8")
    assert len(read_roster(Path("example.csv"))) == 2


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
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
