"""`arena new`: write a small working bot to start from."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.assets import ANY_GAME
from arena.errors import InputError, suggest
from arena.game import Game
from arena.game_code import write_files
from arena.rulesets import Ruleset
from arena.submissions.files import Files, read_folder
from arena.submissions.languages import LANGUAGES, Language, named
from arena.submissions.manifest import MANIFEST, Manifest, recipe_for
from arena.submissions.names import simplified
from arena.submissions.submission import bundled_names, is_reserved
from arena.text import for_shell

SANDBOX_FLAG = "" if sys.platform == "linux" else " --no-sandbox"
"""What a command that plays games needs on this machine."""
_README = "README.md"


class Kit(NamedTuple):
    name: str
    language: str
    entry: str
    files: list[str]
    next_steps: list[str]


def write_kit(
    folder: Path, language: str, rules: Ruleset, arena: str = "arena", seats: int | None = None
) -> Kit:
    """`arena` is how its commands begin, and `seats` the contest's table size."""
    chosen, name = _language(language), _name_for(folder, rules.game)
    files = whole_kit(folder, chosen, rules, seats, name, arena, SANDBOX_FLAG)
    write_new(folder, files)
    steps = re.findall(
        r"^arena.* (?:check|match|compare) .*", files[_README].decode(), re.MULTILINE
    )
    return Kit(name, chosen.name, entry_of(files), sorted(files), steps)


def whole_kit(
    folder: Path,
    language: Language,
    rules: Ruleset,
    seats: int | None,
    name: str,
    arena: str = "arena",
    sandbox: str = "",
    has_bots: bool = True,
) -> Files:
    """With a manifest and a README. Without a `name`, the bot is called after its folder.

    `has_bots` is whether its reader will have the game's own bots, if this machine does.
    """
    files, rival = kit_files(language, rules.game), rules.game.yardstick.lower()
    facts = {"language": language.name, "title": language.title, "entry": entry_of(files)}
    files[MANIFEST] = _template(MANIFEST).format(**facts, name=name).encode()
    readme = _template(_README).format(
        **facts,
        name=name or folder.name,
        game=rules.game.name,
        arena=arena,
        folder=for_shell(folder),
        rivals=" ".join(["random"] * ((seats or rules.usual_table()) - 1)),
        rival=rival if has_bots and rival in bundled_names(rules.game) else "random",
        sandbox=sandbox,
    )
    return files | {_README: readme.encode(errors="replace")}


def _template(name: str) -> str:
    return (ANY_GAME / "kits" / f"{name}.in").read_text("utf-8")


def kit_files(language: Language, game: Game) -> Files:
    """The code that talks to the arena, a plain bot, and whatever the game has instead."""
    files: Files = {}
    for home in filter(None, (ANY_GAME / "kits", game.kits)):
        if (home / language.name).is_dir():
            files |= read_folder(home / language.name)
    if game.kits and language.name in ("c", "cpp"):
        files |= {header.name: header.read_bytes() for header in game.kits.glob("*.h")}
    return files


def entry_of(kit: Files) -> str:
    return recipe_for(Manifest(), kit).entry


def write_new(folder: Path, files: Files) -> None:
    """Raises InputError, having changed nothing, unless `folder` is new or empty, and writable."""
    try:
        _check_vacant(folder)
        _write(folder, files)
    except OSError as error:
        raise InputError(
            f"{folder} cannot be written ({error.strerror}). Choose a folder that you can write to."
        ) from None


def _language(word: str) -> Language:
    if language := named(word):
        return language
    raise InputError(
        f"There is no kit for '{word}'.{suggest(word.lower(), LANGUAGES)} Choose one of "
        f"{', '.join(LANGUAGES)}; any other language works through 'build' and 'run' in {MANIFEST}."
    )


def _name_for(folder: Path, game: Game) -> str:
    name = simplified(os.path.basename(os.path.abspath(folder))) or "my-bot"
    return f"my-{name}" if is_reserved(name, game) else name


def _check_vacant(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder.")
    # A fresh repository has its .git, and is empty all the same.
    if any(not name.startswith(".") for name in os.listdir(folder)):
        raise InputError(f"{folder} is not empty. Name a new folder, so that nothing is lost.")


def _write(folder: Path, files: Files) -> None:
    folders = sorted({path for name in files for path in (folder / name).parents}, reverse=True)
    new_folders = [path for path in folders if not os.path.lexists(path)]
    try:
        write_files(folder, files)
    except OSError:
        for name in files:
            with suppress(OSError):
                (folder / name).unlink()
        for path in new_folders:
            with suppress(OSError):
                path.rmdir()
        raise
