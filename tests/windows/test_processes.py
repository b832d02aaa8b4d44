"""Bots on Windows: their faults, their clocks and their ends."""

import os
import shutil
import signal
from pathlib import Path
from textwrap import dedent

import pytest

from tests.driver import QUICK, is_gone, wait_for, write_bot
from tests.sandbox.rig import ZOO
from tests.windows.wine import on_windows

pytestmark = pytest.mark.slow
PLAY = ("--no-sandbox", "--start-ms", 60_000, *QUICK)
AMPLE = ("--move-ms", 60_000, "--game-ms", 600_000)
PARENT = """
    import subprocess, sys, time
    from manners import play
    child = "import time; print(flush=True); time.sleep(600)"
    subprocess.Popen([sys.executable, "-c", child], stdout=subprocess.PIPE).stdout.readline()
    {then}
    """


def bot(name, source):
    Path(name).mkdir()
    Path(name, "bot.py").write_text(dedent(source))
    Path(name, "bot.toml").write_text('entry = "bot.py"')
    shutil.copy(ZOO / "manners.py", name)
    return name


def from_zoo(kind, *names):
    return [bot(name, (ZOO / kind / f"{name}.py").read_text()) for name in names]


def faults(windows):
    (game,) = windows.export()
    return {seat["bot"]: seat["fault"] and seat["fault"]["detail"] for seat in game["seats"]}


def test_crashes_and_floods_get_their_verdicts(windows):
    bots = from_zoo("forfeiting", "raises", "endless_line", "endless_stderr")
    bots.append(bot("crashes", "import faulthandler; faulthandler._read_null()"))
    bots.append(write_bot("missing", run=["./nothing"]))
    windows("match", *bots, *PLAY, *AMPLE)
    assert faults(windows) == {
        "raises": "it exited with status 1",
        "endless_line": "it printed a line of more than 64 KiB on stdout",
        "endless_stderr": "it printed more than 16 MiB in one game",
        "crashes": "it crashed, as it used memory that is not its own (status 0xC0000005)",
        "missing": "it could not be started: No such file or directory",
    }
    assert 'File "bot.py"' in windows("logs", 1).out


def test_time_limits_hold(windows):
    bots = from_zoo("forfeiting", "sleeps", "spins", "never_ends_its_line")
    blind = 'import time; print(\'{"id": 0, "action": "ready"}\', flush=True); time.sleep(600)'
    windows("match", *bots, bot("deaf", blind), *PLAY, "--move-ms", 500)
    assert all("500 ms for a move" in detail for detail in faults(windows).values())
    assert windows.processes() == []


def test_bad_manners_are_no_fault_also_when_kept_alive(windows):
    names = ("a_byte_at_a_time", "crlf", "megabytes_on_stderr", "exits_after_end")
    bots = from_zoo("harmless", *names)
    pid = write_bot("pid", "import os; print(os.getpid()); return turn.legal[0]")
    windows("match", *bots, pid, "--games", 2, "--workers", 1, "--keep-alive", *PLAY, *AMPLE)
    seats = [seat for game in windows.export("--logs") for seat in game["seats"]]
    assert [seat["fault"] for seat in seats] == [None] * 10
    assert len({n for seat in seats if seat["bot"] == "pid" for n in seat["log"].split()}) == 1
    wait_for(lambda: not windows.processes())


def test_the_pipes_never_block_and_lose_nothing(windows):
    """So a reply that waits is read whole at the next look, and a deaf bot holds nobody up."""
    trial = """
        import contextlib, os
        from arena.sandbox import pipes
        (ours, theirs), poll = pipes.make(inward=False), pipes.poll()
        poll.register(ours, pipes.IN)
        assert poll.poll(1) == []
        os.write(theirs, b"note\\n"), os.write(theirs, b"reply\\n"), os.close(theirs)
        assert poll.poll(0) and pipes.read(ours, 99) == b"note\\nreply\\n"
        assert poll.poll(0) and pipes.read(ours, 99) == b""

        poll.unregister(ours)
        ours, theirs = pipes.make(inward=True)
        poll.register(ours, pipes.OUT)
        sent = pipes.write(ours, bytes(1 << 20))
        with contextlib.suppress(BlockingIOError):
            raise SystemExit(pipes.write(ours, b"more"))
        assert poll.poll(1) == []
        while sent:
            sent -= len(os.read(theirs, 65536))
        assert poll.poll(60_000) and pipes.write(ours, b"more") and os.read(theirs, 9) == b"more"
        """
    process = windows.python("-c", dedent(trial))
    assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_a_lock_is_seen_by_others_and_freed_when_its_holder_is_killed(windows):
    start = "from arena.locking import *; path = Path('é.lock').absolute()\n"
    holder = windows.python("-c", f"{start}with locked(path): print(flush=True); input()")
    holder.stdout.readline()
    waits = "print(is_locked(path), flush=True)\nwith locked(path): pass\nprint(is_locked(path))"
    other = windows.python("-c", start + waits)
    assert other.stdout.readline().strip() == b"True"
    holder.kill()
    assert other.communicate()[0].strip() == b"False"


def test_a_bots_child_ends_with_the_game_while_the_arena_lives_on(windows):
    mark = Path.cwd() / "games"
    counts = f"print(file=(mark := open({on_windows(mark)!r}, 'a+')), flush=True); mark.seek(0)"
    parent = bot("parent", PARENT.format(then=f"{counts}; mark.read()[1:] and time.sleep(600)"))
    windows.start("match", parent, "random", "--games", 2, "--workers", 1, *PLAY, *AMPLE)
    wait_for(lambda: mark.exists() and mark.read_text() == "\n\n")
    # Only the second game's child, behind the virtual environment's redirector.
    assert len(windows.processes("-c", under="results")) == 2


@pytest.mark.parametrize("ending", ["Ctrl-C", "the arena is killed", "its worker is killed"])
def test_nothing_outlives(windows, ending):
    parent = bot("parent", PARENT.format(then="time.sleep(600)"))
    arena = windows.start("match", parent, "random", "--workers", 1, *PLAY, *AMPLE)
    wait_for(lambda: len(windows.processes("-c", under="results")) == 2)
    bots, (worker,) = (
        windows.processes(under="results"),
        windows.processes("--multiprocessing-fork"),
    )
    (main,) = (each for each in windows.processes("arena") if each.pid != arena.pid)
    if ending == "Ctrl-C":  # Wine makes that of this signal. A console sends it to them all.
        for each in (main, worker):
            each.send_signal(signal.SIGINT)
        assert b"Traceback" not in arena.communicate()[1] and arena.returncode == 130
    else:
        os.kill((worker if "worker" in ending else main).pid, signal.SIGKILL)
    wait_for(lambda: all(map(is_gone, [*bots, worker])))
