"""bot.toml, and what is evident without it."""

import posixpath
import re
import unicodedata
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple

from pydantic import Field

from arena import tomlfile
from arena.errors import BrokenBot, suggest
from arena.submissions.files import Files
from arena.submissions.languages import LANGUAGES, Language, language_of, named
from arena.text import decode

MANIFEST = "bot.toml"
GENERIC_NAMES = ("bot", "main")
_MOST_BYTES = 16 << 10

_Arguments = Annotated[list[str], Field(min_length=1, max_length=200)]


class Manifest(tomlfile.Section):
    name: str | None = None
    author: Annotated[str, Field(max_length=100)] = ""
    description: Annotated[str, Field(max_length=500)] = ""
    language: Annotated[str, Field(max_length=40)] | None = None
    entry: str | None = None
    build: _Arguments | None = None
    run: _Arguments | None = None


class Recipe(NamedTuple):
    """How a bot is built and run: by a language's declaration, or by its own commands."""

    language: str
    entry: str = ""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()


def read_manifest(files: Files) -> Manifest:
    data = files.get(MANIFEST, b"")
    if len(data) > _MOST_BYTES:
        raise BrokenBot(f"{MANIFEST} is over {_MOST_BYTES >> 10} KiB. Keep it to its few keys.")
    # Text pasted from a web page has no-break spaces, which look like any other.
    return tomlfile.parse(Manifest, decode(data).replace("\xa0", " ").encode(), MANIFEST)


def recipe_for(manifest: Manifest, files: Files) -> Recipe:
    if manifest.run:
        build, run = tuple(manifest.build or ()), tuple(manifest.run)
        if any("\0" in word for word in build + run) or not all(build[:1] + run[:1]):
            raise BrokenBot(f"{MANIFEST}: 'build' and 'run' must each start with a program.")
        return Recipe(manifest.language or "custom", "", build, run)
    if manifest.build:
        raise BrokenBot(f"""{MANIFEST} has 'build' but no 'run'. Add, say, run = ["./bot"].""")
    language = _declared_language(manifest.language) if manifest.language else None
    entry = _declared_entry(manifest.entry, files) if manifest.entry else _evident(files, language)
    language = language or language_of(entry)
    if language is None:
        raise BrokenBot(f"the language of '{entry}' is unknown. {_OTHER_LANGUAGES}")
    return Recipe(language.name, entry)


_OTHER_LANGUAGES = (
    f"The languages are {', '.join(LANGUAGES)}; for any other, give 'build' and 'run' in "
    f"{MANIFEST}."
)


def _declared_language(word: str) -> Language:
    if language := named(word):
        return language
    advice = suggest(word.lower(), LANGUAGES) or f" {_OTHER_LANGUAGES}"
    raise BrokenBot(f"{MANIFEST}: the language '{word}' is unknown.{advice}")


def _declared_entry(entry: str, files: Files) -> str:
    path = posixpath.normpath(unicodedata.normalize("NFC", entry).replace("\\", "/"))
    alike = [name for name in files if name.lower() == path.lower()]
    if len(alike) == 1:  # On its author's machine, capitals may make no difference.
        return alike[0]
    if path not in files:
        advice = suggest(path, files) or " Name a file in the bot's folder."
        raise BrokenBot(f"{MANIFEST}: the entry '{entry[:100]}' is not among its files.{advice}")
    return path


def _evident(files: Files, language: Language | None) -> str:
    """A lone source file, or bot.* or main.*, at the top or else under src/."""
    sources = [name for name in files if (of := language_of(name)) and language in (None, of)]
    near = [name for name in sources if "/" not in name]
    near = near or [name for name in sources if name.startswith("src/")]
    usual = [name for name in near if PurePosixPath(name).stem.lower() in GENERIC_NAMES]
    if len(usual) > 1:  # Such as Bot.java beside the Main.java that starts it.
        usual = [name for name in usual if re.search(rb"\bmain\s*\(", files[name])] or usual
    for candidates in (sources, near, usual):
        if len(candidates) == 1:
            return candidates[0]
    if near:
        choices = usual or near
        raise BrokenBot(
            f"it is not evident which of {', '.join(choices[:5])} to start. Write "
            f'entry = "{choices[0]}" in {MANIFEST}, with the right file.'
        )
    if sources or any(name.lower().endswith(".zip") for name in files):
        raise BrokenBot(
            f"it has no source file at its top. Name the one to start as 'entry' in {MANIFEST}. "
            "If this is a folder of several bots, give them as FOLDER/*."
        )
    kind = f"{language.title} " if language else ""
    raise BrokenBot(f"it has no {kind}source file. {_OTHER_LANGUAGES}")
