"""Git LFS leaves a short pointer in place of each large file that was not downloaded."""

import re

from arena.errors import BrokenBot
from arena.submissions.files import Files
from arena.text import listed, printable

ADVICE = (
    "Run `git lfs pull` and hand the bot in again. If it is collected from Git, commit the real "
    "content without LFS."
)
_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")
_MOST_BYTES = 1024
_MOST_NAMED = 5


def missing(files: Files) -> str:
    """A sentence that names the files that are only pointers, or nothing."""
    paths = [p for p, data in files.items() if len(data) < _MOST_BYTES and _POINTER.match(data)]
    if not paths:
        return ""
    return f"Git LFS has left only a pointer in place of {printable(listed(paths, _MOST_NAMED))}."


def refuse_pointer(path: str, content: bytes) -> None:
    """For a file that the bot cannot do without."""
    if cause := missing({path: content}):
        raise BrokenBot(f"{cause} {ADVICE}")
