"""Read a bot's files from a zip or a tar, in memory, without trusting it."""

import gzip
import io
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from arena.errors import BrokenBot
from arena.submissions.files import (
    DEEPEST,
    Files,
    check_archive_size,
    check_entries,
    check_size,
    checked_name,
    escapes,
    is_clutter,
    is_clutter_folder,
)

_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
_OTHER_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_LONGEST_LINK = 1024
_MOST_TAR_MB = 256  # Clutter included, since a tar can only be read from end to end.
_TAR_NOTES = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)
_LONGEST_NOTE = 16 << 10
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    NotImplementedError,
)


class Member(NamedTuple):
    name: str
    size: int
    read: Callable[[int], bytes]
    """Its content, up to so many bytes. That of a link is its target, from its own folder."""
    is_link: bool = False


def is_archive(name: str, data: bytes = b"") -> bool:
    """By its name, or by its content if that is given."""
    return name.lower().endswith(_SUFFIXES + _OTHER_SUFFIXES) or data.startswith((_ZIP, _GZIP))


def bare_name(name: str) -> str:
    """Such as `fox` for `fox.tar.gz`."""
    return re.sub(r"(?i)(?<=.)(\.tar)?\.[^.]+$", "", name)


def read_archive(name: str, data: bytes) -> Files:
    is_tar = data.startswith(_GZIP) or data[257:262] == b"ustar"
    if not (is_tar or data.startswith(_ZIP) or name.lower().endswith(_SUFFIXES)):
        raise BrokenBot("only zip, tar and tar.gz archives are read. Pack it as one of these.")
    check_archive_size(len(data))
    is_zip = data.startswith(_ZIP) or (not is_tar and name.lower().endswith(".zip"))
    if is_zip:
        return unpack_members(_zip_entries(data))
    return unpack_members(_tar_entries(data), "tar")


def unpack_members(members: Iterable[Member], kind: str = "zip") -> Files:
    """As one bot's files, with all the limits of one."""
    try:
        return _unpack(members)
    except _DAMAGE as error:
        raise BrokenBot(f"it is not a readable {kind} ({error}). Pack the folder again.") from None


def _unpack(listed: Iterable[Member]) -> Files:
    entries = _wanted(listed)
    sources = {name: _follow(name, entries) for name in entries}
    check_size(len(sources), sum(entry.size for entry in sources.values()))
    # In the archive's order, and once each, as going back in a tar means starting again.
    needed = set(sources.values())
    contents = {each: each.read(each.size + 1) for each in entries.values() if each in needed}
    return {name: contents[entry] for name, entry in sources.items()}


def _wanted(listed: Iterable[Member]) -> dict[str, Member]:
    paths, held = [], defaultdict(set)
    for entry in listed:
        name = entry.name.replace("\\", "/")
        if name.count("/") > 4 * DEEPEST:  # Too deep even for clutter.
            checked_name(name)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match("/|[A-Za-z]:", name):
            raise escapes(f"the path '{name[:100]}'")
        if parts and not name.endswith("/"):
            held[parts[:-1]].add(parts[-1])
            if not is_clutter(parts):
                paths.append((parts, entry))
    marked = {at for at, names in held.items() if at and is_clutter_folder(names.__contains__)}
    entries: dict[str, Member] = {}
    for path, entry in paths:
        if not marked.isdisjoint(path[:depth] for depth in range(1, min(len(path), DEEPEST))):
            continue
        name = checked_name("/".join(path))
        if entries.setdefault(name, entry) is not entry:
            raise BrokenBot(f"the archive holds '{name}' twice. Pack the folder again.")
        check_size(len(entries), 0)
    folders = {name[: slash.start()] for name in entries for slash in re.finditer("/", name)}
    if both := sorted(folders & entries.keys()):
        raise BrokenBot(f"the archive has '{both[0]}' as a file and a folder. Pack it again.")
    return entries


