"""The course platforms, each in a file of its own, and which of them made a download."""

import re
from collections.abc import Sequence

from arena.classroom.directory import Directory
from arena.classroom.downloads import Item, check_limits
from arena.classroom.platforms import (
    blackboard,
    brightspace,
    canvas,
    github,
    gradescope,
    ilias,
    moodle,
    plain,
)
from arena.classroom.platforms.declaration import Entry, Platform
from arena.errors import InputError
from arena.submissions.manifest import MANIFEST
from arena.text import one_line

_MOST_WRAPPERS = 4
_MODULES = (gradescope, moodle, brightspace, ilias, blackboard, canvas, github)
"""The more telling its names, the earlier."""
PLATFORMS: Sequence[Platform] = [module.PLATFORM for module in _MODULES]


def split(folder: Item, directory: Directory) -> tuple[list[Entry], list[str]]:
    """The entries, and the names of the files that are nobody's entry."""
    if MANIFEST in (item.name for item in folder.inside):
        raise InputError("it is one bot. Use `arena submit`, or name the folder above it.")
    folder, entries = _unwrapped(folder, directory)
    taken = {item.name for entry in entries for item in entry.items}
    others = [item for item in folder.inside if item.name not in taken]
    if entries:
        others = [item for item in others if not _is_a_platforms(item)]
    entries += plain.split([item for item in others if plain.is_entry(item)])
    ignored = [item.name for item in others if not plain.is_entry(item)]
    return [entry._replace(label=one_line(entry.label)) for entry in entries], ignored


def _unwrapped(folder: Item, directory: Directory, depth: int = 0) -> tuple[Item, list[Entry]]:
    """The folder that holds the entries, and those in it that are a platform's."""
    if entries := _of_a_platform(folder, directory):
        return folder, entries
    if depth < _MOST_WRAPPERS and (inner := _only_folder(folder)):
        deeper, entries = _unwrapped(inner, directory, depth + 1)
        if entries or plain.holds_entries(inner):
            return deeper, entries
    return folder, []


def _of_a_platform(folder: Item, directory: Directory) -> list[Entry]:
    """Of the one that explains the most, since a student can name a file as another would."""
    check_limits(folder)
    readings = (platform.split(folder, directory) for platform in PLATFORMS)
    return max(readings, key=lambda each: len({i.name for entry in each for i in entry.items}))


def _only_folder(folder: Item) -> Item | None:
    items = [each for each in folder.inside if plain.is_entry(each) and not _is_a_platforms(each)]
    return items[0] if len(items) == 1 and items[0].is_folder else None


def _is_a_platforms(item: Item) -> bool:
    return any(re.fullmatch(platform.own_files, item.name) for platform in PLATFORMS)
