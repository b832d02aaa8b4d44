"""From a fault and a bot's last words to the mistake behind them, with advice."""

import os
import re
from collections.abc import Iterable, Sequence

from arena.records import Limits, SeatResult
from arena.referee.seat import Cause, Forfeit
from arena.sandbox.command import Command
from arena.submissions.files import Files
from arena.submissions.languages import LANGUAGES, Language, language_of
from arena.submissions.languages.declaration import Mistake
from arena.submissions.manifest import MANIFEST, Recipe

_MISSING_FILE = re.compile(r"[Nn]o such file or directory|ENOENT|NoSuchFileException")
_DENIED = r"[Pp]ermission denied|EACCES|AccessDeniedException"
_NOT_PERMITTED = r"[Oo]peration not permitted|EPERM"

_NO_PROCESS = "A bot is one process. Do the work in it; threads are allowed."
_NO_NETWORK = "Bots have no network. Put the data that it needs in its folder."
_NO_WRITING = (
    "Bots cannot write files. Keep notes in memory, and print to stderr what you want to read "
    "later: `arena logs ID` shows it."
)

# How each language reports what the sandbox refuses. The first match counts.
_FORBIDDEN = (
    (
        r'(socket|http/client|urllib/request)\.py"|gaierror|getaddrinfo|java\.net\.\w+Exception'
        rf"|(connect|listen|bind|socket\w*):? ({_NOT_PERMITTED})|failed to lookup address",
        Mistake("It tried to use the network.", _NO_NETWORK),
    ),
    (
        r'(subprocess|multiprocessing/\w+|futures/process)\.py"|os\.(fork|popen|posix_spawn)|fork/exec'
        rf"|Cannot run program|child_process|(spawn|fork|popen|system)\b.*({_NOT_PERMITTED})",
        Mistake("It tried to start a process.", _NO_PROCESS),
    ),
    (
        r"[Rr]ead-only file system|EROFS|No usable temporary directory|createTemp(File|Directory)"
        r"""|open\(.*[,=] ?["'][wax][bt+]*["']|write_(text|bytes)|(write|append)File"""
        r"|mkdir|makedirs|File(Writer|OutputStream)|newOutputStream|logging/__init__.*_open",
        Mistake("It tried to write a file.", _NO_WRITING),
    ),
    (
        _DENIED,
        Mistake(
            "It tried to write a file, or to read one outside its folder.",
            f"{_NO_WRITING} What it reads must be in its own folder.",
        ),
    ),
    (
        _NOT_PERMITTED,
        Mistake(
            "It tried something that the sandbox forbids, such as starting a process, using the "
            "network or changing a file.",
            f"{_NO_PROCESS} It can only read its own folder and talk on stdin and stdout.",
        ),
    ),
)
# A traceback may pass through a forbidden call and still be about something else.
_REFUSAL = re.compile(
    rf"{_DENIED}|{_NOT_PERMITTED}|{_MISSING_FILE.pattern}|[Rr]ead-only|EROFS|No usable temporary"
    r"|gaierror|URLError|getaddrinfo|java\.net\.|failed to lookup|Cannot run program"
)


_ADVICE = {
    Cause.GAME_TIME: "Use less time for each move: a game can have over 100 turns. Each tells "
    "you time_left_ms.",
    Cause.COMPUTING: "Look for an endless loop, or end your search well before {move_ms} ms.",
    Cause.BETWEEN_TURNS: "Stop your threads when you reply, and wait for stdin without a busy "
    "loop.",
    Cause.SUSPENDED: "Do not send the bot's own process SIGSTOP, and remove any breakpoint.",
    Cause.REQUEST_UNREAD: "Read each request as a line from stdin, and answer it.",
    Cause.LINE_UNENDED: "End each reply with a newline.",
    Cause.LINE_SHARED: 'A prompt, as in input("Your move: "), or a print without a newline, '
    "stands before the reply on its line. Read without a prompt, and print notes to stderr.",
    Cause.NOT_JSON: 'Reply with JSON on one line of its own, such as {{"id": 1, "action": "13"}}, '
    "with double quotes. Then flush stdout{flush}.",
    Cause.NOT_FLUSHED: "Flush stdout after each reply{flush}. Answer every message that has "
    "`legal`, `start` too. Read stdin a line at a time, not to its end, and do not sleep.",
    Cause.NOT_STARTED: f"Make 'run' in {MANIFEST} name a program that the build leaves in the "
    "bot's folder, or an interpreter and a script. A script that runs by itself needs a #! line.",
    Cause.LEFT_EARLY: "Read and answer requests in a loop until stdin closes, and see that the "
    "loop is started: with the Python library, by run(choose).",
    Cause.BAD_ADDRESS: "Look for an index out of range, a buffer too short for a request, endless "
    "recursion, or an unchecked NULL: fopen for writing, popen and fork always fail here.",
    Cause.DIED: "Fix the error at the end of its output; print to stderr to learn more.",
    Cause.MEMORY: "Stay under {memory_mb} MB: bound your tables, caches and search trees, and "
    "look for endless recursion.",
    Cause.THREADS: "Use fewer threads. They share one clock, so more of them gain nothing.",
    Cause.KERNEL_OBJECTS: "Close each timer, pipe, socket and event loop once it is done with.",
    Cause.WRONG_ID: "Answer each request once, with its own id: "
    '{{"id": <the request\'s id>, "action": ...}}.',
    Cause.ACTION_TYPE: "Reply with one string from `legal`. Does your code return one in every "
    "phase?",
    Cause.NOT_LEGAL: "Choose only from the request's `legal`, which was: {legal}.",
    Cause.OUTPUT: "Print less, and send debug output to stderr.",
}
_USUAL = {  # For a game that was stored without its cause.
    "timeout": Cause.COMPUTING,
    "crash": Cause.DIED,
    "memory": Cause.MEMORY,
    "illegal": Cause.NOT_LEGAL,
    "protocol": Cause.WRONG_ID,
    "flood": Cause.OUTPUT,
}
_SLOW_START = "Do less before the first reply: it is due within {start_ms} ms."
_CAUSES = {
    Cause.LEFT_EARLY: "It stopped before the game was over.",
    Cause.BAD_ADDRESS: "It used memory that is not its own.",
}


