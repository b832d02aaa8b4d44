"""What lets a server run for a month alone: its health route, its backups, and its unit."""

import configparser
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from arena.errors import HostError, InputError
from arena.store import backups
from arena.store.database import Database
from tests.driver import Arena, is_gone, wait_for, workers_of
from tests.support import ROOT, needs
from tests.web.hosting import Server, give, source

UNIT = ROOT / "docs/sioux-arena.service"
PROGRAM = "/opt/sioux-arena/bin/arena"
IMITATED = {"NoNewPrivileges", "ProtectSystem", "ProtectHome", "PrivateTmp"}
NO_RESTRICTION = {
    *("User", "StateDirectory", "StateDirectoryMode", "WorkingDirectory", "ExecStart", "Restart"),
    *("RestartSec", "SuccessExitStatus", "KillMode", "OOMPolicy", "TasksMax", "LimitNOFILE"),
}


def health(server):
    return server.http.get("api/health")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "work"), [((), ["judge", "tries"]), (("--no-uploads", "--ladder"), ["ladder"])]
)
def test_health_fails_while_some_work_is_frozen_or_dead(arena, flags, work):
    arena.apply()
    server = Server(arena, *flags)
    assert health(server).json() == {"ok": True, "running": work}
    wait_for(lambda: len(workers_of(server.process)) == len(work))
    for process in workers_of(server.process):
        process.kill()
    wait_for(lambda: all(f"the {each}" in health(server).text for each in work))
    assert health(server).status_code == 503
    wait_for(lambda: health(server).is_success)

    process, *_ = workers_of(server.process)
    process.suspend()
    wait_for(lambda: health(server).status_code == 503)
    process.resume()
    wait_for(lambda: health(server).is_success)
    said = server.stop()
    assert all(f"The {each} stopped" in said for each in work)


@pytest.fixture
def rotation(arena, tmp_path):
    """Two old copies and a file of the organiser's, with a function that makes a new copy."""
    arena.apply("title = 'Cup'")
    made = backups.Rotation(tmp_path / "backups", hours=1, keep=2)
    with closing(Database(arena.results)) as database:
        made.prepare(database)
        for name in ("arena-20010101T000000Z.db", "arena-20010102T000000Z.db", "arena-mine.db"):
            database.back_up(made.folder / name)
            os.utime(made.folder / name, (0, 0))
        yield made, lambda: backups.back_up(database, made)


def test_only_the_oldest_of_our_own_copies_go(rotation, tmp_path):
    rotation, back_up = rotation
    assert rotation.is_due()
    back_up()
    older, newest = rotation.made()
    assert older.name == "arena-20010102T000000Z.db"
    assert (rotation.folder / "arena-mine.db").exists()
    assert not rotation.is_due()
    (restored := Arena(tmp_path / "restored")).results.mkdir()
    newest = newest.rename(restored.results / newest.name)
    assert "give it that name" in restored("verify", status=1).err
    newest.rename(restored.results / "arena.db")
    assert restored.json("contest", "show")["title"] == "Cup"


def test_a_server_on_other_results_refuses_the_folder(rotation, arena):
    folder, other = rotation[0].folder, Arena("other")
    (folder / "backups-of.txt").unlink()  # As when only the copies are brought back.
    refusal = other("serve", "--port", 0, "--backups", folder, status=2).err
    assert "a backup of other results" in refusal
    assert not other.results.exists()
    with closing(Database(arena.results)) as database:
        rotation[0].prepare(database)


def test_a_copy_of_the_results_gets_the_folder_only_when_told(rotation, arena):
    shutil.copytree(arena.results, "spare")
    with closing(Database(Path("spare"))) as spare:
        with pytest.raises(InputError, match=f"for the backups of {arena.results}"):
            rotation[0].prepare(spare)
        (rotation[0].folder / "backups-of.txt").unlink()
        rotation[0].prepare(spare)


def test_a_copy_that_cannot_be_read_is_left_alone(rotation):
    rotation, back_up = rotation
    (torn := rotation.folder / "arena-19990101T000000Z.db").write_text("torn" * 999)
    assert rotation.is_due()
    back_up()
    assert torn.exists()
    assert len(rotation.made()) == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(("--keep-backups", 3), "Add --backups DIR"), (("--backups", "a-file"), "it is a file")],
)
def test_backups_that_would_not_be_made_are_refused(arena, flags, cause):
    Path("a-file").touch()
    assert cause in arena("serve", "--port", 0, *flags, status=2).err


