"""Find the host's compilers and runtimes, and the paths that they must be able to read."""

import glob
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox.command import BASE_ENV
from arena.sandbox.python import Python
from arena.submissions.languages import LANGUAGES, PYTHON, Language

# What a toolchain keeps beside its bin/. Never the whole prefix, which may be a home folder.
_PARTS = ("lib", "lib64", "libexec", "include", "conf", "release")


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


def toolchain(language: Language, python: Python) -> Toolchain:
    """Raises HostError if it is not installed, which is no fault of a bot."""
    if language is PYTHON:
        programs = dict.fromkeys(("python", "python3"), python.executable)
        return Toolchain(programs, python.runtime, python.env)
    commands = (language.build, language.run, *language.also_needs)
    programs, readable = {}, [path for each in language.settings for path in glob.glob(each)]
    for name in (command.split()[0] for command in commands if command and command[0] != "."):
        # A runtime must match its compiler, so it is sought beside it first.
        found = _locate(name, tuple(map(os.path.dirname, programs.values())))
        if found is None:
            raise HostError(
                f"{language.title} bots need `{name}`, which is not on the PATH. Install it "
                f"(`{language.install}`); `arena doctor` then tries it."
            )
        programs[name] = found
        prefix = Path(found).resolve().parents[1]
        readable += [found, *(str(prefix / part) for part in _PARTS if (prefix / part).exists())]
    env = {"PATH": _search_path(programs), **dict(language.env)}
    return Toolchain(programs, (*dict.fromkeys(readable), *_organisers_folders()), env)


def every_toolchain(python: Python) -> Toolchain:
    """All that is installed, for a bot with commands of its own."""
    programs: dict[str, str] = {}
    env: dict[str, str] = {}
    readable = _organisers_folders()
    for language in LANGUAGES.values():
        try:
            found = toolchain(language, python)
        except HostError:
            continue
        programs |= found.programs
        readable += found.readable
        env |= found.env
    return Toolchain(programs, (*dict.fromkeys(readable),), env | {"PATH": _search_path(programs)})


def _organisers_folders() -> list[str]:
    folders = os.environ.get("ARENA_TOOLCHAINS", "").split(os.pathsep)
    return [os.path.abspath(folder) for folder in folders if os.path.exists(folder)]


def _search_path(programs: dict[str, str]) -> str:
    folders = [f"{folder}/bin" for folder in _organisers_folders()]
    folders += [*map(os.path.dirname, programs.values()), *BASE_ENV["PATH"].split(os.pathsep)]
    return os.pathsep.join(dict.fromkeys(folders))


@cache
def _locate(name: str, first_in: tuple[str, ...]) -> str | None:
    path = os.pathsep.join([*first_in, os.environ.get("PATH", ""), BASE_ENV["PATH"]])
    found = shutil.which(name, path=path)
    if found and name == "rustc":
        # rustup's proxy needs its home folder, so the real compiler is run instead.
        answer = subprocess.run([found, "--print", "sysroot"], capture_output=True, cwd="/")
        real = os.path.join(os.fsdecode(answer.stdout).strip(), "bin", "rustc")
        return real if answer.returncode == 0 and os.path.exists(real) else None
    # A compiler driver tells C from C++ by the name that it is called by.
    return found if not found or name in ("cc", "c++") else os.path.realpath(found)