def diagnose(
    forfeit: Forfeit, legal: Sequence[str] | None, log: str, command: Command, limits: Limits
) -> Mistake:
    """`legal` is what its last turn offered, or None if it got no further than `start`."""
    files = _own(os.listdir(command.folder))
    language = _language(command.language, command.argv[1:], files)
    return _diagnose(forfeit, legal, log, language, files, limits)


def diagnose_stored(
    seat: SeatResult,
    legal: Sequence[str] | None,
    log: str,
    recipe: Recipe,
    files: Files,
    limits: Limits,
) -> Mistake:
    """The same for a stored game, in which `seat` forfeited."""
    assert seat.fault
    kind, own = seat.fault.kind, _own({path.partition("/")[0] for path in files})
    forfeit = Forfeit(
        kind, seat.fault.detail, Cause.__members__.get(seat.cause or "", _USUAL[kind])
    )
    return _diagnose(forfeit, legal, log, _language(recipe.language, recipe.run, own), own, limits)


def _diagnose(
    forfeit: Forfeit,
    legal: Sequence[str] | None,
    log: str,
    language: Language | None,
    files: list[str],
    limits: Limits,
) -> Mistake:
    if forfeit.kind == "crash" and (mistake := _in_last_words(log, language, files)):
        return mistake
    cause = forfeit.cause or Cause.DIED
    advice = _SLOW_START if cause is Cause.COMPUTING and legal is None else _ADVICE[cause]
    flush = f": {language.flush}" if language else ""
    offered = ", ".join(legal or ["ready"])
    return Mistake(
        _CAUSES.get(cause, ""), advice.format(flush=flush, legal=offered, **limits._asdict())
    )


def _own(names: Iterable[str]) -> list[str]:
    unseen = (MANIFEST, "__pycache__")
    return [name for name in names if name[0] != "." and name not in unseen]


def _language(name: str, words: Sequence[str], files: list[str]) -> Language | None:
    """For a bot with commands of its own, a guess."""
    guesses = map(language_of, (*words, *sorted(files)))
    return LANGUAGES.get(name) or next(filter(None, guesses), None)


def _in_last_words(log: str, language: Language | None, files: list[str]) -> Mistake | None:
    lone = (
        "It was handed in as one file, so the files beside it were left out: give the whole "
        "folder, or a zip of it. "
        if len(files) == 1
        else ""
    )
    for each in [language] if language else LANGUAGES.values():
        for pattern, mistake in each.mistakes.items():
            if re.search(pattern, log, re.MULTILINE):
                return mistake
        if each.missing_module and (missing := re.search(each.missing_module, log)):
            own = lone or "Put a module of your own in the bot's folder. "
            advice = f"{own}Nothing is downloaded. {each.how_to_include}"
            return Mistake(f"It imports '{missing[1]}', which is not there.", advice)
    for pattern, mistake in _FORBIDDEN if _REFUSAL.search(log) else ():
        if re.search(pattern, log):
            return mistake
    if _MISSING_FILE.search(log):
        return Mistake(
            "It opened a file that is not there.",
            f"{lone}Open data by a path relative to the bot's folder, with the same capitals. "
            "Names that start with a dot are left out.",
        )
    return None
