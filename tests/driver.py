"""Drive the `arena` command as its users do."""

import io
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import psutil

from arena.cli import main
from arena.sioux import CARDS
from arena.store.connection import turn_to_write

QUICK = ("--rule", "target=6")
"""Short games."""
ANSWERS = [*CARDS, "hunter", "accept", "decline"] * 200
"""Typed in turn, these end any game of Sioux."""

_BOT = """\
from arena.bot import run


def choose(turn):
    {body}


run(choose)
# {mark}
"""
_VARYING = ("id", "played_at", "cpu_ms", "slowest_ms", "peak_mb")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Arena:
    def __init__(self, results):
        self.results = Path(results)
        self._started = []

    def __call__(self, *words, status=0, typed=""):
        """Run it in this process, which saves a second of imports. Workers and bots are real."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        handler, code = signal.getsignal(signal.SIGTERM), 0
        with (
            patch.object(sys, "argv", ["arena", *self._arguments(words)]),
            patch.object(sys, "stdin", io.StringIO(typed)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as request:
                code = request.code or 0
            finally:
                signal.signal(signal.SIGTERM, handler)
        ran = Ran(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
        assert ran.status == status, ran
        return ran

    def json(self, *words, status=0):
        return json.loads(self(*words, "--format", "json", status=status).out)

    def apply(self, text="", *flags, status=0):
        """Store a contest. Its games are short, unless `text` has rules of its own."""
        path = self.results.with_name("contest.toml")
        path.write_text(text if "rules" in text else f"rules.target = 6\n{text}", "utf-8")
        return self("contest", "apply", path, *flags, status=status)

    def export(self, *words):
        return [json.loads(line) for line in self("export", *words).out.splitlines()]

    def games(self, *words):
        """The records without what may differ between two runs of the same games."""
        return [_steady(record) for record in self.export(*words)]

    def start(self, *words, **options):
        """Run it as a process of its own, in its own group."""
        process = subprocess.Popen(
            [sys.executable, "-m", "arena", *self._arguments(words)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            **options,
        )
        self._started.append(process)
        return process

    def stop_all(self):
        for process in self._started:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.results / "arena.db", timeout=60)) as database, database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def holding_the_write_lock(self):
        """The turn too, or an arena could be holding that while it waits for the lock."""
        path = self.results / "arena.db"
        with turn_to_write(path), closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield

    def stored_games(self):
        with suppress(sqlite3.OperationalError):
            if (self.results / "arena.db").exists():
                return self.sql("SELECT count(*) FROM game")[0][0]
        return 0

    def _arguments(self, words):
        return ["--results", str(self.results), *map(str, words)]


def _steady(value):
    if isinstance(value, dict):
        return {key: _steady(each) for key, each in value.items() if key not in _VARYING}
    return [_steady(each) for each in value] if isinstance(value, list) else value


def write_bot(folder, body="return turn.rng.choice(turn.legal)", mark=None, **manifest):
    """A Python bot whose `choose` is `body`. Bots with different marks have different content."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bot.py").write_text(_BOT.format(body=body, mark=mark or folder.name))
    if manifest:
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in manifest.items()]
        (folder / "bot.toml").write_text("".join(lines))
    return str(folder)


def write_field(size, folder="entries"):
    return [write_bot(f"{folder}/b{number:02}") for number in range(size)]


def wait_for(condition, seconds=120):
    """The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return result


def workers_of(process):
    found = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.Error):
            if "spawn_main" in " ".join(child.cmdline()):
                found.append(child)
    return found


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
