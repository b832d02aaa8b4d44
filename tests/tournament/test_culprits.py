"""One entry that makes its games break down does not stop a tournament."""

from pathlib import Path

import pytest

from tests.driver import QUICK, write_bot

# No known output breaks a real worker, so the workers of this test are given such a flaw.
FLAW = """
from arena.referee import bot_seat
read_answer = bot_seat.read_answer
bot_seat.read_answer = lambda line: 1 / 0 if b"poison" in line else read_answer(line)
"""


@pytest.mark.slow
def test_a_bot_that_ends_its_worker_forfeits_and_is_named(arena, monkeypatch):
    Path("flawed").mkdir()
    Path("flawed/sitecustomize.py").write_text(FLAW)
    monkeypatch.setenv("PYTHONPATH", str(Path("flawed").resolve()))
    field = (write_bot("wolf", "return 'poison'"), "random", "thief")
    rounds = ("--schedule", "round-robin", "--table-size", 2, "--games", 2, "--workers", 1)
    played = arena("tournament", *field, *rounds, *QUICK)
    assert "wolf forfeited its games without being started" in played.err
    faults = [seat["bot"] for game in arena.export() for seat in game["seats"] if seat["fault"]]
    assert (len(arena.export()), faults) == (6, ["wolf"] * 4)
    arena("verify")
