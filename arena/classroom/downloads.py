"""Split what a course platform hands out into one entry a person, without trusting any of it."""

import os
import re
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.submissions import archives, notebooks
from arena.submissions.files import Files, check_size, is_clutter, read_folder
from arena.submissions.languages import language_of
from arena.submissions.manifest import MANIFEST

_MOST_ITEMS = 20_000
# Moodle: a folder a person, or with the option off, a prefix to each file. Its number is not the
# person's ID, and differs from one assignment to the next.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Canvas: last and first name run together, the user's number, and the attachment's.
_CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>(?i:late)_)?(?P<number>\d+|anon_[a-zA-Z0-9]+)_"
    r"(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
)


class Entry(NamedTuple):
    """What one person handed in."""

    name: str
    """As the download writes it. It may be a login or an ID instead."""
    number: str
    """The platform's own, if any."""
    label: str
    """Its files' names, for the organiser."""
    read: Callable[[], Files]
    """Raises BrokenBot or OSError."""
    marked_late: bool
    time: datetime | None


class _Item(NamedTuple):
    """A file or a folder at the top of the download."""

    name: str
    is_folder: bool
    read: Callable[[], Files]
    time: Callable[[], datetime | None]


@contextmanager
def entries_in(path: Path) -> Iterator[tuple[list[Entry], list[str]]]:
    """The entries of a folder or a zip, and the names of the files that are nobody's entry."""
    try:
        archive = None if path.is_dir() else _open_zip(path)
        items = _zip_items(archive) if archive else _folder_items(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    try:
        if len(items) > _MOST_ITEMS:
            raise InputError(f"{path} holds over {_MOST_ITEMS:,} entries. Import it in parts.")
        if MANIFEST in [item.name for item in items]:
            raise InputError(f"{path} is one bot. Use `arena submit`, or name the folder above it.")
        yield _grouped(sorted(items, key=lambda item: item.name))
    finally:
        if archive:
            archive.close()


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        if not path.is_file():
            raise InputError(f"There is no file or folder '{path}'. Check the path.")
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path} is not a readable zip ({error}). Download it again, or name a folder."
        ) from None


def _is_wrapper(name: str, inside: set[str]) -> bool:
    """Whether a lone folder holds the entries, rather than being the only one."""
    named = any(_MOODLE.fullmatch(each) or _CANVAS.fullmatch(each) for each in inside)
    is_bot = MANIFEST in inside or "src" in inside or any(map(language_of, inside))
    return not _MOODLE.fullmatch(name) and (named or (len(inside) > 1 and not is_bot))


def _folder_items(folder: Path) -> list[_Item]:
    paths = [path for path in folder.iterdir() if not is_clutter([path.name])]
    if (
        len(paths) == 1
        and paths[0].is_dir()
        and _is_wrapper(paths[0].name, {*os.listdir(paths[0])})
    ):
        return _folder_items(paths[0])
    return [_Item(p.name, p.is_dir(), partial(_read, p), partial(_changed_at, p)) for p in paths]


def _read(path: Path) -> Files:
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        raise InputError("it is a link, or not an ordinary file. Put a copy there.")
    if path.is_dir():
        return read_folder(path)
    check_size(1, size := path.stat().st_size)
    with path.open("rb") as file:
        return {path.name: file.read(size)}


def _changed_at(path: Path) -> datetime | None:
    """A clone's last commit, or else the newest file."""
    with suppress(OSError, ValueError, OverflowError, subprocess.SubprocessError):
        if (path / ".git").is_dir():
            git = ["git", "--git-dir", str(path / ".git"), "log", "-1", "--no-show-signature"]
            stamp = subprocess.run([*git, "--format=%ct"], capture_output=True, timeout=20).stdout
            return datetime.fromtimestamp(int(stamp)).astimezone()
        files = [Path(at, name) for at, _, names in os.walk(path) for name in names] or [path]
        return datetime.fromtimestamp(max(file.lstat().st_mtime for file in files)).astimezone()
    return None


