"""The arena's words for a bot that ran out of time, passed a limit or died.

They hold no measured figure, so that the same game always gets the same record.
"""

from arena.records import Limits
from arena.referee.output import BotLog, hides_answer
from arena.referee.seat import Cause, Forfeit, Request
from arena.sandbox import pipes
from arena.sandbox.command import MOST_THREADS
from arena.sandbox.meter import Memory
from arena.sandbox.process import Exit, Process

CLOSED_STDOUT = Forfeit("crash", "it closed its stdout, so it could not reply", Cause.LEFT_EARLY)
BARRED = Forfeit("crash", "it made games break down again and again, even with no rival")


def flood(what: str) -> Forfeit:
    return Forfeit("flood", f"it printed {what}", Cause.OUTPUT)


def out_of_memory(limits: Limits) -> Forfeit:
    return Forfeit("memory", f"it passed the memory limit of {limits.memory_mb} MB", Cause.MEMORY)


def excess(memory: Memory, process: Process, limits: Limits) -> Forfeit | None:
    """The limit that a running bot has passed, if any."""
    if memory.threads > MOST_THREADS:
        return Forfeit("memory", f"it started more than {MOST_THREADS} threads", Cause.THREADS)
    if memory.hoard:
        return Forfeit("memory", f"it held {memory.hoard}", Cause.KERNEL_OBJECTS)
    at_cap = memory.allocated << 10 > process.command.allocation_cap * 0.95
    return out_of_memory(limits) if memory.peak > limits.memory_mb << 10 or at_cap else None


def death(process: Process, log: BotLog, limits: Limits) -> Forfeit:
    """Why a process ended by itself. Raises HostError if the host is to blame."""
    ending, its_words = process.end(), process.command.out_of_memory
    if (
        ending.signal_name == "SIGSYS"
        or ending.peak_kib > limits.memory_mb << 10
        or (ending.status and its_words and log.ends_with(its_words))
    ):
        return out_of_memory(limits)
    ending = process.post_mortem("".join(text for _, text in log.pieces()))
    return Forfeit("crash", f"it {ending.describe()}", _cause_of_death(ending))


def _cause_of_death(ending: Exit) -> Cause:
    if ending.not_started:
        return Cause.NOT_STARTED
    if ending.used_a_bad_address:
        return Cause.BAD_ADDRESS
    return Cause.DIED if ending.status else Cause.LEFT_EARLY


def silence(
    process: Process, request: Request, half_line: bool, ignored: bytes
) -> tuple[Cause, str]:
    """The likeliest reason why no reply came. `ignored` is its latest debug print of this move."""
    asleep = process.meter.mostly_asleep()
    if process.meter.suspended():
        return Cause.SUSPENDED, "it was stopped by a signal"
    if hides_answer(ignored, request):
        return Cause.LINE_SHARED, "other text stood before the reply on its line"
    if asleep is False:
        cause, hint = Cause.COMPUTING, "it was busy computing"
    elif pipes.has_unread(process.stdin):
        cause, hint = Cause.REQUEST_UNREAD, "it did not read the request from stdin"
    elif half_line:
        cause, hint = Cause.LINE_UNENDED, "it wrote to stdout but did not end the line"
    else:
        cause = Cause.NOT_FLUSHED if asleep else Cause.SILENT
        doing = "sleeping or waiting" if asleep else "computing or waiting"
        hint = f"it was {doing}; if it printed a reply, it must also flush stdout"
    unread = "it printed lines that were ignored, as they are not JSON objects with an action"
    if ignored and asleep is not False:
        return Cause.NOT_JSON, f"{unread}; {hint}"
    return cause, f"{hint}; {unread}" if ignored else hint
