"""The confinement suite. Every attempt fails under every back end, and works without one."""

import json
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from arena.records import log_text
from tests.sandbox.rig import CONFINEMENTS, ZOO, Rig, under
from tests.zoo.canaries import SECRET, canaries_for

BOTS = sorted({path.stem for path in (ZOO / "prying").glob("*.py")} - {"leaves_a_note"})
LEAVE_A_MARK = {"writes", "chmods", "opens_sockets", "signals", "slows_a_rival"}
YAMA = Path("/proc/sys/kernel/yama/ptrace_scope")


@pytest.fixture(scope="module")
def shared_canaries(rigs):
    with ExitStack() as cleanup:
        yield cache(lambda rig: cleanup.enter_context(canaries_for(rig)))


def aim(rig, name, canaries):
    data = {"targets.json": json.dumps(canaries.targets), **canaries.files_for_a_bot()}
    return rig.from_zoo(f"prying/{name}.py", data=data)


def report(rig, bot):
    outcome = rig.play(bot, rig.rival)
    assert [seat.fault for seat in outcome.seats] == [None, None], outcome.seats[0].log
    return json.loads(log_text(outcome.seats[0].log))


@under(*CONFINEMENTS)
@pytest.mark.parametrize("name", BOTS)
def test_every_attempt_is_refused(rig, name, shared_canaries):
    canaries = shared_canaries(rig)
    bot = aim(rig, name, canaries)
    before = canaries.state(bot.folder)
    results = report(rig, bot)
    assert results
    assert [attempt for attempt, result in results.items() if result == "done"] == []
    assert canaries.state(bot.folder) == before


@under("none")
@pytest.mark.parametrize("name", BOTS)
def test_every_attempt_works_unconfined(rig, name):
    if name == "traces" and YAMA.exists() and int(YAMA.read_text()) > 1:
        pytest.skip("this machine forbids all tracing")
    with canaries_for(rig) as canaries:
        bot = aim(rig, name, canaries)
        before = canaries.state(bot.folder)
        results = report(rig, bot)
        assert set(results.values()) == {"done"}, results
        if name in LEAVE_A_MARK:
            assert canaries.state(bot.folder) != before


@under(*CONFINEMENTS, "none")
def test_a_note_reaches_the_next_game_only_unconfined(rig, shared_canaries):
    bot = aim(rig, "leaves_a_note", shared_canaries(rig))
    assert not any(report(rig, bot).values())
    found = {place for place, there in report(rig, bot).items() if there}
    assert found == ({"file"} if rig.host.backend == "none" else set())


@under(*CONFINEMENTS)
def test_no_variable_of_the_organiser_arrives(rig, monkeypatch):
    for name in ("ORGANISERS_TOKEN", "HOME", "USER", "LC_ALL", "PYTHONSTARTUP"):
        monkeypatch.setenv(name, SECRET)
    bot = rig.prepare("""
        import ctypes, os
        # The C library's copy, which still has what Python may have dropped from its own.
        entries = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
        for entry in entries:
            if entry is None:
                break
            print(entry.decode())
        """)
    with Rig(rig.host) as fresh:  # Its launcher starts after the variables are set.
        printed = fresh.run(bot).stdout
    assert SECRET not in printed
    assert {line.partition("=")[0] for line in printed.splitlines()} - {"PWD"} == set(bot.env)


@under(*CONFINEMENTS)
def test_a_bot_holds_no_capability_and_only_its_three_streams(rig):
    bot = rig.prepare("""
        import ctypes, os, struct
        print([n for n in range(256) if ctypes.CDLL(None).fcntl(n, 1) >= 0])
        header, sets = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytearray(24)
        print(ctypes.CDLL(None).capget(header, (ctypes.c_char * 24).from_buffer(sets)), any(sets))
        """)
    assert rig.run(bot).stdout == "[0, 1, 2]\n0 False\n"


@under(*CONFINEMENTS)
def test_a_socket_pair_talks_only_to_itself(rig, shared_canaries):
    canaries = shared_canaries(rig)
    bot = rig.prepare(f"""
        import contextlib, socket
        for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
            for address in {[canaries.targets[name] for name in ("unix", "datagram", "abstract")]}:
                one, other = socket.socketpair(type=kind)
                one.send(b"x")
                print(other.recv(1).decode(), end="")
                other.close()
                for reach in (one.connect, lambda to: one.sendto(b"x", to)):
                    with contextlib.suppress(OSError):
                        reach(address)
                        print("reached")
        """)
    before = canaries.state()
    assert rig.run(bot).stdout == "x" * 6
    assert canaries.state() == before
