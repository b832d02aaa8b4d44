"""Find a file that an author may have meant to be started, in place of the one that is."""

import posixpath
import re
from collections.abc import Iterable

from arena.submissions.files import Files
from arena.submissions.languages import language_of
from arena.submissions.languages.node import typed
from arena.submissions.languages.reading import GENERIC_NAMES, is_aside, stem, text
from arena.submissions.tidying import without_txt

_LATER_COPY = r"(?:[ _-]{0,3}(?:\(\d+\)|v?(?<!\d)\d+(?!\d)|\(?copy\)?|new|final|fixed|latest)){0,3}"


def later_copy(path: str, paths: Iterable[str]) -> str | None:
    """Such as `bot (1).py` or `bot.py.txt` for `bot.py`."""
    start, suffix = map(re.escape, posixpath.splitext(path))
    is_copy = re.compile(start + _LATER_COPY + suffix, re.I).fullmatch
    others = (each for each in paths if each.lower() != path.lower())
    return max((each for each in others if is_copy(without_txt(each))), default=None)


def likelier_entry(entry: str, files: Files) -> str | None:
    """One that the entry names is only its helper."""
    name = posixpath.basename(typed(entry))
    if name != posixpath.basename(entry):
        for path in (typed(entry), name, f"src/{name}"):
            if path in files:
                return path
    source = text(files, entry)
    others = [path for path in files if language_of(without_txt(path)) and not is_aside(path)]
    others = [path for path in sorted(others) if path != entry and stem(path) not in source]
    usual = [path for path in others if _is_usual(path) and path.count("/") < 3]
    return later_copy(entry, others) or (usual[0] if usual and not _is_usual(entry) else None)


def _is_usual(path: str) -> bool:
    return stem(without_txt(path)).lower() in (*GENERIC_NAMES, "__main__")
