"""docs/training.md, run as it stands."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import blocks


@pytest.mark.slow
def test_the_page_goes_from_training_to_a_submitted_network(arena):
    names = iter(["network.py", "train.py", "bot.py"])
    for language, text in blocks("docs/training.md"):
        if language == "python":
            Path("netbot", next(names)).write_text(text)
        for program, *words in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "python":
                subprocess.run([sys.executable, *words], check=True, timeout=600)
            else:
                arena(*words, *["--seed", "training"] * (words[0] == "match"))
    seats = [seat for game in arena.export() for seat in game["seats"] if seat["bot"] == "netbot"]
    assert [seat["fault"] for seat in seats] == [None] * 60
    # By chance it would come first in about 17.
    assert sum(seat["place"] == 1 for seat in seats) >= 26
