"""The files of a bot, read from a folder or a zip without trusting either."""

import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from arena.errors import BrokenBot

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""

MOST_ZIP_MB = 32
MOST_UNPACKED_MB = 64
MOST_FILES = 2000
_MOST_ENTRIES = 30_000  # Clutter included.
_DEEPEST = 24

_CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|cmake-build-.*|Thumbs\.db|desktop\.ini|.*(\.pyc|~)"
    r"|arena\.db(-wal|-shm)?"
)
# A folder that holds one of these is a virtual environment, a cache or the arena's own results.
_CLUTTER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "arena.db")
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)


def read_folder(folder: Path) -> Files:
    root = folder.resolve()
    files: Files = {}
    size = 0
    for name, path in _walk(root, ""):
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(root):
            raise _escapes(f"the link '{name}'")
        if not real.is_file():
            raise BrokenBot(f"'{name}' is not an ordinary file. Remove it, or put a copy there.")
        size += real.stat().st_size
        check_size(len(files) + 1, size)
        files[_checked(name)] = real.read_bytes()
    return files


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        if _CLUTTER.fullmatch(path.name) or any(os.path.exists(path / m) for m in _CLUTTER_MARKS):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, f"{_checked(prefix + path.name)}/")
        else:
            yield prefix + path.name, path


def read_zip(data: bytes) -> Files:
    check_zip_size(len(data))
    # Counted before zipfile parses them, which would take seconds.
    if data.count(b"PK\x01\x02") > _MOST_ENTRIES:
        raise BrokenBot(f"the zip has more than {_MOST_ENTRIES:,} entries. Zip only the bot.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = _wanted_entries(archive)
            sources = {name: _follow(name, entries, archive) for name in entries}
            check_size(len(sources), sum(entry.file_size for entry in sources.values()))
            return {name: _unzip(archive, entry) for name, entry in sources.items()}
    except _DAMAGE as error:
        raise BrokenBot(f"it is not a readable zip ({error}). Zip the folder again.") from None


def _wanted_entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    listed = []
    for entry in archive.infolist():
        name = _entry_name(entry).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match("/|[A-Za-z]:", name):
            raise _escapes(f"the path '{name[:100]}'")
        if parts and not name.endswith("/") and not stat.S_ISDIR(entry.external_attr >> 16):
            listed.append((tuple(parts), entry))
    marked = {parts[:-1] for parts, _ in listed if parts[-1] in _CLUTTER_MARKS} - {()}
    entries: dict[str, zipfile.ZipInfo] = {}
    for path, entry in listed:
        above = (path[:depth] for depth in range(1, min(len(path), _DEEPEST)))
        if any(map(_CLUTTER.fullmatch, path)) or not marked.isdisjoint(above):
            continue
        name = _checked("/".join(path))
        if entries.setdefault(name, entry) is not entry:
            raise BrokenBot(f"the zip holds '{name}' twice. Zip the folder again.")
        check_size(len(entries), 0)
    if both := sorted(_folders(entries) & entries.keys()):
        raise BrokenBot(f"the zip has '{both[0]}' as a file and a folder. Zip the folder again.")
    return entries


def _entry_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_FLAG:
        try:  # macOS and Info-ZIP write UTF-8 without saying so.
            return entry.filename.encode("cp437").decode()
        except UnicodeError:
            pass
    return entry.filename


def _follow(
    name: str, entries: dict[str, zipfile.ZipInfo], archive: zipfile.ZipFile
) -> zipfile.ZipInfo:
    """The entry with the content of `name`, which may be a link to another file of the bot."""
    target = name
    for _ in range(8):
        entry = entries.get(target)
        if entry is None:
            break
        if not stat.S_ISLNK(entry.external_attr >> 16):
            return entry
        link = _unzip(archive, entry, 1024).decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(target), link))
    raise _escapes(f"the link '{name}'")


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int | None = None) -> bytes:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise BrokenBot("the zip has a password. Zip the folder again without one.")
    # Python puts no bound on what the other methods unpack to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BrokenBot("the zip uses a rare compression method. Zip it again with Deflate.")
    with archive.open(entry) as file:
        return file.read(most or entry.file_size + 1)


def _folders(names: Collection[str]) -> set[str]:
    return {name[: slash.start()] for name in names for slash in re.finditer("/", name)}


def _checked(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if re.search("[\0-\x1f\x7f\ud800-\udfff]", name):
        raise BrokenBot(f"the name {name[:100]!a} has characters that are not text. Rename it.")
    if len(name.encode()) > 255 or name.count("/") > _DEEPEST:
        raise BrokenBot(
            f"the path '{name[:60]}…' is over 255 bytes long or {_DEEPEST} folders deep. "
            "Shorten it."
        )
    return name


def _escapes(what: str) -> BrokenBot:
    return BrokenBot(f"{what} leads outside the bot's files. Put a copy in the bot's folder.")


def check_zip_size(size: int) -> None:
    if size > MOST_ZIP_MB << 20:
        raise BrokenBot(f"the zip is over the limit of {MOST_ZIP_MB} MB. Zip only what it needs.")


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
