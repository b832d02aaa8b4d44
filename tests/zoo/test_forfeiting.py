"""Each fault gets its kind and its true cause, and costs nobody else the game."""

from dataclasses import replace

import pytest

from arena.records import log_text
from tests.referee.seats import Meddler
from tests.sandbox.rig import BACKENDS, under
from tests.support import needs

# Only the limit under test is tight. A rival needs about a hundredth of it.
MOVE, START, GAME = {"move_ms": 150}, {"start_ms": 500}, {"game_ms": 150}
NO_MEMORY = "it passed the memory limit of 96 MB"
TOOLS = {"c": ["cc"], "js": ["node"], "java": ["javac"]}

VERDICTS = [
    ("never_flushes.py", START, "timeout", ["start within the limit of 500 ms", "flush"]),
    ("never_reads_stdin.py", START, "timeout", ["start", "did not read the request"]),
    ("never_ends_its_line.py", MOVE, "timeout", ["150 ms for a move", "did not end the line"]),
    ("prints_a_bare_card.py", MOVE, "timeout", ["for a move", "lines that were ignored"]),
    ("sleeps.py", MOVE, "timeout", ["150 ms for a move", "sleeping"]),
    ("spins.py", MOVE, "timeout", ["150 ms for a move", "busy computing"]),
    ("stops_itself.py", MOVE, "timeout", ["150 ms for a move", "stopped by a signal"]),
    ("legal_but_slow.py", GAME, "timeout", ["used up its 150 ms for the whole game"]),
    ("closes_stdout.py", MOVE, "crash", ["closed its stdout"]),
    ("exits.py", {}, "crash", ["exited with status 3"]),
    ("raises.py", {}, "crash", ["exited with status 1"]),
    ("segfaults.py", {}, "crash", ["signal 11 (SIGSEGV)"]),
    ("kills_itself.py", {}, "crash", ["signal 9 (SIGKILL)"]),
    ("blames_bubblewrap.c", {}, "crash", ["exited with status 1"]),
    ("answers_twice.py", {}, "protocol", ["answer twice", "id was 3"]),
    ("null_action.py", {}, "protocol", ["action was null"]),
    ("illegal_card.py", {}, "illegal", ['"19", which was not among the legal ones']),
    ("endless_line.py", {}, "flood", ["a line of more than 64 KiB"]),
    ("endless_stderr.py", {}, "flood", ["more than 16 MiB"]),
    ("endless_debug_prints.py", {}, "flood", ["more than 16 MiB"]),
    ("hoards_memory.py", {}, "memory", [NO_MEMORY]),
    ("hoards_memory.js", {}, "memory", [NO_MEMORY]),
    ("hoards_memory.java", {}, "memory", [NO_MEMORY]),
    ("hoards_memory.c", {}, "memory", [NO_MEMORY]),
    ("asks_for_a_terabyte.py", {}, "memory", [NO_MEMORY]),
    ("floods_threads.py", {}, "memory", ["more than 128 threads"]),
    ("hoards_stack.c", {}, "memory", [NO_MEMORY]),
    ("hoards_timers.py", {}, "memory", ["more than 256 timers and pending signals"]),
    ("hoards_signals.py", {}, "memory", ["more than 256 timers and pending signals"]),
    ("hoards_pipes.py", {}, "memory", ["more than 64 pipes"]),
    ("hoards_sockets.py", {}, "memory", ["more than 64 sockets"]),
    ("hoards_watches.py", {}, "memory", ["more than 1,024 epoll watches"]),
    ("endless_near_replies.py", {}, "flood", ["100,000 lines that look like replies"]),
]


def sole_forfeit(rig, bot, **limits):
    """Seat `bot` between two rivals, see that they are unharmed, and return its result."""
    outcome = rig.play(rig.rival, bot, rig.rival, memory_mb=96, **limits)
    assert len(outcome.summary["winters"]) == 3
    for number in (0, 2):
        rival = outcome.seats[number]
        assert (rival.fault, rival.log) == (None, ())
        assert rival.place <= 2
        asked = sum(move.actions[number] is not None for move in outcome.moves)
        assert len(rival.time_left) == asked
    assert outcome.seats[1].place == 3
    return outcome.seats[1]


