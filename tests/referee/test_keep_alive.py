import os
import signal

import pytest

from arena.errors import HostError
from arena.records import log_text
from arena.referee import runner
from arena.sandbox import procfs
from tests.referee.seats import Meddler, started
from tests.sandbox.rig import BACKENDS, eventually, is_running, launcher_pid, under

COUNTS_GAMES = """
    import itertools, sys
    from manners import play, reply
    for game in itertools.count(1):
        if not (start := play(until="start")):
            break
        print("game", game, file=sys.stderr, flush=True)
        print(reply(start), flush=True)
    """


def logs(rig, *bots, keep_alive=True, **limits):
    outcome = rig.play(*bots, keep_alive=keep_alive, **limits)
    assert [seat.fault for seat in outcome.seats] == [None] * len(bots)
    return [log_text(seat.log).strip() for seat in outcome.seats]


@under(*BACKENDS, "none", "portable")
def test_a_process_is_reused_only_when_asked(own_rig):
    bot = own_rig.prepare(COUNTS_GAMES)
    assert logs(own_rig, bot, bot) == ["game 1", "game 1"]
    assert logs(own_rig, bot, bot, bot) == ["game 2", "game 2", "game 1"]
    assert logs(own_rig, bot, bot, keep_alive=False) == ["game 1", "game 1"]


@under(*BACKENDS, "portable")
@pytest.mark.parametrize(
    "name", ["exits_after_end", "floods_after_end", "answers_end", "ignores_end_and_sigterm"]
)
def test_a_bot_that_does_not_survive_end_is_restarted_without_a_fault(own_rig, name):
    bot = own_rig.from_zoo(f"harmless/{name}.py")
    limits = {"start_ms": 400} if name.startswith("ignores") else {}
    for _ in range(2):
        assert logs(own_rig, bot, Meddler(), **limits) == ["", ""]
    assert len(started(own_rig)) <= 1


def test_a_restarted_bot_is_asked_once_in_the_transcript(own_rig):
    bot = own_rig.from_zoo("harmless/exits_after_end.py")
    first, second = (own_rig.play(bot, Meddler(), keep_alive=True, transcript=True) for _ in "12")
    assert [line[:2] for line in first.transcript] == [line[:2] for line in second.transcript]


@under("landlock", "portable")
def test_a_bot_that_dies_while_parked_is_restarted(own_rig):
    bot = own_rig.prepare(COUNTS_GAMES)
    logs(own_rig, bot, Meddler())
    os.kill(started(own_rig)[0].pid, signal.SIGKILL)
    assert logs(own_rig, bot, Meddler())[0] == "game 1"


def test_a_reused_bot_still_forfeits_in_the_game_and_is_not_kept(own_rig):
    bot = own_rig.prepare("import manners; manners.play(until='end'); manners.play(until=2)")
    logs(own_rig, bot, Meddler())
    assert own_rig.play(bot, Meddler(), keep_alive=True).seats[0].fault.kind == "crash"
    assert started(own_rig) == []


@under(*BACKENDS, "portable")
def test_a_parked_bot_is_suspended_and_ends_with_the_sandbox(own_rig):
    bot = own_rig.prepare("import manners; manners.play(until='end')\nwhile True: pass")
    logs(own_rig, bot, Meddler())
    (process,) = started(own_rig)
    pid = process.pid if own_rig.host.portable else process._bot_pid
    eventually(lambda: procfs.status(pid)["Stopped"])
    own_rig.sandbox.close()
    assert not is_running(pid)


def test_a_game_that_fails_keeps_none_of_its_bots_and_spares_the_others(own_rig):
    def fail():
        raise HostError("The host failed.")

    bot, idle = (own_rig.prepare(f"{COUNTS_GAMES}# {name}") for name in ("bot", "idle"))
    logs(own_rig, bot, idle)
    with pytest.raises(HostError):
        own_rig.play(bot, Meddler(2, fail), keep_alive=True)
    assert logs(own_rig, bot, idle) == ["game 1", "game 2"]


def test_bots_parked_with_a_launcher_that_died_cost_no_game(own_rig):
    bot = own_rig.prepare(COUNTS_GAMES)
    logs(own_rig, bot, bot)
    launcher = launcher_pid(own_rig)
    os.kill(launcher, signal.SIGKILL)
    eventually(lambda: not is_running(launcher))
    assert logs(own_rig, bot, bot) == ["game 1", "game 1"]


def test_only_so_many_are_kept(own_rig, monkeypatch):
    monkeypatch.setattr(runner, "_MOST_KEPT", 2)
    for number in range(4):
        logs(own_rig, own_rig.prepare(f"{COUNTS_GAMES}# {number}"), Meddler())
    assert len(started(own_rig)) == 2
