"""Find a game and load it: one of ours, an installed package's, or a Python file."""

import hashlib
import inspect
import os
import sys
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
from arena.text import decode, one_line

DEFAULT = "sioux"
GROUP = "arena.games"
# Named, not imported, so that nothing in the arena can come to depend on one game.
_OURS = {"sioux": "arena.games.sioux:Sioux", "openspiel": "arena.games.openspiel:OpenSpiel"}
_OURS_NEED = {"openspiel": "open-spiel"}
_MOST_BYTES = 1 << 20


class Plugin(NamedTuple):
    """Where a game is. As a plain value it can be sent to a worker, which loads it there."""

    address: str
    """A name, with an argument after a colon if it takes one; or a file's full path."""
    source: str | None = None
    """A file's text. It travels along, so that all games of a run have the same code."""

    @property
    def game(self) -> Game:
        """Raises InputError if it cannot be loaded."""
        return _load(self)

    def page(self, path: Path) -> Path:
        """Where to read one of the game's pages now, so that an edit shows at once."""
        return path

    def code_hash(self) -> str:
        """Of the file that defines the game."""
        text = self.source
        if text is None:
            path = Path(inspect.getfile(type(self.game)))
            text = decode(path.read_bytes()) if path.is_file() else ""
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Origin(NamedTuple):
    """How somebody else gets a game. It holds no path of this machine."""

    address: str
    """As in `Plugin`, but only the name of a file."""
    is_file: bool = False
    package: str | None = None
    """The one that has to be installed besides the arena."""
    requirement: str | None = None
    """What to give pip for it. Only of our own games do we know that an index has it."""


def origin_of(plugin: Plugin) -> Origin:
    from importlib.metadata import entry_points, version

    name = plugin.address.partition(":")[0]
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
    """What `word` means in a file of settings in `folder`, as a word for `find`."""
    slashed = word.strip().replace("\\", "/")
    path = folder / os.path.expanduser(slashed)
    return os.path.abspath(path) if is_path(slashed) or os.path.isfile(path / "game.py") else word


def find(word: str) -> Plugin:
    """The game that a user means by `word`. A folder stands for the game.py in it."""
    is_folder = os.path.isfile(f"{word}/game.py") and word not in installed()
    if not (is_path(word) or is_folder):
        return Plugin(word)
    path = Path(os.path.abspath(os.path.expanduser(word)))
    path = path / "game.py" if os.path.isdir(path) else path
    try:
        if not path.is_file():
            raise InputError(f"There is no file '{path}'. Name the game's Python file.")
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path} is over 1 MB. Make so large a game a package.")
        return Plugin(str(path), decode(path.read_bytes()))
    except OSError as error:
        raise InputError(f"The game {path} cannot be read: {error.strerror}.") from None


def installed() -> dict[str, str]:
    """Each name that --game takes, with the object that it stands for."""
    from importlib.metadata import entry_points  # Slow, and seldom needed.

    return {point.name: point.value for point in entry_points(group=GROUP)} | _OURS


def describe(error: BaseException) -> str:
    """An exception in a game's code, with the innermost place that is not the arena's."""
    ours = os.path.dirname(__file__) + os.sep
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if not each.filename.startswith((ours, "<"))]
    where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return one_line(f"{type(error).__name__}: {error}")[:500] + where


@cache
def _load(plugin: Plugin) -> Game:
    with game_calls.loading(plugin.address):
        return _make(plugin)


def _make(plugin: Plugin) -> Game:
    try:
        name, _, argument = plugin.address.partition(":")
        found: object
        if plugin.source is not None:
            found, argument = _game_in(_run_file(plugin.address, plugin.source)), ""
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
        raise InputError(
            f"The game {plugin.address} cannot be loaded: {describe(error)}."
        ) from None


def _import(name: str) -> object:
    known = _OURS if name in _OURS else installed()
    if name not in known:
        advice = suggest(name, known) or " Install its package, or give the path of its file."
        raise InputError(f"There is no game '{name}'.{advice} `arena plugin list` lists them.")
    module, _, attribute = known[name].partition(":")
    imported = import_module(module)
    return getattr(imported, attribute) if attribute else _game_in(imported)


def _run_file(path: str, source: str) -> ModuleType:
    module = ModuleType(f"_arena_game_{len(sys.modules)}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _game_in(module: ModuleType) -> type[Game]:
    own = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Game) and each.__module__ == module.__name__
    ]
    if not own:
        raise InputError(
            f"{module.__file__} defines no subclass of arena.game.Game. `arena plugin new DIR` "
            "writes an example."
        )
    return own[-1]
