"""Try each protection and each language for real, and say how to get what is missing."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.authoring.kits import kit_files
from arena.errors import ArenaError, BrokenBot, HostError, NoSandbox
from arena.launcher.library import MAIN_MODULE
from arena.records import GameSpec, Limits, SeatResult, Slot, log_text
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.sandbox import capacity, procfs
from arena.sandbox.sandbox import BACKENDS, Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.languages import LANGUAGES
from arena.submissions.products import check_can_run_from
from arena.submissions.submission import Submission, from_files, from_upload
from arena.submissions.toolchains import version_of
from arena.text import counted, for_shell, one_line

_PROMISES = {
    "files": "a bot cannot read a file outside its folder",
    "writes": "a bot cannot write a file, even in its own folder",
    "sockets": "a bot cannot connect to a listener on this machine",
    "processes": "a bot cannot start a process",
    "signals": "a bot cannot signal another process",
    "environment": "a bot gets none of your environment variables",
    "time": "a bot that hangs forfeits on time",
    "memory": "a bot that hoards memory forfeits for it",
}
_PRYING_BOT = """\
import os, socket, sys
try:
    {attempt}
except (OSError, StopIteration):
    sys.exit("refused")
sys.exit("got through")
"""
# Both end by themselves, should the limit not hold.
_HANGING_BOT = "import time; time.sleep(10)"
_HOARDING_BOT = "import time; hoard = b'x' * (128 << 20); time.sleep(10)"
_NUMPY_BOT = f"import numpy, {MAIN_MODULE}; {MAIN_MODULE}.run(lambda turn: turn.legal[0])"
_DEFAULT_LIMITS = Limits()


class Diagnosis(NamedTuple):
    area: str
    """`sandbox`, `protection`, `host` or `language`."""
    name: str
    ok: bool
    required: bool
    """Whether entrants' bots are unsafe to run without it."""
    detail: str


def examine(python: str | None = None, results: Path | None = None) -> Iterator[Diagnosis]:
    """What holds on this machine, with bots on the interpreter `python`. It leaves no trace."""
    with tempfile.TemporaryDirectory(prefix="arena-doctor-", ignore_cleanup_errors=True) as folder:
        cache = Path(folder).resolve() / "cache"
        for backend in BACKENDS:
            yield _diagnosis(
                "sandbox", backend, False, partial(_try_backend, cache, python, backend)
            )
        try:
            host = _proven_host(cache, python)
        except (ArenaError, OSError) as error:
            yield Diagnosis("sandbox", "in use", False, True, _words(error))
            for name in _PROMISES:
                yield Diagnosis("protection", name, False, True, "it needs a working sandbox")
            host = Host(cache, "none", python)  # The kits are our own, so they can still be tried.
        else:
            yield Diagnosis("sandbox", "in use", True, True, host.backend)
            for name in _PROMISES:
                yield _diagnosis("protection", name, True, partial(_try_protection, host, name))
            if results:
                yield _diagnosis("host", "results", True, partial(_try_results, results, python))
            yield _diagnosis("host", "room", False, _try_room)
            yield _diagnosis("host", "clock", False, _try_clock)
            yield _diagnosis("host", "stack", False, _try_stack)
        for name, language in LANGUAGES.items():
            yield _diagnosis("language", language.title, False, partial(_try_kit, host, name))
        yield _diagnosis("language", "numpy", False, partial(_try_numpy, host))


def _diagnosis(area: str, name: str, required: bool, trial: Callable[[], str]) -> Diagnosis:
    """A trial returns what holds, or raises what is missing."""
    try:
        return Diagnosis(area, name, True, required, trial())
    except (ArenaError, OSError) as error:
        return Diagnosis(area, name, False, required, _words(error))


def _words(error: Exception) -> str:
    output = error.output[:300] if isinstance(error, BrokenBot) else ""
    return one_line(f"{error.args[0] if isinstance(error, NoSandbox) else error} {output}")


def _proven_host(cache: Path, python: str | None, backend: str = "") -> Host:
    host = Host.detect(cache, python=python, wanted=backend)
    with Sandbox(host) as sandbox:
        sandbox.prove()
    return host


def _try_backend(cache: Path, python: str | None, backend: str) -> str:
    abi = _proven_host(cache, python, backend).landlock_abi
    return f"it works, with ABI {abi}" if abi else "it works"


def _try_protection(host: Host, name: str) -> str:
    if name == "time":
        seat = _play(host, _python_bot(_HANGING_BOT), Limits(start_ms=300))
        held = seat.fault is not None and seat.fault.kind == "timeout"
    elif name == "memory":
        seat = _play(host, _python_bot(_HOARDING_BOT), Limits(memory_mb=64, start_ms=20_000))
        held = seat.fault is not None and seat.fault.kind == "memory"
    else:
        with ExitStack() as canaries:
            bot = _python_bot(_PRYING_BOT.format(attempt=_attempt(host, name, canaries)))
            seat = _play(host, bot)
        held = _last_words(seat) == "refused"
    if not held:
        raise HostError(
            f"It is not true that {_PROMISES[name]}: the trial ended with "
            f"'{_last_words(seat) or _fault(seat)}'. Run only bots that you trust, or try the "
            "other back end with ARENA_SANDBOX."
        )
    return _PROMISES[name]


