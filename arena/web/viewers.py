"""The files of a game's own viewer. One site may show several versions of a game."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arena.game import Game

LINKED: dict[str, Path] = {}
"""The files of other versions to which a page has linked, so that a server finds them."""


def has_viewer(game: Game) -> bool:
    """Its folder may be missing, as when a game of one file comes from a backup."""
    return game.viewer is not None and (game.viewer / "viewer.html").is_file()


@cache
def files(game: Game) -> dict[str, Path]:
    """All but its templates, by their place on a site of this game."""
    found = sorted(game.viewer.glob("*.*")) if game.viewer else []
    return {f"static/{f.name}": f for f in found if f.suffix != ".html" and f.is_file()}


def digest(found: Mapping[str, Path]) -> str:
    """It changes with their names and their content."""
    contents = b"".join(place.encode() + file.read_bytes() for place, file in found.items())
    return hashlib.sha256(contents).hexdigest()[:8]


@cache
def files_apart(game: Game, current: Game) -> dict[str, Path]:
    """Its files by their place on a site of `current`, unless that one has the very same."""
    if game is current or (own := digest(files(game))) == digest(files(current)):
        return {}
    return {f"static/{own}/{file.name}": file for file in files(game).values()}


def relinked(html: str, root: str, game: Game, current: Game) -> str:
    """A viewer's template asks for `static/NAME`, where the current version has its own files."""
    for place, file in files_apart(game, current).items():
        LINKED[place] = file
        html = html.replace(f"{root}static/{file.name}", root + place)
    return html
