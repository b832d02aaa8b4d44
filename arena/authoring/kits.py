"""`arena new`: write a small working bot to start from."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.assets import asset
from arena.errors import InputError, suggest
from arena.submissions.files import Files, read_folder
from arena.submissions.languages import LANGUAGES, Language, named
from arena.submissions.manifest import MANIFEST, Manifest, recipe_for
from arena.submissions.names import simplified
from arena.submissions.submission import is_reserved

_MANIFEST = """\
name = "{name}"
author = ""
description = ""
language = "{language}"
entry = "{entry}"
"""

_README = """\
# {name}

A Sioux bot in {title}. Edit `choose` in `{entry}`: it gets a turn, and returns one legal action.

Run these where you ran `arena new`. Each builds the bot again if you have changed it.

```sh
# Find mistakes, and see time and memory against the limits.
arena check {folder}

# Play 100 games against three random bots.
arena match {folder} random random random --games 100

# Read what it printed in a game. `arena games` lists the ids.
arena logs ID

# Is it better than the bundled bot `highest`?
arena compare {folder} highest

# Learn the game by playing it yourself.
arena play highest random
```

To enter a contest, hand in this whole folder, or a zip of it.
"""


class Kit(NamedTuple):
    name: str
    language: str
    entry: str
    files: list[str]


def write_kit(folder: Path, language: str) -> Kit:
    """Raises InputError, having changed nothing, unless `folder` is new or empty, and writable."""
    chosen = _language(language)
    files = read_folder(asset("bots/kits") / chosen.name)
    if chosen.name in ("c", "cpp"):
        files["sioux.h"] = asset("bots/kits/sioux.h").read_bytes()
    name, entry = _name_for(folder), recipe_for(Manifest(), files).entry
    facts = {"name": name, "language": chosen.name, "title": chosen.title, "entry": entry}
    files[MANIFEST] = _MANIFEST.format(**facts).encode()
    readme = _README.format(**facts, folder=shlex.quote(str(folder)))
    files["README.md"] = readme.encode(errors="replace")
    try:
        _check_vacant(folder)
        _write(folder, files)
    except OSError as error:
        raise InputError(
            f"{folder} cannot be written ({error.strerror}). Choose a folder that you can write to."
        ) from None
    return Kit(name, chosen.name, entry, sorted(files))


def _language(word: str) -> Language:
    if language := named(word):
        return language
    raise InputError(
        f"There is no kit for '{word}'.{suggest(word.lower(), LANGUAGES)} Choose one of "
        f"{', '.join(LANGUAGES)}; any other language works through 'build' and 'run' in {MANIFEST}."
    )


def _name_for(folder: Path) -> str:
    name = simplified(os.path.basename(os.path.abspath(folder))) or "my-bot"
    return f"my-{name}" if is_reserved(name) else name


def _check_vacant(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder for the bot.")
    # A fresh repository has its .git, and is empty all the same.
    if any(not name.startswith(".") for name in os.listdir(folder)):
        raise InputError(f"{folder} is not empty. Name a new folder, so that nothing is lost.")


def _write(folder: Path, files: Files) -> None:
    new_folders = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError:
        for name in files:
            with suppress(OSError):
                (folder / name).unlink()
        for path in new_folders:
            with suppress(OSError):
                path.rmdir()
        raise
