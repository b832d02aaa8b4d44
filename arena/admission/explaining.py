"""Tell a bot's author why it failed in a game that has been played, and at which line."""

import json
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from arena.admission.mistakes import diagnose
from arena.host_paths import PYTHON, without_paths
from arena.records import GameRecord, log_text
from arena.referee.replay import seat_input
from arena.submissions.languages.declaration import Mistake
from arena.submissions.manifest import Recipe

_LOG_CHARACTERS = 4000
_IN_PYTHON = re.compile(r'^ +File "([^"\n]+)", line (\d{1,7})', re.MULTILINE)
_IN_OTHERS = re.compile(r"(?<![\w./-])([\w./-]{1,255}):(\d{1,7})\b")
_AN_ERROR = re.compile(r"(?i)^.*\berror\b", re.MULTILINE)


class Location(NamedTuple):
    file: str
    line: int


def last_words(record: GameRecord, seat: int) -> str:
    return without_paths(log_text(record.outcome.seats[seat].log))[-_LOG_CHARACTERS:]


def explain(record: GameRecord, seat: int, recipe: Recipe, files: Iterable[str]) -> Mistake:
    """For a seat that forfeited."""
    heard = map(json.loads, seat_input(record, b"", seat))  # No seed bears on what was legal.
    turns = [message["legal"] for message in heard if message["type"] == "turn"]
    result, legal = record.outcome.seats[seat], turns[-1] if turns else None
    return diagnose(result, legal, last_words(record, seat), recipe, files, record.limits)


def locate(output: str, paths: Collection[str], is_build: bool) -> Location | None:
    """Python names the innermost place last. The others name it, or the first error, first."""
    error = _AN_ERROR.search(output) if is_build else None  # Warnings may come before it.
    named = _IN_PYTHON.findall(output)[::-1] or [
        *_IN_OTHERS.findall(output, error.start() if error else 0),
        *_IN_OTHERS.findall(output),
    ]
    for name, line in named:
        # Java leaves out the folders, and Go puts its module's name before them.
        own = [p for p in paths if f"/{p}".endswith(f"/{name}") or name.endswith(f"/{p}")]
        if own and not name.startswith(("/", "arena/", PYTHON)):
            return Location(name if name in own else max(own, key=len), int(line))
    return None
