"""`arena plugin new`: write a small working game to start from."""

import os
import re
from enum import StrEnum
from pathlib import Path

from arena import plugins
from arena.assets import ANY_GAME
from arena.authoring.kits import SANDBOX_FLAG, write_new
from arena.game_modules import ENTRY
from arena.submissions.files import read_folder
from arena.submissions.names import simplified
from arena.text import for_shell


class Template(StrEnum):
    cards = "cards"
    grid = "grid"


_FOLDERS = {Template.cards: ANY_GAME / "plugin", Template.grid: ANY_GAME / "grid"}
_FIRST_MATCH = {Template.cards: ("random", "random"), Template.grid: ("sparky", "random")}
_NAME = re.compile(r'(?<=^    name = ")\w+', re.MULTILINE)


def write_game(folder: Path, template: Template) -> str:
    """Returns the game's name: the folder's, or the template's own if that gives none."""
    files = read_folder(_FOLDERS[template])
    source = files[ENTRY].decode()
    (own_name,) = _NAME.findall(source)
    name = simplified(os.path.basename(os.path.abspath(folder))).lower() or own_name
    write_new(folder, files | {ENTRY: _NAME.sub(name, source).encode()})
    return name


def first_commands(folder: Path, name: str, template: Template) -> list[str]:
    """They work even if the folder is named like a flag, an installed game or a bot."""
    path = str(folder)
    if path.startswith(("-", "~")) or path.partition(":")[0] in plugins.installed():
        path = os.path.join(os.curdir, path)
    # A path hides the bot of its name, but not that bot's version.
    bots = [f"{bot}@1" if os.path.exists(bot) else bot for bot in _FIRST_MATCH[template]]
    match = "--game", path, "--results", f"{name}-results", "match", *bots, "--games", 10
    return [f"arena plugin check {for_shell(path)}", f"arena {for_shell(*match)}{SANDBOX_FLAG}"]
