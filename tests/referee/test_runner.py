"""Whole games between processes: what is recorded, and who is blamed when the host fails."""

import errno
import json
import os
import signal
from dataclasses import replace
from itertools import count

import pytest

from arena.errors import HostError
from arena.records import GameSpec, Slot, log_text
from arena.referee import bot_seat, runner
from arena.referee.forfeits import BARRED
from arena.referee.output import read_answer
from arena.rulesets import LONGEST_LINE
from arena.sandbox import pipes, procfs
from tests.referee.seats import Meddler, started
from tests.sandbox.rig import (
    AMPLE,
    BACKENDS,
    SHORT_GAME,
    eventually,
    is_running,
    launcher_pid,
    under,
)
from tests.support import needs


def faults(outcome):
    return [seat.fault for seat in outcome.seats]


@under(*BACKENDS, "none")
def test_figures_are_recorded(rig):
    bot = rig.prepare("""
        import time
        from manners import play, reply
        request = play(until=2)
        ballast, until = b"x" * (40 << 20), time.process_time() + 0.05
        while time.process_time() < until:
            pass
        print(reply(request), flush=True)
        play()
        """)
    seat = rig.play(bot, rig.rival).seats[0]
    assert seat.cpu_ms >= 50
    assert 40 << 10 < seat.peak_kib < 80 << 10
    if rig.host.backend != "none":
        assert 50 <= seat.slowest_ms <= seat.time_left[0] - seat.time_left[-1] + 1


@under(*BACKENDS, "portable")
def test_last_words_are_logged(rig, monkeypatch):
    monkeypatch.setattr(runner, "_GOODBYE", 60)
    bot = rig.prepare("from manners import play; play(); print('good game', end='')")
    outcome = rig.play(bot, rig.rival)
    assert outcome.seats[0].log == ((len(outcome.moves), "good game"),)


