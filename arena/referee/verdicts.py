"""The arena's words for a bot that ran out of time or died.

They hold no measured figure, so that the same game always gets the same record.
"""

import re
import signal

from arena.records import Limits
from arena.referee.output import BotLog
from arena.referee.seat import Forfeit
from arena.sandbox.meter import Meter
from arena.sandbox.process import Exit

# How Python, Java, Node, C++ and Rust say that an allocation failed.
_OUT_OF_MEMORY = re.compile(
    rb"^[\w.]*MemoryError\b|java\.lang\.OutOfMemoryError|FATAL ERROR: .*out of memory"
    rb"|Array buffer allocation failed|std::bad_alloc|memory allocation of \d+ bytes failed",
    re.MULTILINE,
)

CLOSED_STDOUT = Forfeit("crash", "it closed its stdout, so it could not reply")


def out_of_memory(limits: Limits) -> Forfeit:
    return Forfeit("memory", f"it passed the memory limit of {limits.memory_mb} MB")


def death(ending: Exit, log: BotLog, limits: Limits) -> Forfeit:
    """Why a process ended by itself."""
    if (
        ending.status == -signal.SIGSYS
        or ending.peak_kib > limits.memory_mb << 10
        or (ending.status and log.ends_with(_OUT_OF_MEMORY))
    ):
        return out_of_memory(limits)
    return Forfeit("crash", f"it {ending.describe()}")


def timeout_hint(meter: Meter, unread: bool, half_line: bool, ignored: bool) -> str:
    """The likeliest reason why no reply came, from what we saw of the bot."""
    asleep = meter.mostly_asleep()
    if meter.suspended():
        hint = "it was stopped by a signal"
    elif asleep is False:
        hint = "it was busy computing"
    elif unread:
        hint = "it did not read the request from stdin"
    elif half_line:
        hint = "it wrote to stdout but did not end the line"
    else:
        waiting = "it was sleeping or waiting; " if asleep else ""
        hint = f"{waiting}if it printed a reply, it must also flush stdout"
    if ignored:
        hint += "; it printed lines that were ignored, as they are not JSON objects with an action"
    return hint
