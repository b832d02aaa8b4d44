"""Files that ship with the arena: bundled bots, starter kits, the rules and the protocol."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ANY_GAME = _PACKAGE / "any_game"
"""What serves every game: the kits, the bot `random`, default pages, and a game to copy."""


def asset(path: str) -> Path:
    """Find `path`, given from the root of the repository, in a wheel or in a checkout."""
    packed = _PACKAGE / "_assets"
    return (packed if packed.is_dir() else _PACKAGE.parent) / path
