"""The commands and bots in the docs are run as they stand."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.cli.app import COMMANDS
from tests.driver import QUICK, write_field
from tests.support import ROOT, blocks

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]


def type_in(arena, line):
    """Only a line that needs a shell gets one, since a new process takes a second."""
    if not set(line) & set("|>"):
        return arena(*shlex.split(line, comments=True)[1:]).out
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "ARENA_RESULTS": str(arena.results)}
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", line], env=env, text=True)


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


def test_the_organisers_guide_goes_from_zips_to_a_ranking(arena):
    for folder in write_field(6, "sources"):
        shutil.make_archive(f"entries/{Path(folder).name}", "zip", folder)
    Path("entries/broken.zip").write_text("not a zip")
    for language, text in blocks("docs/organising.md"):
        if language == "toml":
            Path("spring.toml").write_text(text)
        for line in text.splitlines() if language == "sh" else ():
            type_in(arena, line)
    assert len(Path("standings.csv").read_text().splitlines()) == 1 + 6
    assert len(Path("games.jsonl").read_text().splitlines()) == 4 * 2 * 4 + 16
    assert "Spring Cup" in Path("public/tournaments/spring.html").read_text("utf-8")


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
