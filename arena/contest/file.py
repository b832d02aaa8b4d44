"""Read and write a contest's TOML file."""

import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from arena import game_code, plugins, tomlfile
from arena.contest.settings import LONGEST_PAGE, TABLES, ContestSettings, SignUp
from arena.errors import ArenaError, InputError
from arena.game_members import PAGES, unusable_members
from arena.plugins import Plugin
from arena.public_files import public_code
from arena.records import LIMITS
from arena.text import decode

_COMMENTS: dict[str, Mapping[str, str | None]] = {
    "": {key: field.description for key, field in ContestSettings.model_fields.items()},
    "limits": {key: what for key, (what, _, _) in LIMITS.items()},
    "sign_up": {key: field.description for key, field in SignUp.model_fields.items()},
}
_EXAMPLES = {
    "rules_page": '"rules.md"',
    "deadline": "2030-05-17T18:00+02:00",
    "code": '"tell-only-your-class"',
}
_OPENING = """\
# A contest. Edit this file, and store it with `arena contest apply FILE`.
# A key that you leave out takes its default. A running server follows within seconds.
# Once a season has rated games, its table size, rules and limits are fixed.
"""
_NEWS = """
# News for the front page, in Markdown. Repeat the block for each item.
# [[news]]
# date = 2030-05-01
# title = "The ladder is open"
# text = "Upload a bot, and it plays **at once**."
"""


def read(path: Path) -> ContestSettings:
    settings = tomlfile.read(ContestSettings, path)
    if not settings.model_fields_set:  # It would reopen the entries and end the pseudonyms.
        raise InputError(f"{path} has no setting. `arena contest new FILE` writes a file to edit.")
    game = settings.game and plugins.from_folder(settings.game, path.parent)
    return settings.model_copy(update={"game": game} | _rules_page(settings, path))


def _rules_page(settings: ContestSettings, path: Path) -> dict[str, str | None]:
    """The page's full path, and its text."""
    if not settings.rules_page:
        return {"rules_page": None}
    slashed = settings.rules_page.strip().replace("\\", "/")
    page = os.path.abspath(path.parent / os.path.expanduser(slashed))
    text = read_page(Path(page))
    if text is None and settings.rules_text is None:
        raise InputError(
            f"{path}: its rules_page, {page}, is no file that can be read. Name a Markdown file, "
            "from this file's folder."
        )
    if text and (len(text) > LONGEST_PAGE or "\0" in text):
        raise InputError(
            f"{path}: its rules_page, {page}, is not a text of up to {LONGEST_PAGE:,} characters. "
            "Save it as Markdown, with its pictures in files of their own."
        )
    return {"rules_page": page, "rules_text": settings.rules_text if text is None else text}


def read_page(page: Path) -> str | None:
    """Its text, however it was saved. None if it is missing, or cannot be read."""
    try:
        return decode(page.read_bytes()) if page.is_file() else None
    except OSError:
        return None


def check_against(settings: ContestSettings, in_use: Plugin) -> None:
    """What can be judged only once the game is known."""
    game = in_use.game
    # For one run --game overrides a file, but what is stored has to be what the file says.
    if settings.game and (name := game_code.find(settings.game).plugin().game.name) != game.name:
        raise InputError(
            f"Its game is {name}, but --game or ARENA_GAME says {game.name}. Make them agree."
        )
    tomlfile.check_rules(ContestSettings, settings.rules, game.defaults)


def caution_about_game(settings: ContestSettings, plugin: Plugin) -> str | None:
    """If it has a slip, or entrants could not play the contest's games at home."""
    if isinstance(bots := plugin.game.bots, Path) and not bots.exists():
        return None  # As on an entrant's machine. A server warns of it.
    if slips := unusable_members(plugin):
        cost = " So `arena join` will fail." if plugin.copy and slips.keys() - PAGES else ""
        return f"In the game {plugin.game.name}, {' '.join(slips.values())}{cost}"
    try:
        if plugin.copy:
            settings.check_playable(public_code(plugin).plugin())
    except ArenaError as error:
        return (
            f"The files that `arena join` hands out cannot play. {error} Add what is missing to "
            "the game's `public`. If it is secret, give its option only to the final, with --rule: "
            "tries, the ladder and the page of the protocol would show it."
        )
    return None


def write_new(path: Path, settings: ContestSettings) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(f"{_OPENING}{as_text(settings, commented=True)}")
    except FileExistsError:
        raise InputError(f"{path} exists. Name a new file, so that nothing is lost.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from None


def as_text(settings: ContestSettings, commented: bool = False) -> str:
    """It reads back as the same settings."""
    whole, document = settings.model_dump(), tomlkit.document()
    news, tables = whole.pop("news"), {name: whole.pop(name) for name in TABLES}
    _fill(document, whole, _COMMENTS[""] if commented else None)
    for name, values in tables.items():
        _fill(table := tomlkit.table(False), values, _COMMENTS.get(name, {}) if commented else None)
        document.add(name, table)
    for item in news:
        _fill(table := tomlkit.table(), item | {"date": date.fromisoformat(item["date"])}, None)
        document.setdefault("news", tomlkit.aot()).append(table)
    return document.as_string() + (_NEWS if commented and not news else "")


def _fill(
    table: Table | tomlkit.TOMLDocument,
    values: Mapping[str, Any],
    comments: Mapping[str, str | None] | None,
) -> None:
    for key, value in values.items():
        if comments and (comment := comments.get(key)):
            table.add(tomlkit.nl()).add(tomlkit.comment(comment))
        if isinstance(value, str):
            in_lines = "\n" in value and "\r" not in value  # A reader would drop the \r.
            table.add(key, tomlkit.string(value, multiline=in_lines))
        elif value is not None:
            table.add(key, value)
        elif comments is not None:  # TOML has no null.
            table.add(tomlkit.comment(f"{key} = {_EXAMPLES.get(key, '...')}"))
