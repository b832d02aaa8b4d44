"""Find the host's compilers and runtimes, and the paths that they must be able to read."""

import glob
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox.command import BASE_ENV
from arena.sandbox.python import Python
from arena.submissions.languages import LANGUAGES, PYTHON, Language
from arena.submissions.languages.declaration import Probe

# What a toolchain keeps beside its bin/. Never the whole prefix, which may be a home folder.
_PARTS = ("lib", "lib64", "libexec", "include", "conf", "release", "share/cmake*", "*-linux-gnu")
# A compiler driver tells C from C++ by the name that it is called by.
_DRIVERS = ("cc", "c++")
_PROBE_SECONDS = 60


class Toolchain(NamedTuple):
    programs: dict[str, str]
    """Full paths, by the names that commands use."""
    readable: tuple[str, ...]
    env: dict[str, str]

    def resolve(self, program: str) -> str | None:
        """Only known tools and the sandbox's own PATH count: an entry may name any program."""
        if "/" in program:
            return program
        return self.programs.get(program) or shutil.which(program, path=self.env["PATH"])


def toolchain(language: Language, python: Python, more: Iterable[str] = ()) -> Toolchain:
    """With `more` programs. Raises HostError if one is not installed, which is no bot's fault."""
    if language is PYTHON:
        programs = dict.fromkeys(("python", "python3"), python.executable)
        return Toolchain(programs, python.runtime, python.env)
    commands = (language.build, language.run, *language.also_needs, *more)
    programs, readable = {}, [path for each in language.settings for path in glob.glob(each)]
    for name in (command.split()[0] for command in commands if command and command[0] != "."):
        programs[name] = found = _locate(name, language)
        prefix = Path(found).resolve().parents[1]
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
            f"(`{language.install}`); `arena doctor` then tries it."
        )
    return found if name in _DRIVERS else os.path.realpath(found)


def _on_path(name: str, *first_in: str) -> str | None:
    folders = [*first_in, *os.get_exec_path(), *BASE_ENV["PATH"].split(os.pathsep)]
    folders += [f"{folder}/bin" for folder in _organisers_folders()]
    for folder in filter(os.path.isabs, folders):
        found = shutil.which(name, path=folder)
        # A compiler's cache, which stands in front of it, would write outside the build.
        if found and not os.path.realpath(found).endswith("ccache"):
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
        if found := re.search(probe.pattern, os.fsdecode(answer.stdout + answer.stderr), re.M):
            return found[1]
    return None
