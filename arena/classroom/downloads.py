"""The files of a download, a zip or a folder alike. None is trusted, or read until it is needed."""

import os
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Protocol

from arena.errors import InputError
from arena.submissions import archives
from arena.submissions.archives import Member
from arena.submissions.files import Files, check_size, is_clutter, read_folder
from arena.text import one_line

_MOST_ITEMS = 20_000
_LONGEST_NAME = 1000


class Item(Protocol):
    """A file or a folder."""

    @property
    def name(self) -> str: ...

    @property
    def is_folder(self) -> bool: ...

    @property
    def inside(self) -> Sequence["Item"]:
        """By name, without clutter."""

    def read(self) -> Files:
        """Within the limits of one bot. Raises InputError or OSError."""

    def changed_at(self) -> datetime | None:
        """When its newest file was."""

    def committed_at(self) -> datetime | None:
        """If it is a clone."""


@contextmanager
def opened(path: Path) -> Iterator[Item]:
    if path.is_dir():
        with _explaining(path):
            os.listdir(path)
        yield _OnDisk(path.resolve())
        return
    if not path.is_file():
        raise InputError(f"There is no file or folder '{path}'. Check the path.")
    with _explaining(path):
        archive = zipfile.ZipFile(path)
    with archive:
        members = [
            (member._replace(name=member.name.replace("\\", "/")), info.date_time)
            for member, info in archives.zip_members(archive)
        ]
        yield _Zipped(path.stem, True, [each for each in members if not each[0].name.endswith("/")])


def content(file: Item) -> bytes:
    (data,) = file.read().values()
    return data


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path} is not a readable zip ({error}). Download it again, or name a folder."
        ) from None


def check_limits(folder: Item) -> None:
    if len(folder.inside) > _MOST_ITEMS:
        raise InputError(f"it holds over {_MOST_ITEMS:,} entries. Import it in parts.")
    if long := next((item for item in folder.inside if len(item.name) > _LONGEST_NAME), None):
        raise InputError(f"the name '{one_line(long.name[:60])}…' is too long. Take that out.")


@dataclass(frozen=True)
class _OnDisk:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)

    @cached_property
    def inside(self) -> Sequence[Item]:
        with suppress(OSError):  # To read it gives the reason.
            if not self.path.is_symlink():
                names = sorted(os.listdir(self.path))
                return [_OnDisk(self.path / name) for name in names if not is_clutter([name])]
        return []

    def read(self) -> Files:
        if self.path.is_symlink() or not (self.is_folder or self.path.is_file()):
            raise InputError("it is a link, or not an ordinary file. Put a copy there.")
        if self.is_folder:
            return read_folder(self.path)
        check_size(1, size := self.path.stat().st_size)
        with self.path.open("rb") as file:
            return {self.name: file.read(size)}

    def changed_at(self) -> datetime | None:
        with suppress(OSError, ValueError, OverflowError):
            files = [Path(at, name) for at, _, names in os.walk(self.path) for name in names]
            newest = max(file.lstat().st_mtime for file in files or [self.path])
            return datetime.fromtimestamp(newest).astimezone()
        return None

    def committed_at(self) -> datetime | None:
        with suppress(OSError, ValueError, OverflowError, subprocess.SubprocessError):
            if (store := self.path / ".git").is_dir():
                git = ["git", "--git-dir", str(store), "log", "-1", "--no-show-signature"]
                ran = subprocess.run([*git, "--format=%ct"], capture_output=True, timeout=20)
                return datetime.fromtimestamp(int(ran.stdout)).astimezone()
        return None


@dataclass(frozen=True)
class _Zipped:
    name: str
    is_folder: bool
    members: list[tuple[Member, tuple[int, int, int, int, int, int]]]
    """Each with its time, and named from here."""

    @cached_property
    def inside(self) -> Sequence[Item]:
        tops = defaultdict(list)
        for member, time in self.members if self.is_folder else ():
            top, slash, rest = member.name.removeprefix("./").partition("/")
            tops[top, bool(slash)].append((member._replace(name=rest or top), time))
        return [_Zipped(*top, tops[top]) for top in sorted(tops) if not is_clutter(top[:1])]

    def read(self) -> Files:
        return archives.unpack_members(member for member, _ in self.members)

    def changed_at(self) -> datetime | None:
        with suppress(ValueError):
            return datetime(*max(time for _, time in self.members)).astimezone()
        return None

    def committed_at(self) -> None:
        return None
