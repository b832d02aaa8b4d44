"""Turn a language's declared commands into the words that are run for one bot."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from arena.errors import BrokenBot
from arena.submissions.languages import Language
from arena.submissions.languages.declaration import Project
from arena.submissions.languages.reading import as_file
from arena.submissions.toolchains import Toolchain, program_in, version_of

_MOST_STACK_MB = 1024  # All that the JVM accepts.
_USUAL_PLACE = "on the PATH" if sys.platform == "win32" else "in /usr"


def stack_mb(memory_mb: int) -> int:
    return min(memory_mb * 3 // 4, _MOST_STACK_MB)


class _FolderFiles(Mapping[str, bytes]):
    """Reads only what is asked for, since most commands need no file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _paths(self) -> dict[str, Path]:
        found = (path for path in self._folder.rglob("*") if path.is_file())
        return {path.relative_to(self._folder).as_posix(): path for path in sorted(found)}

    def __getitem__(self, name: str) -> bytes:
        return self._paths[name].read_bytes()

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


class Blanks:
    """The values of the `{words}` in a declaration, for one bot."""

    def __init__(self, folder: Path, entry: str, library: str, memory_mb: int) -> None:
        self.project = Project(_FolderFiles(folder), entry, str(folder))
        self._values = {
            "entry": entry and as_file(entry),
            "folder": folder,
            "library": library,
            "heap": memory_mb * 3 // 4,
            "stack": stack_mb(memory_mb),
            "stack_kb": stack_mb(memory_mb) << 10,
        }

    def command(self, template: str, language: Language) -> list[str]:
        """File names are never split or expanded."""
        words = []
        for word in template.split():
            if made := language.words.get(word[1:-1]):
                words += made(self.project)
            else:
                version = version_of(language) if "{version}" in word else ""
                words.append(word.format(version=version, **self._values))
        return words

    def variables(self, templates: Mapping[str, str], language: Language) -> dict[str, str]:
        return {name: " ".join(self.command(each, language)) for name, each in templates.items()}


def resolved(words: Sequence[str], tools: Toolchain, folder: Path) -> tuple[str, ...]:
    program = tools.resolve(words[0])
    if program is None and (os.path.isfile(folder / words[0]) or program_in(folder, words[0])):
        program = f"./{words[0]}"
    if program is None:
        raise BrokenBot(
            f"bot.toml calls for `{words[0][:60]}`, which is not installed where bots can use it. "
            "Give each word of a command its own quotes, or ask the organiser to install it "
            f"({_USUAL_PLACE}, or in a folder listed in ARENA_TOOLCHAINS)."
        )
    return (program, *words[1:])
