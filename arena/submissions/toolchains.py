"""Find the host's compilers and runtimes, and the paths that they must be able to read."""

import glob
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox.command import BASE_ENV
from arena.sandbox.python import Python
from arena.submissions.languages import LANGUAGES, PYTHON, Language
from arena.submissions.languages.declaration import Probe
from arena.text import plain_bytes

# What a toolchain keeps beside its bin/. Never the whole prefix, which may be a home folder.
_PARTS = ("lib", "lib64", "libexec", "include", "conf", "release", "share/cmake*", "*-linux-gnu")
# A compiler driver tells C from C++ by the name that it is called by.
_DRIVERS = ("cc", "c++")
_PROBE_SECONDS = 60
_SUFFIXES = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
# Not every MinGW has a `cc`.
_OTHER_NAMES = (
    {"cc": ("gcc", "clang"), "c++": ("g++", "clang++")} if sys.platform == "win32" else {}
)


class Toolchain(NamedTuple):
    programs: dict[str, str]
    """Full paths, by the names that commands use."""
    readable: tuple[str, ...]
    env: dict[str, str]

    def resolve(self, program: str) -> str | None:
        """Only known tools and the sandbox's own PATH count: an entry may name any program."""
        if os.path.dirname(program):
            return program
        folders = self.env["PATH"].split(os.pathsep)
        return self.programs.get(program) or next(_programs_called(program, folders), None)


def toolchain(language: Language, python: Python, more: Iterable[str] = ()) -> Toolchain:
    """With `more` programs. Raises HostError if one is not installed, which is no bot's fault."""
    if language is PYTHON:
        programs = dict.fromkeys(("python", "python3"), python.executable)
        return Toolchain(programs, python.runtime, python.env)
    commands = (language.build, language.run, *language.also_needs, *more)
    programs, readable = {}, [path for each in language.settings for path in glob.glob(each)]
    for name in (command.split()[0] for command in commands if command and command[0] != "."):
        programs[name] = found = _locate(name, language)
        prefix = Path(found).resolve().parent.parent
        parts = (*_PARTS, *(language.parts if prefix != Path("/usr") else ()))
        readable += [found, *(str(path) for part in parts for path in prefix.glob(part))]
    env = {"PATH": _search_path(programs)}
    return Toolchain(programs, (*dict.fromkeys(readable), *_organisers_folders()), env)


def every_toolchain(python: Python) -> Toolchain:
    """All that is installed, for a bot with commands of its own."""
    programs: dict[str, str] = {}
    readable = _organisers_folders()
    for language in LANGUAGES.values():
        for more in ((), *(layout.needs for layout in language.layouts.values())):
            with suppress(HostError):
                found = toolchain(language, python, more)
                programs |= found.programs
                readable += found.readable
    env = python.env | {"PATH": _search_path(programs)}
    return Toolchain(programs, (*dict.fromkeys(readable),), env)


def version_of(language: Language) -> str:
    """Empty if it does not say."""
    if not language.version:
        return ""
    return _ask(_locate(language.version.command.split()[0], language), language.version) or ""


def how_to_get(language: Language) -> str:
    return f"`{language.install}`" if sys.platform == "linux" else language.download


def program_in(folder: str | Path, name: str) -> str | None:
    """On Windows, `shutil.which` would look in the working folder too, and take `node.js`."""
    names = [name] if name.lower().endswith(_SUFFIXES) else [name + each for each in _SUFFIXES]
    paths = (os.path.join(folder, each) for each in names)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _programs_called(name: str, folders: list[str]) -> Iterator[str]:
    for each in (name, *_OTHER_NAMES.get(name, ())):
        places = filter(os.path.isabs, folders)
        yield from filter(None, (program_in(folder, each) for folder in places))


def _organisers_folders() -> list[str]:
    folders = os.environ.get("ARENA_TOOLCHAINS", "").split(os.pathsep)
    return [os.path.abspath(folder) for folder in folders if os.path.exists(folder)]


def _search_path(programs: dict[str, str]) -> str:
    folders = [f"{folder}/bin" for folder in _organisers_folders()]
    # The system's come last, or rustup's cargo would start the system's older rustc.
    system = BASE_ENV["PATH"].split(os.pathsep)
    folders += [each for each in map(os.path.dirname, programs.values()) if each not in system]
    return os.pathsep.join(dict.fromkeys(folders + system))


def _locate(name: str, language: Language) -> str:
    """A shim needs its manager's files and variables, so the real program is run instead."""
    homes = []
    if language.home and (shim := _on_path(language.home.command.split()[0])):
        homes = [f"{home}/bin"] if (home := _ask(shim, language.home)) else []
    if (found := _on_path(name, *homes)) is None:
        raise HostError(
            f"{language.title} bots need `{name}`, which is not on the PATH. Install it "
            f"({how_to_get(language)}); `arena doctor` then tries it."
        )
    return found if name in _DRIVERS else os.path.realpath(found)


def _on_path(name: str, *first_in: str) -> str | None:
    folders = [*first_in, *os.get_exec_path(), *BASE_ENV["PATH"].split(os.pathsep)]
    folders += [f"{folder}/bin" for folder in _organisers_folders()]
    for found in _programs_called(name, folders):
        # A compiler's cache, which stands in front of it, would write outside the build.
        if not os.path.realpath(found).endswith("ccache"):
            return found
    return None


@cache
def _ask(program: str, probe: Probe) -> str | None:
    argv = [program, *probe.command.split()[1:]]
    with suppress(OSError, subprocess.SubprocessError):
        # From /, since a manager obeys the files in its working folder, which may be an entry.
        answer = subprocess.run(
            argv, input=b"", capture_output=True, check=True, cwd="/", timeout=_PROBE_SECONDS
        )
        said = plain_bytes(answer.stdout + answer.stderr).decode(errors="surrogateescape")
        if found := re.search(probe.pattern, said, re.M):
            return found[1]
    return None
