"""From a fault and a bot's last words to the mistake behind them, and its cure."""

import os
import re
from typing import NamedTuple

from arena.records import Fault, Limits
from arena.sandbox.command import Command
from arena.submissions.languages import language_of
from arena.submissions.manifest import MANIFEST


class Mistake(NamedTuple):
    cause: str
    """Empty where the fault's own detail says it all."""
    cure: str


_FLUSH = {
    "python": "print(reply, flush=True)",
    "javascript": "console.log(reply), as soon as the request's line has arrived",
    "c": "fflush(stdout)",
    "cpp": "std::cout << reply << std::endl",
    "java": "out.println(reply); out.flush()",
    "rust": "println!, or out.flush() on a BufWriter",
}
_PACKAGES = {
    "python": "Only the standard library, numpy, arena.bot and arena.sioux are there, unless "
    "the organiser names another interpreter (--python).",
    "javascript": "No package is installed for you: include node_modules, and start the path of "
    "a file of your own with ./",
}

_MISSING_MODULE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)) '(?:[^'\n]*/)?([\w.@-]{1,60})'"
    r"|(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]{1,60})"
)
_MISSING_FILE = re.compile(r"No such file or directory|ENOENT|NoSuchFileException")
_DENIED = r"Permission denied|EACCES|AccessDeniedException"
_NOT_PERMITTED = r"Operation not permitted|EPERM"

_NO_PROCESS = "A bot is one process. Do the work in it; threads are allowed."
_NO_NETWORK = "Bots have no network. Put the data that it needs in its folder."
_NO_WRITING = (
    "Bots cannot write files. Keep notes in memory, and print to stderr what you want to read "
    "later: `arena logs ID` shows it."
)

