"""What is declared of a language."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

PROGRAM = ".bot.exe" if sys.platform == "win32" else ".bot"
"""What a compiled bot is called."""

Sources = Mapping[str, bytes]
"""A bot's files, by relative path."""


class Project(NamedTuple):
    """What the words of a command are made from."""

    files: Sources
    entry: str
    folder: str


class Layout(NamedTuple):
    """Another way to build or start a language's bots, for projects laid out by some tool."""

    fits: Callable[[Sources, str], bool]
    """Given the files and the entry."""
    build: tuple[str, ...] = ()
    """If these commands fail, or cannot be run here, the language's own is tried."""
    programs: str = ""
    """A glob for where `build` leaves the program, which is then kept as `.bot`."""
    amend: Callable[[Sources, str], Sources] = lambda files, version: {}
    """Files to change before `build`, given the toolchain's version."""
    run: str = ""
    needs: tuple[str, ...] = ()


class Probe(NamedTuple):
    """A command whose output tells something of a toolchain, in the first group of a pattern."""

    command: str
    pattern: str = r"(\d+(?:\.\d+)+)"


class Mistake(NamedTuple):
    cause: str
    """Empty where the fault's own detail says it all."""
    advice: str


class Language(NamedTuple):
    """How a language is recognised, built, run and explained.

    In a command or a variable, `{entry}` is the entry file, `{folder}` the bot's folder,
    `{library}` the folder with `arena/launcher`, `{version}` the toolchain's, `{heap}` three
    quarters of the memory limit in MB, and `{stack}` as much, up to 1 GB; also `{stack_kb}`.
    Any other `{word}` is one of `words`.
    """

    name: str
    title: str
    suffixes: tuple[str, ...]
    run: str
    build: str = ""
    aliases: tuple[str, ...] = ()
    words: Mapping[str, Callable[[Project], list[str]]] = {}
    env: Mapping[str, str] = {}
    build_env: Mapping[str, str] = {}
    deep_stack: bool = False
    """Its runtime cannot raise its own limit on the stack, so it starts with `{stack}` MB."""

    # Projects.
    named_entry: Callable[[Sources], str | None] = lambda files: None
    """The file that a project's own files say to start."""
    project_file: str = ""
    """The JSON or TOML file that `named_entry` reads, if any."""
    layouts: Mapping[str, Layout] = {}
    downloads: Callable[[Sources], list[str]] = lambda files: []
    """The dependencies that a project declares and does not include."""
    how_to_include: str = ""

    # The toolchain.
    install: str = ""
    """The command for Debian and Ubuntu."""
    download: str = ""
    """Where Windows and macOS get it."""
    oldest: str = ""
    version: Probe | None = None
    home: Probe | None = None
    """Finds the folder whose bin/ has the real programs, behind a version manager's shims."""
    also_needs: tuple[str, ...] = ()
    """Programs that the compiler starts."""
    parts: tuple[str, ...] = ()
    """What it keeps beside its bin/, apart from the usual lib/ and include/."""
    settings: tuple[str, ...] = ()
    """Globs of files outside the toolchain's own folder that it must read."""
    sample: str = ""
    """A program that does nothing. If even this fails, the host is at fault."""

    # Explaining a fault.
    flush: str = ""
    out_of_memory: str = ""
    """A pattern for how it says that an allocation failed."""
    missing_module: str = ""
    """Another, whose first group is what could not be imported."""
    mistakes: Mapping[str, Mistake] = {}
    """By a pattern for a bot's last words. The first match counts."""