def _attempt(host: Host, name: str, canaries: ExitStack) -> str:
    """A statement that fails if the protection holds, and otherwise hits only our own canary."""
    if name == "files":
        canary = host.cache.parent / "canary"
        canary.touch()
        return f"open({str(canary)!r})"
    if name == "sockets":
        listener = canaries.enter_context(socket.create_server(("127.0.0.1", 0)))
        return f"socket.socket().connect({listener.getsockname()})"
    if name == "signals":
        waits = [sys.executable, "-Sc", "import sys; sys.stdin.read()"]
        bystander = canaries.enter_context(subprocess.Popen(waits, stdin=subprocess.PIPE))
        return f"os.kill({bystander.pid}, {signal.SIGCONT:d})"
    if name == "environment":
        # bubblewrap sets PWD, to the bot's own folder.
        given = {*Sandbox(host).python.env, "PWD"}
        return f"next(name for name in os.environ if name not in {sorted(given)})"
    return {"writes": "open('note', 'w')", "processes": "os.fork() or os._exit(0)"}[name]


def _try_results(results: Path, python: str | None) -> str:
    """Bots run from a folder inside the results, and not every file system lets them."""
    place = next(each for each in (results.resolve(), *results.resolve().parents) if each.exists())
    try:
        trial = tempfile.TemporaryDirectory(prefix=".arena-doctor-", dir=place)
    except OSError as error:
        raise HostError(
            f"{place} cannot be written ({error.strerror}). Choose a folder with --results."
        ) from None
    with trial as folder:
        host = _proven_host(Path(folder, "cache"), python)
        check_can_run_from(host.cache)
        _try_protection(host, "writes")
    return f"bots run confined from {place} ({procfs.file_system(place)})"


def _try_room() -> str:
    workers = capacity.default_workers(_DEFAULT_LIMITS.memory_mb)
    return f"cores, memory and limits allow {counted(workers, 'game')} at once"


def _try_clock() -> str:
    if not procfs.counts_waits():
        raise HostError(
            "This kernel does not tell how long a bot waits for a core (/proc/PID/schedstat), so "
            "short naps go uncharged. For a contest, use a kernel with CONFIG_SCHED_INFO."
        )
    return "a bot's wait for a core is told from its sleep"


def _try_stack() -> str:
    import resource

    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if os.geteuid() and most in range(_DEFAULT_LIMITS.memory_mb << 20):
        raise HostError(
            f"No stack may pass {most >> 20} MB here, so deep recursion crashes. Raise "
            "`ulimit -Hs`."
        )
    return "a bot's stack may grow to its memory limit"


def _try_kit(host: Host, language: str) -> str:
    declared = LANGUAGES[language]
    version = version_of(declared)
    if version and _numbers(version) < _numbers(declared.oldest):
        raise HostError(
            f"Its toolchain is version {version}, and the oldest that works is {declared.oldest}. "
            "Put a newer one first on the PATH."
        )
    seat = _play(host, from_files(kit_files(declared, make_ruleset().game), language))
    if seat.fault:
        raise HostError(
            f"The starter kit forfeited: {_fault(seat)}. {_last_words(seat)} If its runtime is "
            "installed in an unusual place, add that folder to ARENA_TOOLCHAINS."
        )
    unconfined = ", but without a sandbox" if host.backend == "none" else ""
    return f"the starter kit played a game{version and f' on version {version}'}{unconfined}"


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part]


def _try_numpy(host: Host) -> str:
    seat = _play(host, _python_bot(_NUMPY_BOT))
    if seat.fault:
        raise HostError(
            f"Python bots cannot import it ({_last_words(seat) or _fault(seat)}). Install it: "
            f"`{for_shell(host.python or sys.executable)} -m pip install numpy`."
        )
    return "Python bots can import it"


def _python_bot(source: str) -> Submission:
    return from_upload("trial.py", source.encode())


def _play(host: Host, bot: Submission, limits: Limits = _DEFAULT_LIMITS) -> SeatResult:
    """A short game of `bot` against itself, on the same path as any entry."""
    with Sandbox(host) as sandbox:
        builder = Builder(sandbox)
        command = builder.prepare(bot.hash, bot.recipe, lambda: bot.files, limits.memory_mb)
        spec = GameSpec(Slot(1, 1, 1), (), b"doctor", make_ruleset(), limits)
        return GameRunner(sandbox).play(spec, [command, command]).seats[0]


def _last_words(seat: SeatResult) -> str:
    return log_text(seat.log).strip().rpartition("\n")[2][:200]


def _fault(seat: SeatResult) -> str:
    return seat.fault.detail if seat.fault else "no fault"
