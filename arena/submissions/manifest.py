"""bot.toml, and what is evident without it."""

import posixpath
import re
import unicodedata
from typing import Annotated, NamedTuple

from pydantic import Field

from arena import tomlfile
from arena.errors import BrokenBot, suggest
from arena.submissions import lfs, notebooks, parameters
from arena.submissions.archives import is_archive
from arena.submissions.files import Files
from arena.submissions.languages import LANGUAGES, Language, language_of, named
from arena.submissions.languages.node import is_compiled
from arena.submissions.languages.reading import GENERIC_NAMES, is_aside, parsed, stem
from arena.text import decode

MANIFEST = "bot.toml"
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
    layout: str = ""
    """One of the language's layouts, if it is not built and run in the plain way."""
    variables: str = ""
    """What its parameters add to its environment, as JSON."""
    shared_build: str = ""
    """With parameters, the name of the build that all its settings share."""


def read_manifest(files: Files) -> Manifest:
    data = files.get(MANIFEST, b"")
    lfs.refuse_pointer(MANIFEST, data)
    if len(data) > _MOST_BYTES:
        raise BrokenBot(f"{MANIFEST} is over {_MOST_BYTES >> 10} KiB. Keep it to its few keys.")
    # Text pasted from a web page has no-break spaces, which look like any other.
    return tomlfile.parse(Manifest, decode(data).replace("\xa0", " ").encode(), MANIFEST)


def recipe_for(manifest: Manifest, files: Files) -> Recipe:
    recipe = _plain_recipe(manifest, files)
    if variables := parameters.environment(files):
        return recipe._replace(variables=variables, shared_build=parameters.build_name(files))
    return recipe


def _plain_recipe(manifest: Manifest, files: Files) -> Recipe:
    if manifest.run:
        build, run = tuple(manifest.build or ()), tuple(manifest.run)
        if any("\0" in word for word in build + run) or not all(build[:1] + run[:1]):
            raise BrokenBot(f"{MANIFEST}: 'build' and 'run' must each start with a program.")
        return Recipe(manifest.language or "custom", "", build, run)
    if manifest.build:
        raise BrokenBot(f"""{MANIFEST} has 'build' but no 'run'. Add, say, run = ["./bot"].""")
    language = _declared_language(manifest.language) if manifest.language else None
    if manifest.entry and not manifest.entry.endswith(notebooks.SUFFIX):
        entry = _declared_entry(manifest.entry, files)
    else:  # A notebook has given way to its sources.
        entry = _evident(files, language)
    lfs.refuse_pointer(entry, files[entry])
    language = language or language_of(entry)
    if language is None:
        raise BrokenBot(f"the language of '{entry}' is unknown. {_OTHER_LANGUAGES}")
    layout = next((name for name, each in language.layouts.items() if each.fits(files, entry)), "")
    return Recipe(language.name, entry, layout=layout)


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
    """What a project's files name, or else a lone source file, or the one named as is usual."""
    sources = [name for name in files if (of := language_of(name)) and language in (None, of)]
    choices = _choices([name for name in sources if not is_aside(name)], files)
    finders = [each.named_entry for each in LANGUAGES.values() if language in (None, each)]
    if len(choices) == 1 and "/" not in choices[0] and (its := language_of(choices[0])):
        # A project in another language beside it, such as a viewer, is not the bot.
        finders = [its.named_entry] if stem(choices[0]).lower() in GENERIC_NAMES else finders
    eligible = {name: files[name] for name in files if name in sources or not language_of(name)}
    for finder in dict.fromkeys(finders):
        if (entry := finder(eligible)) and entry in sources:
            return entry
    choices = choices or _choices(sources, files)
    if len(choices) == 1:
        return choices[0]
    for each in LANGUAGES.values():
        if each.project_file in files:
            parsed(files, each.project_file)  # If it is broken, that is the likeliest cause.
    if choices:
        raise BrokenBot(
            f"it is not evident which of {', '.join(choices[:5])} to start. Write "
            f'entry = "{choices[0]}" in {MANIFEST}, with the right file.'
        )
    if sources or any(map(is_archive, files)):
        raise BrokenBot(
            f"it has no source file at its top. Name the one to start as 'entry' in {MANIFEST}. "
            "If this is a folder of several bots, give them as FOLDER/*."
        )
    kind = f"{language.title} " if language else ""
    raise BrokenBot(f"it has no {kind}source file. {_OTHER_LANGUAGES}")


def _choices(sources: list[str], files: Files) -> list[str]:
    """Those at the top, or else under src/, narrowed down as far as names and code allow."""
    sources = [name for name in sources if not is_compiled(name, sources)]
    if len(sources) == 1:
        return sources
    choices = [name for name in sources if "/" not in name]
    choices = choices or [name for name in sources if name.startswith("src/")]
    usual = [name for name in choices if stem(name).lower() in GENERIC_NAMES]
    choices = usual or [name for name in choices if stem(name) == "index"] or choices
    # Such as Bot.java beside the Main.java that starts it.
    with_main = [name for name in choices if re.search(rb"\bmain\s*\(", files[name])]
    is_script = any(name.endswith((".py", "js", "ts")) for name in choices)
    return choices if is_script and not usual else with_main or choices
