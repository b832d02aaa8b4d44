"""Blackboard: `Title_login_attempt_2026-12-01-10-00-00_bot.py`, with a receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from arena.classroom.clues import Clues
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item, content
from arena.classroom.platforms.declaration import Entry, Platform, SheetKind, common_starts, merged
from arena.classroom.written_times import time_in
from arena.errors import InputError
from arena.text import decode

# The word for an attempt is in the teacher's language.
_NAME = re.compile(
    r"(?P<start>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)"
    r"(?:\.txt|_(?P<file>.+))"
)
# A total, which Blackboard works out itself, has `up to` before its maximum.
_COLUMN = r"(?P<title>.+) \[[^:]+: (?!up to)(?P<maximum>[\d.,]+)?.*\] \|\d+"


def _split(folder: Item, directory: Directory) -> list[Entry]:
    attempts = defaultdict(list)
    for item in folder.inside:
        if not item.is_folder and (found := _NAME.fullmatch(item.name)):
            time = f"{found['day']} {found['clock'].replace('-', ':')}"
            attempts[found["start"], time, found["word"]].append((found["file"], item))
    if not attempts:
        return []
    title, entries = _title(sorted({start for start, *_ in attempts}), directory), []
    for (start, time, word), own in attempts.items():
        receipts = [item for name, item in own if not name]
        if not receipts and word != "attempt":
            continue
        name, login = _signed(receipts, start) or ("", start.removeprefix(title) if title else "")
        parts = [(name, item) for name, item in own if name]
        clues, items = _clues(name, login, directory), [item for _, item in own]
        entries.append(Entry(login or start, clues, items, partial(merged, parts), time_in(time)))
    return entries


def _signed(receipts: Sequence[Item], start: str) -> tuple[str, str] | None:
    """The name and the login, from a first line such as `Name: Ann Lee (alee)`."""
    with suppress(InputError, OSError):
        for receipt in receipts:
            found = re.match(r"[^:\n]+: *(.*) \((.+)\) *$", decode(content(receipt)), re.MULTILINE)
            if found and start.endswith(f"_{found[2]}"):
                return found[1], found[2]
    return None


def _title(starts: Sequence[str], directory: Directory) -> str:
    """With its last underscore. It and a login may both have more, so it may be unclear."""
    titles = common_starts(starts, "_")
    if len(starts) < 2:
        return "" if titles[1:] else "".join(titles)
    known = [
        title
        for title in titles
        if any(directory.fits(_clues("", each.removeprefix(title), directory)) for each in starts)
    ]
    return "" if known[1:] else "".join(known or titles[-1:])


def _clues(name: str, login: str, directory: Directory) -> Clues:
    return Clues(name, directory.login(login, "login"), team=login)


PLATFORM = Platform(_split, sheets=[SheetKind(_COLUMN)])
