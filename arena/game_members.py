"""Whether the members of a `Game` have values that the arena can use."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from math import isfinite
from pathlib import Path
from typing import Any

from arena.game import Analyst, Coach, Game, Narrator
from arena.plugins import Plugin
from arena.rulesets import blaming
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
PAGES = ("rules_page", "protocol_page")
_FOLDERS = ("viewer", "kits", "bots")


def unusable_members(plugin: Plugin) -> dict[str, str]:
    """What is wrong with each, by its name."""
    with blaming(plugin.game):
        found = [*_wrong_kinds(plugin.game)] or [*_missing_files(plugin), *_missing_bots(plugin)]
    return {member: f"`{member}` {problem}" for member, problem in found}


def misspelt_members(game: Game) -> list[str]:
    """A sentence for each that the arena does not know, but that is much like one it does."""
    return [
        f"{kind.__name__} has no member `{name}`. Did you mean `{close[0]}`?"
        for kind, own in ((Game, game), (Narrator, game.narrator))
        for name in dir(own)
        if name not in (known := [*dir(kind), "name"]) and not name.startswith("_")
        if (close := get_close_matches(name, known, 1, cutoff=0.85))
    ]


def _wrong_kinds(game: Any) -> Iterator[tuple[str, str]]:
    def wrong(member: str, wanted: str) -> tuple[str, str]:
        return member, f"must be {wanted}, not {getattr(game, member)!r:.80}."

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
        elif any(each.startswith("!") for each in words):
            yield member, "cannot leave anything out with `!`. Name only what belongs in it."
    if not game.sparring:
        yield wrong("sparring", "the names of one or more bots")
    for member in (*PAGES, *_FOLDERS):
        if not isinstance(getattr(game, member), Path | None):
            yield wrong(member, "a pathlib.Path or None")
    try:
        json.dumps({**game.defaults}, allow_nan=False)
    except (TypeError, ValueError):
        yield wrong("defaults", "a dict that holds only JSON")


def _missing_files(plugin: Plugin) -> Iterator[tuple[str, str]]:
    for member in PAGES:
        if (page := getattr(plugin.game, member)) and not plugin.page(page).is_file():
            yield member, f"is {plugin.original(page)}, which is missing.{_hint(page)}"
    for member in _FOLDERS:
        if not (folder := getattr(plugin.game, member)):
            continue
        if not folder.is_dir():
            shown = plugin.original(folder)
            yield member, f"is {shown}, which is not a folder with files.{_hint(folder)}"
        elif plugin.copy and (inner := _astray(plugin, folder)):
            yield member, f"must lead into the copy from which the game runs.{_hint(inner)}"


def _astray(plugin: Plugin, path: Path) -> Path | None:
    """Its place in the game's folder, if it means one there but misses the copy."""
    if not path.is_absolute():
        return path
    real, own = path.resolve(), Path(plugin.address).resolve()
    is_in_copy = real.is_relative_to(str(plugin.copy))  # Which may lie in that folder too.
    return real.relative_to(own) if real.is_relative_to(own) and not is_in_copy else None


def _hint(path: Path) -> str:
    return "" if path.is_absolute() else f' Write Path(__file__).parent / "{path.as_posix()}".'


def _missing_bots(plugin: Plugin) -> Iterator[tuple[str, str]]:
    game = plugin.game
    known = bundled_names(game)
    for member, names in ("sparring", game.sparring), ("yardstick", [game.yardstick]):
        if missing := [f"'{name}'" for name in names if name.lower() not in known]:
            yield member, f"names {listed(missing)}, but the game's bots are {listed(known)}."