def test_a_transcript_has_every_line_in_order(rig):
    bot = rig.from_zoo("harmless/debug_prints.py")
    outcome = rig.play(bot, rig.rival, transcript=True)
    rivals = [(way, json.loads(line)) for seat, way, line in outcome.transcript if seat == 1]
    assert [way for way, _ in rivals] == ["to", "from"] * (len(rivals) // 2) + ["to"]
    assert (rivals[0][1]["type"], rivals[-1][1]["type"]) == ("start", "end")
    assert (0, "from", "thinking about my next action...") in outcome.transcript


@pytest.mark.parametrize(("excess", "kind"), [(0, None), (1, "flood")])
def test_the_longest_line(rig, excess, kind):
    bot = rig.prepare(f"from manners import play; print('x' * {LONGEST_LINE + excess}); play()")
    fault = rig.play(bot, rig.rival).seats[0].fault
    assert (fault and fault.kind) == kind


@pytest.mark.parametrize("noticed", ["at once", "late"])
def test_replies_sent_ahead_count_whenever_the_death_is_noticed(rig, noticed):
    bot = rig.prepare("""
        from manners import play, reply
        request = play(until=0)
        print(reply(request), '{"id": 1, "action": "13"}', sep="\\n")
        """)

    def wait_for_its_death():
        eventually(lambda: not is_running(started(rig)[0].pid))

    slow_starter = rig.prepare("import time, manners; time.sleep(0.1); manners.play()")
    rival = slow_starter if noticed == "at once" else Meddler(0, wait_for_its_death)
    outcome = rig.play(rival, bot)
    assert outcome.moves[0].actions[1] == "13"
    assert outcome.seats[1].fault == ("crash", 1, "it exited with status 0")


def test_a_bot_that_takes_its_output_back_cannot_block_the_referee(rig, monkeypatch):
    """A bot can reopen its pipe and empty it between our poll and our read. Here we do that."""
    read = os.read

    def read_too_late(descriptor, size):
        if descriptor == started(rig)[0].stderr:
            assert not os.get_blocking(descriptor)
            read(descriptor, size)
        return read(descriptor, size)

    bot = rig.prepare("import os, manners; manners.play(before_reply=lambda: os.write(2, b'.'))")
    meddler = Meddler(1, lambda: monkeypatch.setattr(pipes, "read", read_too_late))
    undoer = Meddler(5, monkeypatch.undo)
    assert faults(rig.play(meddler, bot, undoer)) == [None] * 3


@under("landlock", "portable")
def test_a_bot_that_closes_its_stdin_does_not_break_the_referee(rig):
    bot = rig.prepare("""
        import os, time
        from manners import play, reply
        request = play(until=1)
        os.close(0)
        print(reply(request), flush=True)
        time.sleep(600)
        """)
    assert rig.play(bot, Meddler(), move_ms=100).seats[0].fault.kind == "timeout"


@under(*BACKENDS, "none")
def test_a_killed_launcher_blames_no_bot_and_is_replaced(own_rig):
    rig, pids = own_rig, []

    def kill_the_launcher():
        pids.extend(process._bot_pid for process in started(rig))
        os.kill(launcher_pid(rig), signal.SIGKILL)
        if rig.host.backend != "none":
            eventually(lambda: not any(map(is_running, pids)))

    crasher = rig.from_zoo("forfeiting/exits.py")
    with pytest.raises(HostError, match="launcher"):
        rig.play(Meddler(2, kill_the_launcher), crasher, rig.rival)
    eventually(lambda: not any(map(is_running, pids)))
    assert started(rig) == []
    assert faults(rig.play(rig.rival, rig.rival)) == [None, None]


def test_ctrl_c_gets_through_even_if_the_launcher_went_with_it(own_rig):
    def interrupt():
        own_rig.sandbox._launcher.close()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        own_rig.play(own_rig.rival, Meddler(2, interrupt))
    assert started(own_rig) == []


def test_the_kernels_memory_killer_excuses_one_death_and_not_every_later_one(own_rig, monkeypatch):
    bot = own_rig.from_zoo("forfeiting/kills_itself.py")
    kills = procfs.out_of_memory_kills() + 1000
    launcher_pid(own_rig)
    monkeypatch.setattr(procfs, "out_of_memory_kills", lambda: kills)
    with pytest.raises(HostError, match="ran out of memory"):
        own_rig.play(bot, own_rig.rival)
    assert own_rig.play(bot, own_rig.rival).seats[0].fault.kind == "crash"


@under(*BACKENDS, "none", "portable")
@pytest.mark.parametrize(
    "lost", [{"argv": ("/usr/bin/no-such-runtime",)}, {"folder": "/no/such/folder"}], ids=str
)
def test_a_lost_runtime_or_folder_is_the_hosts_failure(rig, lost):
    with pytest.raises(HostError, match="No such file"):
        rig.play(replace(rig.rival, python_script=False, **lost), rig.rival)
    assert started(rig) == []


@under("bubblewrap")
def test_bubblewraps_own_failure_is_the_hosts(rig):
    bot = replace(rig.rival, runtime=("/no/such/toolchain",), entrants_own=True)
    with pytest.raises(HostError, match=r"bubblewrap.*toolchain"):
        rig.play(bot, rig.rival)


@under("bubblewrap")
def test_a_bot_cannot_pass_its_words_off_as_bubblewraps(rig, monkeypatch):
    needs("cc")
    monkeypatch.setattr("arena.sandbox.bubblewrap.inner_pid", lambda outer: None)  # Too quick.
    bot = rig.from_zoo("forfeiting/blames_bubblewrap.c")
    assert rig.play(bot, Meddler()).seats[0].fault.kind == "crash"


@under("landlock", "portable")
def test_running_out_of_descriptors_is_the_hosts_failure_and_leaks_none(rig, monkeypatch):
    bot, pipe, calls = rig.rival, os.pipe, count()

    def scarce_pipe():
        if next(calls) == 4:
            raise OSError(errno.EMFILE, "Too many open files")
        return pipe()

    rig.play(bot, bot)
    before = set(os.listdir("/proc/self/fd"))
    monkeypatch.setattr(os, "pipe", scarce_pipe)
    with pytest.raises(HostError, match="Too many open files"):
        rig.play(bot, bot)
    assert set(os.listdir("/proc/self/fd")) <= before


def test_the_wall_clock_ceiling_blames_no_bot(rig, monkeypatch):
    monkeypatch.setattr(runner, "ceiling_seconds", lambda limits, seats: 0.1)
    with pytest.raises(HostError, match="overloaded"):
        rig.play(rig.from_zoo("forfeiting/sleeps.py"), rig.rival)
    assert started(rig) == []


def test_a_table_with_a_person_has_no_ceiling(rig, monkeypatch):
    monkeypatch.setattr(runner, "ceiling_seconds", lambda limits, seats: 0)
    outcome = rig.play(rig.rival, Meddler())
    assert (faults(outcome), log_text(outcome.seats[0].log)) == ([None, None], "")


def test_debug_prints_that_mention_an_action_are_not_parsed(rig, monkeypatch):
    parsed = []
    monkeypatch.setattr(bot_seat, "read_answer", lambda x: parsed.append(x) or read_answer(x))
    bot = rig.prepare("""
        from manners import play
        print("".join(f'"action" {number}\\n' for number in range(200_000)))
        play()
        """)
    assert faults(rig.play(bot, rig.rival)) == [None, None]
    assert len(parsed) < 2000


def test_a_transcript_of_millions_of_lines_stays_small(rig):
    bot = rig.prepare("from manners import play; print('\\n' * 3_000_000); play()")
    assert len(rig.play(bot, rig.rival, transcript=True).transcript) < 150_000


def test_a_barred_seat_forfeits_unstarted(rig):
    spec = GameSpec(Slot(1, 1, 1), (), b"seed", SHORT_GAME, AMPLE, barred=(0,))
    outcome = rig.table.play(spec, [replace(rig.rival, argv=("/nowhere",)), rig.rival])
    assert faults(outcome) == [("crash", None, BARRED.detail), None]


def test_a_build_that_has_lost_a_file_blames_no_bot_and_is_built_again(rig):
    source = "# It needs a second file.\nfrom manners import play; play()"
    bot = rig.prepare(source)
    os.remove(f"{bot.folder}/manners.py")
    with pytest.raises(HostError, match="Files have gone"):
        rig.play(bot, rig.rival)
    assert faults(rig.play(rig.prepare(source), rig.rival)) == [None, None]
