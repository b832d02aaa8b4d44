"""Files that ship with the arena: bundled bots, starter kits, the rules and the protocol."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ANY_GAME = PACKAGE / "any_game"
"""What serves every game: the kits, the bot `random`, default pages, and a game to copy."""
SHIPPED = ("bots", "protocol", "docs/rules.md", "docs/images/rules")
"""What a wheel takes from outside the package, as pyproject.toml says too."""


def asset(path: str) -> Path:
    """Find `path`, given from the root of the repository, in a wheel or in a checkout."""
    packed = PACKAGE / "_assets"
    return (packed if packed.is_dir() else PACKAGE.parent) / path