# The words of Python, Node, Java, Rust and C's perror. The first match counts.
_FAILED_STARTS = (
    (
        r"^(Syntax|Indentation|Tab)Error(?!.*JSON)",
        Mistake("It has a syntax error.", "Mend the line that its output points at."),
    ),
    (
        r"require is not defined in ES module|Cannot use import statement",
        Mistake("It mixes import and require.", "Use import in .mjs files, require in .js files."),
    ),
    (
        r"attempted relative import",
        Mistake(
            "It has a relative import, but is started as a script.",
            "Write `import helper`, not `from . import helper`.",
        ),
    ),
    (
        r"^ImportError",
        Mistake(
            "An import failed.",
            "Check the name that it imports, and that none of its files is named like a standard "
            "module, such as random.py.",
        ),
    ),
    (
        r"Main method not found|Could not find or load main class",
        Mistake(
            "Java found no main method in the class that its entry file is named after.",
            f"Name the file after the class with main, or give that file as 'entry' in {MANIFEST}.",
        ),
    ),
)
_FORBIDDEN = (
    (
        r'(socket|http/client|urllib/request)\.py"|gaierror|getaddrinfo|java\.net\.\w+Exception'
        rf"|(connect|listen|bind|socket\w*):? ({_NOT_PERMITTED})|failed to lookup address",
        Mistake("It tried to use the network.", _NO_NETWORK),
    ),
    (
        r'(subprocess|multiprocessing/\w+|futures/process)\.py"|os\.(fork|popen|posix_spawn)'
        rf"|Cannot run program|child_process|(spawn|fork|popen|system)\b.*({_NOT_PERMITTED})",
        Mistake("It tried to start a process.", _NO_PROCESS),
    ),
    (
        r"Read-only file system|EROFS|No usable temporary directory"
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
    rf"{_DENIED}|{_NOT_PERMITTED}|{_MISSING_FILE.pattern}|Read-only|EROFS|No usable temporary"
    r"|gaierror|URLError|getaddrinfo|java\.net\.|failed to lookup|Cannot run program"
)


def diagnose(fault: Fault, log: str, command: Command, limits: Limits) -> Mistake:
    files = _own_files(command.folder)
    language = _language(command, files)
    if fault.kind == "crash":
        return _in_last_words(log, language, files) or _of_a_death(fault.detail)
    if fault.kind == "timeout":
        return _of_a_timeout(fault, language, limits)
    return Mistake("", _cure_for(fault, limits))


def used_up_game_time(fault: Fault) -> bool:
    return fault.kind == "timeout" and "for the whole game" in fault.detail


def _own_files(folder: str) -> list[str]:
    unseen = (MANIFEST, "__pycache__")
    return [name for name in os.listdir(folder) if name[0] != "." and name not in unseen]


def _language(command: Command, files: list[str]) -> str:
    known = filter(None, map(language_of, (*command.argv[1:], *sorted(files))))
    return next((language.name for language in known), "")


def _in_last_words(log: str, language: str, files: list[str]) -> Mistake | None:
    for pattern, mistake in _FAILED_STARTS:
        if re.search(pattern, log, re.MULTILINE):
            return mistake
    lone = (
        "It was handed in as one file, so the files beside it were left out: give the whole "
        "folder, or a zip of it. "
        if len(files) == 1
        else ""
    )
    if missing := _MISSING_MODULE.search(log):
        own = lone or "Put a module of your own in the bot's folder. "
        return Mistake(
            f"It imports '{missing[1] or missing[2]}', which is not there.",
            (own + _PACKAGES.get(language, "")).strip(),
        )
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


def _of_a_death(detail: str) -> Mistake:
    if "could not be started" in detail:
        return Mistake(
            "",
            f"Make 'run' in {MANIFEST} name a program that the build leaves in the bot's folder, "
            "or an interpreter and a script. A script that runs by itself needs a #! line.",
        )
    if "status 0" in detail or "closed its stdout" in detail:
        return Mistake(
            "It stopped before the game was over.",
            "Read and answer requests in a loop until stdin closes, and see that the loop is "
            "started: with the Python library, by run(choose).",
        )
    if "SIGSEGV" in detail or "SIGBUS" in detail:
        return Mistake(
            "It used memory that is not its own.",
            "Look for an index out of range, a buffer too short for a request, endless recursion, "
            "or an unchecked NULL: fopen for writing, popen and fork always fail here.",
        )
    return Mistake("", "Mend the error at the end of its output; print to stderr to learn more.")


def _of_a_timeout(fault: Fault, language: str, limits: Limits) -> Mistake:
    detail = fault.detail
    flush = f": {_FLUSH[language]}" if language in _FLUSH else ""
    if used_up_game_time(fault):
        cure = "Think less a move: a game can have over 100 turns. Each tells you time_left_ms."
    elif "between its turns" in detail:
        cure = "Stop your threads when you reply, and wait for stdin without a busy loop."
    elif "ignored" in detail and "computing" not in detail:
        cure = (
            'Reply with JSON on one line of its own, such as {"id": 1, "action": "13"}, with '
            f"double quotes. Then flush stdout{flush}."
        )
    elif "did not read" in detail:
        cure = "Read each request as a line from stdin, and answer it."
    elif "did not end the line" in detail:
        cure = "End each reply with a newline."
    elif "flush" in detail:
        cure = (
            f"Flush stdout after each reply{flush}. Answer every message that has `legal`, "
            "`start` too. Read stdin a line at a time, not to its end, and do not sleep."
        )
    elif fault.move is None:
        cure = f"Do less before the first reply: it is due within {limits.start_ms} ms."
    else:
        cure = f"Look for an endless loop, or end your search well before {limits.move_ms} ms."
    return Mistake("", cure)


def _cure_for(fault: Fault, limits: Limits) -> str:
    if fault.kind == "illegal":
        return (
            "Choose only from the request's `legal`: a card is spent once played, each phase has "
            'its own actions, and the answer to `start` is "ready".'
        )
    if fault.kind == "flood":
        return "Print less, and send debug output to stderr."
    if fault.kind == "memory" and "threads" in fault.detail:
        return "Use fewer threads. They share one clock, so more of them gain nothing."
    if fault.kind == "memory":
        return f"Stay under {limits.memory_mb} MB: bound your tables, caches and search trees."
    if "its action" in fault.detail:
        return "Reply with one string from `legal`. Does your code return one in every phase?"
    return 'Answer each request once, with its own id: {"id": <the request\'s id>, "action": ...}.'
