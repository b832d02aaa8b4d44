"""A game's code as plain files: read from where the user keeps it, and made ready to run."""

import hashlib
import inspect
import os
import re
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena import plugins
from arena.errors import BrokenBot, HostError, InputError
from arena.game_modules import ENTRY
from arena.plugins import Plugin
from arena.submissions.files import Files, is_clutter, read_folder, tag_as_cache
from arena.submissions.submission import content_hash
from arena.text import decode

DATABASE_MARK = b"SiuX"
"""The `application_id` of our SQLite files, which stands at byte 68."""
_LARGEST_FILE = 1 << 20
_NAMES_A_GAME = re.compile(r"""^\s*game\s*=\s*(["'])(.+?)\1""", re.MULTILINE)


class Code(NamedTuple):
    address: str
    """As in `Plugin`."""
    files: Files
    """A single file is called game.py here. An installed game has none."""
    is_folder: bool = False

    def hash(self) -> str:
        """It leaves out the pages, which cannot bear on a game."""
        if self.is_folder:
            return _without_pages(self.files)
        if self.files:
            return hashlib.sha256(self.files[ENTRY]).hexdigest()
        return _installed_hash(Plugin(self.address))

    def plugin(self, cache: Path | None = None, code_id: int | None = None) -> Plugin:
        """A folder runs from a copy, so that no edit reaches a run or a server halfway."""
        if self.is_folder:
            return Plugin(self.address, None, str(unpacked(self.files, cache)), code_id)
        return Plugin(
            self.address, self.files[ENTRY].decode() if self.files else None, None, code_id
        )


def find(word: str) -> Code:
    """The game that a user means by `word`: an installed one, a Python file or a folder."""
    is_folder = os.path.isfile(f"{word}/{ENTRY}") and word not in plugins.installed()
    if not (plugins.is_path(word) or is_folder):
        _ = Plugin(word).game
        return Code(word, {})
    path = Path(os.path.abspath(os.path.expanduser(word)))
    try:
        return _from_folder(path) if os.path.isdir(path) else _from_file(path)
    except OSError as error:
        raise InputError(f"{error.filename or path} cannot be read: {error.strerror}.") from None


def _from_file(path: Path) -> Code:
    if not path.is_file():
        raise InputError(f"There is no file '{path}'. Name the game's folder or Python file.")
    if path.stat().st_size > _LARGEST_FILE:
        raise InputError(f"{path} is over 1 MB. Make so large a game a folder.")
    return Code(str(path), {ENTRY: decode(path.read_bytes()).encode()})


def _from_folder(path: Path) -> Code:
    if not (path / ENTRY).is_file():
        raise InputError(f"The folder '{path}' has no {ENTRY}, so it is not a game.")
    try:
        return Code(str(path), read_folder(path, partial(_is_contests, path)), is_folder=True)
    except BrokenBot as error:
        raise InputError(
            f"The game's folder {path} cannot be used: {error.problem} If the game is only its "
            f"{ENTRY}, name that file."
        ) from None


def _is_contests(folder: Path, file: Path) -> bool:
    """Whether it is a backup, or the file of a contest of this game. Both hold secrets."""
    if file.suffix == ".toml":  # Not parsed, as it may be in the middle of an edit.
        named = _NAMES_A_GAME.search(decode(file.read_bytes()))
        meant = plugins.from_folder(named[2], file.parent) if named else ""
        return os.path.isabs(meant) and os.path.realpath(meant) == os.path.realpath(folder)
    with file.open("rb") as opened:
        return opened.read(72)[68:] == DATABASE_MARK


def _installed_hash(plugin: Plugin) -> str:
    """Of the package that defines the game, and the release of any that it wraps."""
    kind = type(plugin.game)
    path = Path(inspect.getfile(kind))
    found = path.parent.rglob("*") if sys.modules[kind.__module__].__package__ else [path]
    named = ((each.relative_to(path.parent), each) for each in found if each.is_file())
    files = {str(name): file.read_bytes() for name, file in named if not is_clutter(name.parts)}
    return _without_pages(files | {"": str(plugins.origin_of(plugin).requirement).encode()})


def _without_pages(files: Files) -> str:
    return content_hash({name: each for name, each in files.items() if not name.endswith(".md")})


def copy_of(name: str, cache: Path | None) -> Path:
    """Where a folder is unpacked. Without a cache, that is only for this process."""
    return Path(os.path.realpath(cache or _temporary().name), "games", name)


@cache
def _temporary() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="arena-")


def unpacked(files: Files, cache: Path | None) -> Path:
    """Its name is the start of the files' content hash."""
    copy = copy_of(content_hash(files)[:16], cache)
    try:
        if copy.exists() and read_folder(copy) == files:
            return copy
        copy.parent.mkdir(parents=True, exist_ok=True)
        tag_as_cache(copy.parent)
        with TemporaryDirectory(dir=copy.parent) as spare:
            write_files(unfinished := Path(spare, "new"), files)
            for name in files:  # No mode is stored, and any file may be a program.
                (unfinished / name).chmod(0o755)
            if copy.exists() and read_folder(copy) != files:  # Something has written to it.
                copy.rename(Path(spare, "old"))
            unfinished.rename(copy)
    except OSError as error:
        if not (copy.exists() and read_folder(copy) == files):  # Another process was quicker.
            raise HostError(f"The game cannot be unpacked in {copy.parent}: {error}.") from None
    return copy


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name
        if ".." in path.parts[len(folder.parts) :] or not path.is_relative_to(folder):
            raise InputError(f"The game's file '{name[:100]}' leads outside its folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
