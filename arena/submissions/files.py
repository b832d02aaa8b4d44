"""The files of a bot, and the limits on them. A folder is read without trusting it."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from arena.errors import BrokenBot

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""

MOST_ZIP_MB = 128
MOST_UNPACKED_MB = 128
MOST_FILES = 2000
MOST_ENTRIES = 30_000
"""Clutter included."""
DEEPEST = 24

_CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|cmake-build-.*|Thumbs\.db|desktop\.ini|.*(\.pyc|~)"
    r"|arena\.db(-wal|-shm|-turn)?|CMakeFiles|CMakeCache\.txt|.*\.egg-info"
)
# Cargo builds offline only with these. Its credentials, which lie beside them, stay out.
_NEEDED = re.compile(r"(^|/)\.cargo(/config(\.toml)?|-checksum\.json)?$")
# A folder that holds one of these is a virtual environment, a cache, or the arena's own results,
# site or backups.
_CLUTTER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "arena.db", ".arena-site", "backups-of.txt")


def is_clutter(path: Sequence[str]) -> bool:
    """By the names on its path."""
    if _NEEDED.search(joined := "/".join(path)):
        path = _NEEDED.sub("", joined).split("/")
    return any(map(_CLUTTER.fullmatch, path))


def is_clutter_folder(holds: Callable[[str], bool]) -> bool:
    """By the files that a folder `holds`."""
    stale_build = holds("CMakeCache.txt") and not holds("CMakeLists.txt")
    return stale_build or any(map(holds, _CLUTTER_MARKS))


def tag_as_cache(folder: Path) -> None:
    """Backup tools know this file, and so does `is_clutter_folder`."""
    if not (tag := folder / "CACHEDIR.TAG").exists():
        tag.write_text("Signature: 8a477f597d28d172789f06886806bc55\n")


def read_folder(folder: Path, leave_out: Callable[[Path], bool] = lambda _: False) -> Files:
    root = folder.resolve()
    files: Files = {}
    size = 0
    for name, path in _walk(root):
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(root):
            raise escapes(f"the link '{name}'")
        if not real.is_file():
            raise BrokenBot(f"'{name}' is not an ordinary file. Remove it, or put a copy there.")
        if leave_out(real):
            continue
        size += real.stat().st_size
        check_size(len(files) + 1, size)
        files[checked_name(name)] = real.read_bytes()
    return dict(sorted(files.items()))


def _walk(root: Path) -> Iterator[tuple[str, Path]]:
    folders, entries = [(root, "")], 0
    for folder, prefix in folders:
        for path in folder.iterdir():
            check_entries(entries := entries + 1)
            if is_clutter((name := prefix + path.name).split("/")):
                continue
            if is_clutter_folder(partial(_holds, path)):
                continue
            if path.is_dir() and not path.is_symlink():
                folders.append((path, f"{checked_name(name)}/"))
            else:
                yield name, path


def _holds(folder: Path, name: str) -> bool:
    return os.path.exists(folder / name)


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if re.search("[\0-\x1f\x7f\ud800-\udfff]", name):
        raise BrokenBot(f"the name {name[:100]!a} has characters that are not text. Rename it.")
    if len(name.encode()) > 255 or name.count("/") > DEEPEST:
        raise BrokenBot(
            f"the path '{name[:60]}…' is over 255 bytes long or {DEEPEST} folders deep. Shorten it."
        )
    return name


def escapes(what: str) -> BrokenBot:
    return BrokenBot(f"{what} leads outside its folder. Put a copy inside.")


def check_archive_size(size: int) -> None:
    if size > MOST_ZIP_MB << 20:
        raise BrokenBot(
            f"the archive is over the limit of {MOST_ZIP_MB} MB. Pack only what it needs."
        )


def check_entries(count: int) -> None:
    if count > MOST_ENTRIES:
        raise BrokenBot(f"it has more than {MOST_ENTRIES:,} entries. Hand in only the bot.")


def check_size(count: int, size: int) -> None:
    if count > MOST_FILES:
        raise BrokenBot(f"it has more than {MOST_FILES:,} files. Leave out what it does not need.")
    if size > MOST_UNPACKED_MB << 20:
        raise BrokenBot(
            f"its files come to more than {MOST_UNPACKED_MB} MB. Leave out what it does not need."
        )


def pack(files: Files) -> bytes:
    """A zip of `files`, the form in which a bot is stored and sent."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpack(packed: bytes) -> Files:
    """The reverse of `pack`. A stored bot stays whole, whatever the limits have become."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
