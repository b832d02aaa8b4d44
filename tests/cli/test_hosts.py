"""The command on unusual machines, in unusual folders and with unusual files."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena.cli.app import COMMANDS
from tests.driver import QUICK, write_bot
from tests.web.hosting import Server

AS_ON_WINDOWS = """
import os, select, signal, socket, sys
import asyncio, subprocess  # These choose their ways by the platform's name.
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
for module, names in (
    (os, "fork getuid geteuid killpg sched_getaffinity sysconf statvfs getloadavg nice"),
    (signal, "SIGKILL SIGSTOP SIGCONT SIGSYS SIGBUS SIGHUP pthread_sigmask"),
    (select, "poll POLLIN POLLOUT"),
    (socket, "AF_UNIX SCM_RIGHTS"),
):
    for name in names.split():
        delattr(module, name)
from arena.cli import main
for line in sys.stdin:
    sys.argv[1:] = line.split()
    try:
        main()
    except SystemExit as end:
        print(f"\\nstatus {end.code or 0}: {line}", end="", file=sys.stderr)
"""
NOT_TEXT = os.fsdecode(b"caf\xe9")


def on_windows(arena, *commands):
    env = os.environ | {"ARENA_RESULTS": str(arena.results)}
    typed = "".join(f"{command}\n" for command in commands)
    argv = [sys.executable, "-c", AS_ON_WINDOWS]
    ran = subprocess.run(argv, input=typed, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stderr


@pytest.mark.slow
def test_on_windows_the_reports_work_and_the_rest_points_to_wsl(arena):
    arena("tournament", "random", "thief", "--name", "cup", "--table-size", 2, *QUICK)
    working = ["leaderboard", "standings", "head-to-head", "bots", "games", "tournaments"]
    working += ["export", "verify", "new fox", "replay 1", "logs 1", "site pages"]
    refused = [
        "match fox random",
        "check fox",
        "tournament fox random thief timid",
        "submit fox",
        "doctor",
    ]
    said = on_windows(arena, *working, *refused, *(f"{name} --help" for name in COMMANDS))
    assert all(f"status 0: {command}\n" in said for command in working), said
    assert all(f"work here.\n\nstatus 1: {command}\n" in said for command in refused), said


@pytest.mark.slow
def test_on_windows_a_bot_can_be_uploaded_but_not_served(arena):
    server = Server(arena)
    upload = f"submit {write_bot('fox')} --server {server.url} --token {server.team('reds')}"
    said = on_windows(arena, upload, "serve --port 0")
    assert "status 0: submit" in said and "WSL2" in said


def test_an_entrys_files_in_the_working_folder_are_never_imported(arena):
    for name in ("copy", "pickle", "signal", "typing", "multiprocess"):
        Path(f"{name}.py").write_text("open('imported', 'w')")
    process = arena.start("match", "random", "thief", *QUICK)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert not Path("imported").exists()


def test_a_name_that_is_not_utf8_is_refused_and_such_a_folder_is_fine(arena, monkeypatch):
    monkeypatch.chdir(write_bot(f"{NOT_TEXT}/fox", mark="-"))
    arena("match", ".", "random", *QUICK)
    for words in (
        "match X random",
        "check X",
        "resume X",
        "standings X",
        "head-to-head X",
        "games --bot X",
        "leaderboard --tournament X",
        "disqualify X",
        "team add X",
        "tournament random thief --name X",
    ):
        assert "caf" in arena(*words.replace("X", NOT_TEXT).split(), status=2).err, words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + ".a" * 20_000 + " = 1", "over 32 parts"),
        ("[" + '"a".' * 20_000 + "a]", "over 32 parts"),
        ("seed = 0x" + "f" * 5000, "over 100 digits"),
        ("[rules]\ntarget = " + "9" * 5000, "over 100 digits"),
        ('field = ["a\\u0000*"]', "NUL"),
        ("[rules]\ntarget = " + "[" * 200 + "]" * 200, "nested over 32 deep"),
        ('field = ["*/*/*/*/*/*"]', "simpler pattern"),
    ],
    ids=range(7),
)
def test_a_hostile_event_file_is_refused(text, cause, arena):
    Path("event.toml").write_text(text)
    assert cause in arena("tournament", "--config", "event.toml", status=2).err


def test_an_endless_event_file_is_refused(arena):
    assert "over 1 MB" in arena("tournament", "--config", "/dev/zero", status=2).err


def test_verify_does_not_vouch_for_a_file_that_is_cut_short_or_empty(arena):
    assert "nothing was verified" in arena("verify").out
    arena("match", "random", "thief", *QUICK)
    database = arena.results / "arena.db"
    os.truncate(database, database.stat().st_size // 2)
    said = arena("verify", status=1).err
    assert "cut short. Restore a backup" in said and "arena verify" not in said
    os.truncate(database, 0)
    assert "is empty" in arena("verify", status=1).err
