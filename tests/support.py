"""What tests in every folder share."""

import os
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NERVE = (ROOT / "arena/any_game/plugin/game.py").read_text()
TOOLS = {
    "python": [],
    "javascript": ["node"],
    "typescript": ["node", "esbuild"],
    "c": ["cc"],
    "cpp": ["c++"],
    "java": ["javac"],
    "rust": ["rustc"],
    "go": ["go"],
}


def blocks(page):
    """The language and the text of each fenced block in a page of the docs."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.S | re.M)


def needs(*programs):
    """Skip without an optional program on a user's machine. In CI its absence is a failure."""
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