def _follow(name: str, entries: dict[str, Member]) -> Member:
    """The entry with the content of `name`, which may be a link to another file of the bot."""
    target = name
    for _ in range(8):
        entry = entries.get(target)
        if entry is None:
            break
        if not entry.is_link:
            return entry
        link = entry.read(_LONGEST_LINK).decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(target), link))
    raise escapes(f"the link '{name}'")


def _zip_entries(data: bytes) -> Iterator[Member]:
    check_entries(data.count(b"PK\x01\x02"))  # Before zipfile parses them, which takes seconds.
    yield from (member for member, _ in zip_members(zipfile.ZipFile(io.BytesIO(data))))


def zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[Member, zipfile.ZipInfo]]:
    for entry in archive.infolist():
        if not stat.S_ISDIR(mode := entry.external_attr >> 16):
            read = partial(_unzip, archive, entry)
            yield Member(_zip_name(entry), entry.file_size, read, stat.S_ISLNK(mode)), entry


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_FLAG:
        try:  # macOS and Info-ZIP write UTF-8 without saying so.
            return entry.filename.encode("cp437").decode()
        except UnicodeError:
            pass
    return entry.filename


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise BrokenBot("the zip has a password. Zip the folder again without one.")
    # Python puts no bound on what the other methods unpack to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BrokenBot("the zip uses a rare compression method. Zip it again with Deflate.")
    with archive.open(entry) as file:
        return file.read(most)


def _tar_entries(data: bytes) -> Iterator[Member]:
    """Header by header, since TarFile puts no bound on the time or memory that headers take."""
    stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if data[:2] == _GZIP else io.BytesIO(data)

    def read(start: int, size: int, most: int = 1 << 62) -> bytes:
        stream.seek(start)
        if len(content := stream.read(min(size, most))) < min(size, most):
            raise EOFError("it is cut short")
        return content

    at, notes = 0, dict[bytes, bytes]()
    for number in count():
        if not any(block := read(at, tarfile.BLOCKSIZE)):
            stream.read(1 << 20)  # To the end, where gzip has its checksum.
            return
        check_entries(number // 2)  # Each may have a header of notes before it.
        header = tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
        start, size = at + tarfile.BLOCKSIZE, header.size
        at = start + -size % tarfile.BLOCKSIZE + size
        if size < 0 or at > _MOST_TAR_MB << 20:
            raise BrokenBot(f"the tar unpacks to over {_MOST_TAR_MB} MB. Pack only the bot.")
        if header.type in _TAR_NOTES:
            notes |= _tar_notes(header.type, read(start, size, _LONGEST_NOTE))
            continue
        name, link = (
            notes[key].decode(errors="surrogateescape") if key in notes else given
            for key, given in ((b"path", header.name), (b"linkpath", header.linkname))
        )
        if len(name) + len(link) > 2 * _LONGEST_LINK:
            checked_name(name + link)
        is_sparse = header.type == tarfile.GNUTYPE_SPARSE or b"GNU.sparse" in notes
        if header.issym() or header.islnk():
            up = "../" * posixpath.normpath(name).count("/") if header.islnk() else ""
            yield Member(name, 0, partial(_constant, (up + link).encode(errors="replace")), True)
        elif header.isreg() and not is_sparse:
            yield Member(name, size, partial(read, start, size))
        elif not header.isdir():
            raise BrokenBot(f"'{name[:100]}' is not an ordinary file. Put a plain copy there.")
        notes = {}


def _tar_notes(kind: bytes, body: bytes) -> dict[bytes, bytes]:
    """What a header of notes says of the next entry: mostly a long name."""
    if kind in (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK):
        return {b"path" if kind == tarfile.GNUTYPE_LONGNAME else b"linkpath": body.rstrip(b"\0")}
    pattern = rb"^\d{1,5} (path|linkpath|GNU\.sparse)[=.](.*)"
    return dict(re.findall(pattern, body, re.MULTILINE)) if kind == tarfile.XHDTYPE else {}


def _constant(content: bytes, most: int) -> bytes:
    return content[:most]
