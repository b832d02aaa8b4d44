"""Load a game: one of ours, an installed package's, a Python file or a folder."""

import os
import traceback
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from arena import game_calls
from arena.errors import ArenaError, InputError, suggest
from arena.game import Game
from arena.game_modules import ENTRY, run_file, run_folder
from arena.text import one_line

DEFAULT = "sioux"
GROUP = "arena.games"
# Named, not imported, so that nothing in the arena can come to depend on one game.
_OURS = {"sioux": "arena.games.sioux:Sioux", "openspiel": "arena.games.openspiel:OpenSpiel"}
_OURS_NEED = {"openspiel": "open-spiel"}


class Plugin(NamedTuple):
    """Where a game is. As a plain value it can be sent to a worker, which loads it there."""

    address: str
    """A name, with an argument after a colon if it takes one; or a full path."""
    source: str | None = None
    """A file's text. It travels along, so that all games of a run have the same code."""
    copy: str | None = None
    """Where a folder's files are unpacked."""
    code_id: int | None = None
    """Which of the versions in the results this is. None before the first is stored."""

    @property
    def game(self) -> Game:
        """Raises InputError if it cannot be loaded."""
        return _load(self)

    def original(self, path: Path) -> Path:
        """Where the user keeps a file that the game names."""
        is_copied = self.copy and path.is_relative_to(self.copy)
        return self.address / path.relative_to(str(self.copy)) if is_copied else path

    def page(self, path: Path) -> Path:
        """Where to read one of the game's pages now, so that an edit shows at once."""
        return original if os.path.isfile(original := self.original(path)) else path


class Origin(NamedTuple):
    """How somebody else gets a game. It holds no path of this machine."""

    address: str
    """As in `Plugin`, but only the name of a file or a folder."""
    is_file: bool = False
    package: str | None = None
    """The one that has to be installed besides the arena."""
    requirement: str | None = None
    """What to give pip for it. Only of our own games do we know that an index has it."""
    is_folder: bool = False


def origin_of(plugin: Plugin) -> Origin:
    from importlib.metadata import entry_points, version

    name = plugin.address.partition(":")[0]
    if plugin.copy:
        return Origin(Path(plugin.address).name, is_folder=True)
    if plugin.source is not None:
        return Origin(Path(plugin.address).name, is_file=True)
    if package := _OURS_NEED.get(name):
        return Origin(plugin.address, False, package, f"{package}=={version(package)}")
    found = (point.dist for point in entry_points(group=GROUP, name=name) if name not in _OURS)
    return Origin(plugin.address, False, next((f"{d.name} {d.version}" for d in found if d), None))


def is_path(word: str) -> bool:
    return word.partition(":")[0] not in _OURS and (
        word.endswith(".py") or bool(os.path.dirname(word))
    )


def from_folder(word: str, folder: Path) -> str:
    """What `word` means in a file of settings in `folder`, as a word for `game_code.find`."""
    slashed = word.strip().replace("\\", "/")
    path = folder / os.path.expanduser(slashed)
    return os.path.abspath(path) if is_path(slashed) or os.path.isfile(path / ENTRY) else word


def installed() -> dict[str, str]:
    """Each name that --game takes, with the object that it stands for."""
    from importlib.metadata import entry_points  # Slow, and seldom needed.

    return {point.name: point.value for point in entry_points(group=GROUP)} | _OURS


def describe(error: BaseException) -> str:
    """An exception in a game's code, with the innermost place that is its own."""
    ours = os.path.dirname(__file__) + os.sep
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if not each.filename.startswith((ours, "<"))]
    theirs = [each for each in theirs if not _is_pythons(each.filename)]
    where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return one_line(f"{type(error).__name__}: {error}")[:500] + where


def _is_pythons(file: str) -> bool:
    return file.startswith(os.path.dirname(os.__file__)) and "-packages" not in file


@cache
def _load(plugin: Plugin) -> Game:
    with game_calls.loading(plugin.address):
        return _make(plugin)


def _make(plugin: Plugin) -> Game:
    try:
        name, _, argument = plugin.address.partition(":")
        found: object
        if plugin.copy:
            found, argument = _game_in(run_folder(Path(plugin.copy), Path(plugin.address))), ""
        elif plugin.source is not None:
            found, argument = _game_in(run_file(plugin.address, plugin.source)), ""
        else:
            found = _import(name)
        if callable(found):
            make: Callable[..., object] = found
            found = make(argument) if argument else make()
        if not (isinstance(found, Game) and isinstance(getattr(found, "name", None), str)):
            raise InputError(f"{plugin.address} is not an arena.game.Game with a name.")
        return found
    except ArenaError:
        raise
    except (Exception, SystemExit) as error:
        lacks_module = plugin.source is not None and isinstance(error, ImportError)
        advice = " If it has modules of its own, name its folder." if lacks_module else ""
        raise InputError(
            f"The game {plugin.address} cannot be loaded: {describe(error)}.{advice}"
        ) from None


def _import(name: str) -> object:
    known = _OURS if name in _OURS else installed()
    if name not in known:
        advice = suggest(name, known) or " Install its package, or give its folder or file."
        raise InputError(f"There is no game '{name}'.{advice} `arena plugin list` lists them.")
    module, _, attribute = known[name].partition(":")
    imported = import_module(module)
    return getattr(imported, attribute) if attribute else _game_in(imported)


def _game_in(module: ModuleType) -> type[Game]:
    """The last that it defines, or else that it takes from another module of its package."""
    games = [g for g in vars(module).values() if isinstance(g, type) and issubclass(g, Game)]
    package = module.__name__.rpartition(".")[0]
    own = [each for each in games if each.__module__ == module.__name__] or [
        each for each in games if each.__module__.startswith(f"{package}.")
    ]
    if not own:
        raise InputError(
            f"{Path(str(module.__file__)).name} defines no subclass of arena.game.Game. "
            "`arena plugin new DIR` writes an example."
        )
    return own[-1]
