"""The bundled bots as functions in this process."""

import copyreg
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from arena.assets import asset
from arena.bot import Choose, Turn


@cache
def bundled_bot(name: str) -> Choose:
    """The `choose` function of a bundled bot. Raises ValueError if there is none of that name."""
    folders = {path.parent.name: path.parent for path in asset("bots").glob("*/bot.toml")}
    if name not in folders:
        raise ValueError(
            f"there is no bundled bot {name!r}. Name one of {', '.join(sorted(folders))}; "
            "for a bot of your own, give its `choose` function"
        )
    return _at_random if name == "random" else _Bundled(name, folders[name])


class _Bundled:
    """A bot whose modules cannot be imported by name, so pickle is told how to find it again."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        with _importing_from(folder) as modules:
            self._choose: Choose = runpy.run_path(str(folder / "bot.py"))["choose"]
            self._classes = {
                (module, each.__name__): each
                for module in modules & sys.modules.keys()
                for each in vars(sys.modules[module]).values()
                if isinstance(each, type) and each.__module__ == module
            }
        # In the middle of a game, `turn.memory` holds objects of these.
        for key, each in self._classes.items():
            copyreg.pickle(each, partial(self._reduce_object, key))

    def __call__(self, turn: Turn) -> str:
        return self._choose(turn)

    def __repr__(self) -> str:
        return f"bundled_bot({self._name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return bundled_bot, (self._name,)

    def _reduce_object(self, key: tuple[str, str], value: Any) -> tuple[Any, ...]:
        _, (_, *arguments), *state = value.__reduce_ex__(2)
        return self._new_object, (key, *arguments), *state

    def _new_object(self, key: tuple[str, str], *arguments: Any) -> Any:
        kind: Any = self._classes[key]
        return kind.__new__(kind, *arguments)


def as_functions(players: Sequence[Choose | str]) -> list[Choose]:
    if isinstance(players, str):
        raise TypeError(f"give a list with an entry for each seat, such as [{players!r}, 'random']")
    for player in players:
        if not (isinstance(player, str) or callable(player)):
            raise TypeError(f"{player!r} is neither a `choose` function nor a bundled bot's name")
    return [bundled_bot(player) if isinstance(player, str) else player for player in players]


def _at_random(turn: Turn) -> str:
    """What the bot `random` plays. It speaks the bare protocol, so it has no `choose`."""
    return turn.rng.choice(turn.legal)


@contextmanager
def _importing_from(folder: Path) -> Iterator[set[str]]:
    """A bot's modules have common names, such as `search`, which the caller's may have too."""
    names = {path.stem for path in folder.glob("*.py")}
    callers = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    try:
        yield names
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = no_bytecode
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(callers)