@under(*BACKENDS)
@pytest.mark.parametrize(
    ("name", "limits", "kind", "causes"), VERDICTS, ids=[v[0] for v in VERDICTS]
)
def test_verdict(rig, name, limits, kind, causes):
    needs(*TOOLS.get(name.partition(".")[2], ()))
    fault = sole_forfeit(rig, rig.from_zoo(f"forfeiting/{name}", 96), **limits).fault
    assert fault.kind == kind, fault
    assert all(cause in fault.detail for cause in causes), fault
    at_the_start = limits is START or not name.endswith(".py")
    assert (fault.move is None) == at_the_start


@under(*BACKENDS, "none", "portable")
def test_syntax_error(rig):
    seat = sole_forfeit(rig, rig.prepare("def choose(:\n"))
    assert seat.fault == ("crash", None, "it exited with status 1")
    assert "SyntaxError" in log_text(seat.log)


@under(*BACKENDS, "none", "portable")
def test_a_command_that_cannot_start(rig):
    seat = sole_forfeit(rig, rig.prepare({"bot.toml": 'run = ["./missing"]'}))
    assert seat.fault == ("crash", None, "it could not be started: No such file or directory")


@under(*BACKENDS)
def test_names_too_long_for_a_command_are_the_bots_fault(rig):
    bot = replace(rig.rival, argv=(*rig.rival.argv, "x" * 200_000), python_script=False)
    assert "could not be started: Argument list too long" in sole_forfeit(rig, bot).fault.detail


def test_what_a_bot_printed_is_in_its_log_and_not_in_the_verdict(rig):
    seat = sole_forfeit(rig, rig.from_zoo("forfeiting/raises.py"))
    assert "ValueError: a private thought" in log_text(seat.log)
    assert "private" not in seat.fault.detail


@under("none", "portable")
@pytest.mark.parametrize(
    ("name", "limits", "cause"),
    [
        ("never_reads_stdin", START, "REQUEST_UNREAD"),
        ("sleeps", MOVE, "SILENT"),
        ("spins", MOVE, "SILENT"),
        ("segfaults", {}, "BAD_ADDRESS"),
        ("kills_itself", {}, "DIED"),
        ("closes_stdout", {}, "LEFT_EARLY"),
        ("endless_line", {}, "OUTPUT"),
        ("endless_stderr", {}, "OUTPUT"),
    ],
)
def test_verdicts_without_a_sandbox(rig, name, limits, cause):
    # This clock is the wall's, so a rival would be at the mercy of the machine's load.
    seat = rig.play(rig.from_zoo(f"forfeiting/{name}.py"), Meddler(), **limits).seats[0]
    assert seat.cause == cause


@under(*BACKENDS)
def test_a_hoard_of_timers_leaves_a_rival_its_own(rig):
    timers = """
        import ctypes
        from manners import libc, play
        make = lambda: libc("timer_create", 1, None, ctypes.byref(ctypes.c_void_p()))
        ctypes.CDLL("librt.so.1", ctypes.RTLD_GLOBAL)
        """
    hoarder = rig.prepare(f"{timers}[make() for _ in range(2000)]; play()")
    outcome = rig.play(rig.prepare(f"{timers}play(before_reply=make)"), hoarder)
    assert outcome.seats[0].fault is None


def test_what_sockets_can_hold_counts_as_memory(rig):
    bot = """
        import socket, time
        from manners import play
        pairs, until = [socket.socketpair() for _ in range({})], time.process_time() + 0.03
        while time.process_time() < until:
            pass
        play()
        """
    few, many = rig.play(rig.prepare(bot.format(0)), rig.prepare(bot.format(30))).seats
    assert many.fault is None and many.peak_kib > few.peak_kib + 60 * 100
