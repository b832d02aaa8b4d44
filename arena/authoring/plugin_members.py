"""Whether the members of a `Game` have values that the arena can use."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from math import isfinite
from pathlib import Path
from typing import Any

from arena.game import Analyst, Coach, Game, Narrator
from arena.plugins import Plugin
from arena.submissions.submission import bundled_names
from arena.text import listed

_TYPES = {
    "hidden": bool,
    "open_actions": bool,
    "seats_alike": bool,
    "repeats_count": bool,
    "credit": str,
    "yardstick": str,
    "defaults": Mapping,
    "narrator": Narrator,
    "coach": Coach,
    "analyst": Analyst,
}
_PAGES = ("rules_page", "protocol_page")
_FOLDERS = ("viewer", "kits", "bots")


def unusable_members(plugin: Plugin) -> list[str]:
    """A sentence for each."""
    return list(_wrong_kinds(plugin.game)) or [*_missing_files(plugin), *_missing_bots(plugin)]


def misspelt_members(game: Game) -> list[str]:
    """A sentence for each that the arena does not know, but that is much like one it does."""
    return [
        f"{kind.__name__} has no member `{name}`. Did you mean `{close[0]}`?"
        for kind, own in ((Game, game), (Narrator, game.narrator))
        for name in dir(own)
        if name not in (known := [*dir(kind), "name"]) and not name.startswith("_")
        if (close := get_close_matches(name, known, 1, cutoff=0.85))
    ]


def _wrong_kinds(game: Any) -> Iterator[str]:
    def wrong(member: str, wanted: str) -> str:
        return f"`{member}` must be {wanted}, not {getattr(game, member)!r:.80}."

    if not game.name.strip():
        yield wrong("name", "a word")
    for member, kind in _TYPES.items():
        if not isinstance(getattr(game, member), kind):
            yield wrong(member, f"an instance of {kind.__name__}")
    if game.ranked_by not in ("places", "points"):
        yield wrong("ranked_by", '"places" or "points"')
    if not (isinstance(game.lowest_points, int | float) and isfinite(game.lowest_points)):
        yield wrong("lowest_points", "a finite number")
    for member in ("sparring", "public"):
        words = getattr(game, member)
        if not (isinstance(words, list | tuple) and all(isinstance(each, str) for each in words)):
            yield wrong(member, "a list or a tuple of strings")
    if not game.sparring:
        yield wrong("sparring", "the names of one or more bots")
    for member in (*_PAGES, *_FOLDERS):
        if not isinstance(getattr(game, member), Path | None):
            yield wrong(member, "a pathlib.Path or None")
    try:
        json.dumps({**game.defaults}, allow_nan=False)
    except (TypeError, ValueError):
        yield wrong("defaults", "a dict that holds only JSON")


def _missing_files(plugin: Plugin) -> Iterator[str]:
    for member in _PAGES:
        if (page := getattr(plugin.game, member)) and not plugin.page(page).is_file():
            yield f"`{member}` is {plugin.original(page)}, which is missing.{_hint(page)}"
    for member in _FOLDERS:
        if (folder := getattr(plugin.game, member)) and not folder.is_dir():
            shown = plugin.original(folder)
            yield f"`{member}` is {shown}, which is not a folder with files.{_hint(folder)}"


def _hint(path: Path) -> str:
    return "" if path.is_absolute() else f' Write Path(__file__).parent / "{path.as_posix()}".'


def _missing_bots(plugin: Plugin) -> Iterator[str]:
    game = plugin.game
    known = bundled_names(game)
    for member, names in ("sparring", game.sparring), ("yardstick", [game.yardstick]):
        for name in names:
            if name.lower() not in known:
                yield f"`{member}` names '{name}', but the game's bots are {listed(known)}."
