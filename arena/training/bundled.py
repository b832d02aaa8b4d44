"""The bundled bots as functions in this process."""

import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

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
    if name == "random":
        return _at_random
    with _importing_from(folders[name]):
        choose: Choose = runpy.run_path(str(folders[name] / "bot.py"))["choose"]
    return choose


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
def _importing_from(folder: Path) -> Iterator[None]:
    """A bot's modules have common names, such as `search`, which the caller's may have too."""
    names = [path.stem for path in folder.glob("*.py")]
    callers = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = no_bytecode
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(callers)
