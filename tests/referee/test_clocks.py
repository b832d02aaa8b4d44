"""What a bot is charged for. No test asserts wall time, which load would move."""

import os
import time

import pytest

from arena.sandbox import procfs
from arena.sandbox.meter import FairMeter
from tests.referee.seats import Meddler, started
from tests.sandbox.rig import BACKENDS, under

BURN = """
    import os, sys, threading, time
    from manners import play, reply

    def burn(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass
    """


def on_move_two(rig, statement):
    return rig.prepare(f"""{BURN}
    request = play(until=2)
    {statement}
    print(reply(request), flush=True)
    play()
    """)


@under(*BACKENDS)
def test_the_cpu_time_of_every_thread_is_charged(rig):
    bot = on_move_two(
        rig,
        "threads = [threading.Thread(target=burn, args=(0.03,)) for _ in range(3)]; "
        "[thread.start() for thread in threads]; [thread.join() for thread in threads]",
    )
    seat = rig.play(bot, rig.rival).seats[0]
    assert seat.slowest_ms >= 90
    assert seat.time_left[1] - seat.time_left[2] >= 90


def test_time_burnt_between_turns_is_charged(rig):
    bot = rig.prepare(f"""{BURN}
    print(reply(play(until=1)), flush=True)
    burn(0.08)
    play()
    """)
    seat = rig.play(bot, Meddler(1, lambda: time.sleep(0.2))).seats[0]
    assert seat.time_left[0] - seat.time_left[2] >= 75


def test_a_thread_that_spins_while_others_think_costs_only_its_own_bot(rig):
    spinner = rig.prepare(f"""{BURN}
    print(reply(play(until=0)), flush=True)
    threading.Thread(target=burn, args=(600,), daemon=True).start()
    play()
    """)
    # The start has a limit of its own, so this rival may take as long as the spinner needs.
    thinker = rig.prepare(f"""{BURN}
    burn(0.5)
    play()
    """)
    first, second = rig.play(spinner, thinker, move_ms=50).seats
    assert first.fault[:2] == ("timeout", 0)
    assert "between its turns" in first.fault.detail
    assert second.fault is None


def test_sleep_is_charged_though_it_takes_no_cpu_time(rig):
    seat = rig.play(on_move_two(rig, "time.sleep(600)"), rig.rival, move_ms=200).seats[0]
    assert seat.fault.kind == "timeout"
    assert seat.cpu_ms < 200 <= seat.slowest_ms


def test_sleep_in_short_naps_is_charged(rig):
    bot = on_move_two(rig, "while True: time.sleep(0.001)")
    seat = rig.play(bot, rig.rival, move_ms=200).seats[0]
    assert seat.fault.kind == "timeout"
    assert seat.cpu_ms < 150


def test_the_start_is_not_charged_to_the_game(rig):
    bot = rig.prepare(f"""{BURN}
    burn(0.15)
    play()
    """)
    seat = rig.play(bot, rig.rival, move_ms=100, game_ms=100).seats[0]
    assert (seat.fault, seat.time_left[0]) == (None, 100)


@under(*BACKENDS, "portable")
def test_waiting_for_the_referee_is_free(rig):
    """While a person thinks, the reply lies in the pipe."""
    person = Meddler(2, lambda: time.sleep(0.2))
    assert rig.play(person, rig.rival, move_ms=100).seats[1].fault is None


def test_waiting_for_the_referee_to_empty_a_pipe_is_free(rig):
    bot = on_move_two(rig, "os.write(2, bytes(1 << 20))")
    person = Meddler(2, lambda: time.sleep(0.3))
    assert rig.play(person, bot, move_ms=150).seats[1].fault is None


@pytest.mark.parametrize("schedstat", [True, False])
def test_waiting_for_a_core_is_free(own_rig, schedstat, monkeypatch):
    """With four others on its only core, a move of 100 ms takes five times as long."""
    bot = on_move_two(own_rig, "burn(0.1)")
    if not schedstat:
        read = procfs.read
        monkeypatch.setattr(procfs, "read", lambda path: b"" if "schedstat" in path else read(path))
        monkeypatch.setattr(procfs, "counts_waits", procfs.counts_waits.__wrapped__)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        outcome = own_rig.play(*[bot] * 5, move_ms=200)
    finally:
        os.sched_setaffinity(0, cores)
    assert [seat.fault for seat in outcome.seats] == [None] * 5


def test_a_pause_of_the_whole_arena_is_free(rig, monkeypatch):
    bot, look, paused = on_move_two(rig, "time.sleep(0.05)"), FairMeter.observe, []

    def look_after_a_pause(meter):
        if meter.cpu and not paused:  # Once, in the middle of a move.
            paused.extend(started(rig))
            for process in paused:
                process.pause()
            time.sleep(0.6)
            asleep = look(meter)
            for process in paused:
                process.resume()
            return asleep
        return look(meter)

    monkeypatch.setattr(FairMeter, "observe", look_after_a_pause)
    outcome = rig.play(bot, Meddler(), move_ms=400)
    assert paused and outcome.seats[0].fault is None