@pytest.mark.slow
def test_a_server_whose_results_are_moved_stores_nothing_and_begins_no_others(arena):
    arena.apply("sign_up.open = true")
    server = Server(arena, "--ladder", rules=())
    token = server.sign_up("Otters")["token"]
    wait_for(arena.stored_games)
    arena.results.rename("moved")
    assert "moved or deleted" in server.refusal("GET", "health", None, 503)
    server.sign_up("Beavers", status=503)
    server.send(token, "lutra.py", source(), status=503)
    refused = f"The ladder stays stopped: {arena.results / 'arena.db'} was moved"
    (patience := threading.Timer(60, server.process.terminate)).start()
    assert any(refused in line for line in server.process.stderr)
    patience.cancel()
    server.stop()
    assert not (arena.results / "arena.db").exists()
    assert Arena("moved").json("verify")["ok"]


def test_new_results_in_the_same_place_are_refused_but_restored_ones_are_not(rotation, arena):
    rotation, back_up = rotation
    back_up()
    kept = rotation.made()
    arena.results.rename("lost")
    refusal = arena("serve", "--port", 0, "--backups", rotation.folder, status=2).err
    assert "a backup of other results" in refusal
    arena.apply("title = 'Next year'")
    with closing(Database(arena.results)) as database:
        rotation._replace(folder=Path("elsewhere")).prepare(database)
        with pytest.raises(InputError, match="a backup of other results"):
            rotation.prepare(database)
    assert rotation.made() == kept

    shutil.rmtree(arena.results)
    arena.results.mkdir()
    shutil.copy(kept[-1], arena.results / "arena.db")
    with closing(Database(arena.results)) as database:
        rotation.prepare(database)


def test_a_damaged_copy_pushes_no_good_one_out(rotation, monkeypatch):
    rotation, back_up = rotation
    before = rotation.made()
    monkeypatch.setattr(Database, "back_up", lambda _, target: target.write_text("torn" * 999))
    with pytest.raises(HostError, match="older ones stay"):
        back_up()
    assert rotation.made() == before


@pytest.mark.slow
def test_a_server_rotates_its_backups(arena):
    give(arena, "otters", "lutra")
    flags = ("--backups", "copies", "--backup-hours", 0.001, "--keep-backups", 1)
    server = Server(arena, "--ladder", *flags)
    (first,) = wait_for(lambda: list(Path("copies").glob("*.db")))
    wait_for(lambda: not first.exists())
    assert "backup" in health(server).json()["running"]
    assert "warning" not in server.stop()
    max(Path("copies").glob("*.db")).rename("copies/arena.db")
    assert Arena("copies").json("verify")["ok"]


def service():
    unit = configparser.ConfigParser()
    unit.optionxform = str
    unit.read(UNIT, "utf-8")
    return unit["Service"]


def test_systemd_finds_nothing_to_say_of_the_unit(tmp_path):
    needs("systemd-analyze")
    installed = Path(sys.executable).with_name("arena")
    (copy := tmp_path / UNIT.name).write_text(UNIT.read_text().replace(PROGRAM, str(installed)))
    ran = subprocess.run(["systemd-analyze", "verify", copy], capture_output=True, text=True)
    assert (ran.returncode, UNIT.name in ran.stdout + ran.stderr) == (0, False), ran


@pytest.mark.slow
def test_the_units_command_plays_confined_under_its_restrictions_and_stops_cleanly(arena, tmp_path):
    needs("bwrap")
    assert set(service()) == IMITATED | NO_RESTRICTION, "imitate the new setting below"
    program, *words = shlex.split(service()["ExecStart"])
    assert program == PROGRAM
    give(arena, "otters", "lutra")
    arena.apply("table_size = 2")
    # bwrap always forbids new privileges. What is ours comes back after the folders are hidden.
    jail = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"]
    for hidden in ("/tmp", "/var/tmp", "/home", "/root"):
        jail += ["--tmpfs", hidden]
    for ours in (sys.base_prefix, sys.prefix, ROOT):
        jail += ["--ro-bind", ours, ours]
    jail += ["--bind", tmp_path, tmp_path, "--unsetenv", "TMPDIR", "--die-with-parent"]
    command = [*jail, sys.executable, "-m", "arena", *words, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: process.poll() is not None or arena.stored_games() >= 5)
            wait_for(lambda: process.poll() is not None or list(Path("backups").glob("*.db")))
            server, *family = psutil.Process(process.pid).children(recursive=True)
            server.send_signal(signal.SIGTERM)
            assert "warning" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == int(service()["SuccessExitStatus"])
    wait_for(lambda: all(map(is_gone, family)))
    games = arena.export()
    assert "none" not in {game["sandbox"] for game in games}
    assert not any(seat["fault"] for game in games for seat in game["seats"])
