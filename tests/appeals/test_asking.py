"""At a real terminal a ruling shows its effect, asks, and checks its conditions again."""

import os
import pty
import select
import subprocess
import sys

import pytest

from tests.driver import QUICK, wait_for, write_bot, write_field

WHY = ("--reason", "Agreed")


class Terminal:
    """A command that has got as far as its question."""

    def __init__(self, arena, *words):
        self._line, theirs = pty.openpty()
        argv = [sys.executable, "-m", "arena", "--results", arena.results, *map(str, words)]
        self._process = subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs)
        self._theirs, self.screen = theirs, ""
        wait_for(lambda: "[y/N]" in self._read() or self._process.poll() is not None)
        assert "[y/N]" in self.screen, self.screen

    def _read(self):
        while select.select([self._line], [], [], 0)[0]:
            self.screen += os.read(self._line, 4096).decode(errors="replace")
        return self.screen

    def answer(self, keys):
        """The exit status."""
        os.write(self._line, keys.encode())
        wait_for(lambda: self._read() and self._process.poll() is not None)
        self._read()
        os.close(self._line)
        os.close(self._theirs)
        return self._process.returncode


@pytest.fixture
def cup(arena):
    flags = ("--name", "cup", "--schedule", "round-robin", "--table-size", 2)
    arena("tournament", *write_field(3), *flags, *QUICK)
    return arena


@pytest.mark.parametrize(("keys", "made"), [("y\n", 1), ("n\n", 0), ("\n", 0)])
def test_only_a_yes_makes_the_ruling(cup, keys, made):
    asked = Terminal(cup, "withdraw", "b00", "--tournament", "cup", *WHY)
    assert "Tournament cup: the leaders change" in asked.screen
    assert "b00 has withdrawn from cup. Make this ruling?" in asked.screen
    assert cup.json("rulings") == []
    assert asked.answer(keys) == 1 - made
    assert len(cup.json("rulings")) == made


@pytest.mark.slow
def test_a_rerun_is_refused_if_its_game_was_replaced_during_the_question(cup):
    asked = Terminal(cup, "rerun", 1, "--replace", *WHY)
    bot = cup.export()[0]["seats"][0]["bot"]
    fix = ("--bot", bot, "--with", write_bot("fixed"), "--replace")
    cup("rerun", "--tournament", "cup", *fix, *WHY)
    before = cup.export()
    assert asked.answer("y\n") == 2
    assert "have changed" in asked.screen
    assert cup.export() == before
    assert cup.json("verify")["ok"]


@pytest.mark.slow
def test_what_another_shell_did_during_the_question_is_not_done_twice(cup):
    for words, refusal in ("withdraw b00", "ruling 1 already"), ("undo 1", "undone already"):
        asked = Terminal(cup, *words.split(), *WHY)
        cup(*words.split(), *WHY)
        assert asked.answer("y\n") == 2
        assert refusal in asked.screen
    assert len(cup.json("rulings")) == 1