def _zip_items(archive: zipfile.ZipFile) -> list[_Item]:
    members = [
        (entry._replace(name=name), info)
        for entry, info in archives.zip_members(archive)
        if not is_clutter((name := entry.name.replace("\\", "/")).split("/")[:1])
        and not name.endswith("/")
    ]
    while True:
        tops = defaultdict(list)
        for entry, info in members:
            top, slash, rest = entry.name.partition("/")
            tops[top, bool(slash)].append((entry._replace(name=rest or top), info))
        if len(tops) != 1:
            break
        (((top, is_folder), members),) = tops.items()
        if not (is_folder and _is_wrapper(top, {e.name.partition("/")[0] for e, _ in members})):
            break
    return [
        _Item(
            *top,
            partial(archives.unpack_members, [entry for entry, _ in inside]),
            partial(_zipped_at, max(info.date_time for _, info in inside)),
        )
        for top, inside in tops.items()
    ]


def _zipped_at(moment: tuple[int, int, int, int, int, int]) -> datetime | None:
    with suppress(ValueError):
        return datetime(*moment).astimezone()
    return None


def _grouped(items: list[_Item]) -> tuple[list[Entry], list[str]]:
    owners: defaultdict[tuple[str, str], list[tuple[_Item, str, bool]]] = defaultdict(list)
    ignored, prefix = [], _assignment([item.name for item in items if item.is_folder])
    for item in items:
        canvas = None if item.is_folder else _CANVAS.fullmatch(item.name)
        if found := _MOODLE.fullmatch(item.name) or canvas:
            name = (
                _as_handed_in(found["file"] or "", items, found)
                if found is canvas
                else found["file"]
            )
            late = bool(found.groupdict().get("late"))
            owners[found["name"] or "", found["number"]].append((item, name, late))
        elif item.is_folder:
            owners[item.name.removeprefix(prefix), ""].append((item, "", False))
        elif (
            language_of(item.name)
            or archives.is_archive(item.name)
            or item.name.endswith(notebooks.SUFFIX)
        ):
            stem = archives.bare_name(item.name)
            owners[stem, ""].append((item, f"bot{item.name.removeprefix(stem)}", False))
        else:
            ignored.append(item.name)
    return [_entry(*owner, parts) for owner, parts in owners.items()], ignored


def _assignment(folders: list[str]) -> str:
    """GitHub Classroom puts the assignment's name, and a hyphen, before each login."""
    columns = zip(*(name.split("-")[:-1] for name in folders), strict=False) if folders[1:] else ()
    return "".join(f"{words[0]}-" for words in takewhile(lambda each: len({*each}) == 1, columns))


def _as_handed_in(name: str, items: list[_Item], found: re.Match[str]) -> str:
    """Canvas calls a file that is handed in again `bot-1.py`, which nothing could import."""
    plain = re.sub(r"-\d+(?=(\.tar)?\.\w+$)", "", name)
    own = found.string[: found.end("number") + 1]
    stem = re.escape(archives.bare_name(plain))
    twins = re.compile(
        rf"{re.escape(own)}\d+_{stem}(-\d+)?{re.escape(plain.removeprefix(archives.bare_name(plain)))}"
    )
    return (
        plain if plain == name or sum(bool(twins.fullmatch(e.name)) for e in items) == 1 else name
    )


def _entry(name: str, number: str, parts: list[tuple[_Item, str, bool]]) -> Entry:
    def read() -> Files:
        files: Files = {}
        for item, inner, _ in parts:
            if item.is_folder or inner:  # Not a note typed into the platform.
                found = item.read()
                files |= found if item.is_folder else dict.fromkeys([inner], *found.values())
                check_size(len(files), sum(map(len, files.values())))
        return {path: content for path, content in files.items() if path != "onlinetext.html"}

    label = ", ".join((inner if number else "") or item.name for item, inner, _ in parts)
    times = [time for item, _, _ in parts if (time := item.time())]
    return Entry(
        name, number, label, read, any(late for *_, late in parts), max(times, default=None)
    )
