"""Build each version of a bot once, confined, and say how to start it."""

import json
import math
import os
import shutil
import sqlite3
import sys
import tempfile
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.errors import BrokenBot, HostError
from arena.locking import locked, once_free
from arena.records import Limits
from arena.sandbox import inventory
from arena.sandbox.build import BuildLimits, run_build
from arena.sandbox.command import USUAL_STACK_MB, Command
from arena.sandbox.sandbox import Sandbox
from arena.submissions import lfs
from arena.submissions.commands import Blanks, resolved, stack_mb
from arena.submissions.files import Files
from arena.submissions.languages import LANGUAGES, PYTHON, Language
from arena.submissions.languages.declaration import Layout
from arena.submissions.manifest import Recipe
from arena.submissions.parameters import without
from arena.submissions.products import check_can_run_from, check_program, keep_program
from arena.submissions.toolchains import (
    Toolchain,
    every_toolchain,
    how_to_get,
    toolchain,
    version_of,
)
from arena.submissions.writing import write_files
from arena.text import listed, one_line

_DEFAULT_LIMITS = BuildLimits()
_LONE_FILE = " It is a single file: if it needs others, give their whole folder, or a zip of it."
_SCRATCH = ".tmp"
# Windows allows a folder's path 247 characters, unless it is set up for more.
_NAME_LENGTH, _LONGEST_PATH = (16, 247) if sys.platform == "win32" else (64, math.inf)
_PRECOMPILE = "python {library}/arena/launcher/precompile.py"
_ANY_LANGUAGE = Language(
    "",
    "",
    (),
    run="",
    env={name: value for each in LANGUAGES.values() for name, value in each.env.items()},
    build_env={
        name: value
        for each in LANGUAGES.values()
        for name, value in each.build_env.items()
        if value[1:-1] not in each.words
    },
    out_of_memory="|".join(filter(None, (each.out_of_memory for each in LANGUAGES.values()))),
)
"""For a bot with commands of its own."""


class Builder:
    """The builds in a sandbox's cache. Several processes may share one cache."""

    def __init__(
        self, sandbox: Sandbox, limits: BuildLimits = _DEFAULT_LIMITS, apart: str = ""
    ) -> None:
        """`apart` names a folder of its own, for builds that are not to be kept."""
        self._sandbox, self._limits = sandbox, limits
        self._confined = sandbox.host.backend != "none"
        # What was built unconfined may hold anything, so it never runs in a confined game.
        self._builds = sandbox.host.cache / ("builds" if self._confined else "unconfined") / apart
        self._proven: set[str] = set()

    def clear(self) -> None:
        """Remove all the builds of one that is `apart`."""
        _remove(self._builds)

    def prepare(
        self, content_hash: str, recipe: Recipe, fetch: Callable[[], Files], memory_mb: int
    ) -> Command:
        """The command that starts this bot. Raises BrokenBot if it does not build."""
        folder = self._builds / (recipe.shared_build or content_hash)[:_NAME_LENGTH]
        try:
            self._build_once(folder, recipe._replace(variables=""), lambda: without(fetch()))
            return self._start_command(folder, recipe, memory_mb)
        except OSError as error:
            raise HostError(
                f"Cannot build in {self._builds}: {error.strerror}.{_path_hint(error)}"
            ) from error
        except sqlite3.Error as error:
            raise HostError(
                f"Cannot build in {self._builds}: its lock failed ({error})."
            ) from error

    def _tools(self, recipe: Recipe, more: Sequence[str] = ()) -> Toolchain:
        python = self._sandbox.python
        return every_toolchain(python) if recipe.run else toolchain(_language(recipe), python, more)

    def _start_command(self, folder: Path, recipe: Recipe, memory_mb: int) -> Command:
        language, tools = _language(recipe), self._tools(recipe)
        blanks = Blanks(folder, recipe.entry, self._sandbox.python.library, memory_mb)
        layout = language.layouts.get(recipe.layout)
        words = recipe.run or blanks.command((layout and layout.run) or language.run, language)
        argv, parameters = resolved(words, tools, folder), json.loads(recipe.variables or "{}")
        if is_its_own := not os.path.isabs(argv[0]):
            check_can_run_from(folder)
        return Command(
            argv=argv,
            folder=str(folder),
            memory_mb=memory_mb,
            env=tools.env | blanks.variables(language.env, language) | parameters,
            runtime=tools.readable,
            python_script=language is PYTHON,
            entrants_own=bool(recipe.run) or is_its_own,
            stack_mb=USUAL_STACK_MB + stack_mb(memory_mb) * language.deep_stack,
            language=language.name,
            out_of_memory=language.out_of_memory,
            built=True,
        )

    def _build_once(self, folder: Path, recipe: Recipe, fetch: Callable[[], Files]) -> None:
        # What one JDK has compiled, an older one cannot run.
        compiled = _language(recipe).build
        stamp = repr((recipe, compiled and self._tools(recipe).programs))
        if inventory.is_whole(folder, stamp):
            return
        self._builds.mkdir(parents=True, exist_ok=True)
        # Built in place, as some tools record their folder.
        with locked(folder.with_suffix(".lock"), seconds=math.inf):
            if inventory.is_whole(folder, stamp):
                return
            inventory.remove(folder)
            try:
                self._build(folder, recipe, fetch())
            except BaseException:
                _remove(folder)
                raise
            inventory.write(folder, stamp, sizes=self._confined)

    def _build(self, folder: Path, recipe: Recipe, files: Files) -> None:
        """Blames the bot only once the toolchain has shown that it works."""
        language = _language(recipe)
        try:
            self._build_some_way(folder, recipe, files)
        except BrokenBot as error:
            self._prove(language)
            raise BrokenBot(f"{error}{_hint(recipe, files)}", error.output) from None
        if not language.run.startswith("./"):
            self._prove(language)

    def _build_some_way(self, folder: Path, recipe: Recipe, files: Files) -> None:
        layout = _language(recipe).layouts.get(recipe.layout)
        if not (layout and layout.build):
            return self._compile(folder, recipe, files)
        failure: BrokenBot | HostError
        try:
            self._tools(recipe, layout.needs)
        except HostError as missing:
            failure = missing
        else:
            try:
                return self._compile(folder, recipe, files, layout)
            except BrokenBot as error:
                failure = error
        # A project's tool may fail over what the bot does not need, such as a library for tests.
        try:
            return self._compile(folder, recipe, files)
        except BrokenBot:
            raise failure from None

    def _compile(
        self, folder: Path, recipe: Recipe, files: Files, layout: Layout | None = None
    ) -> None:
        language, limits = _language(recipe), self._limits
        tools = self._tools(recipe, layout.needs if layout else ())
        _remove(folder)
        amended = layout.amend(files, version_of(language)) if layout else {}
        write_files(folder, {**files, **amended})
        _make_runnable(folder)
        blanks = Blanks(folder, recipe.entry, self._sandbox.python.library, limits.memory_mb)
        optional = language is PYTHON
        templates = layout.build if layout else [_PRECOMPILE if optional else language.build]
        steps = [recipe.build, *(blanks.command(template, language) for template in templates)]
        scratch = folder / _SCRATCH
        scratch.mkdir()
        env = blanks.variables({**language.env, **language.build_env}, language)
        for words in filter(None, steps):
            command = Command(
                argv=resolved(words, tools, folder),
                folder=str(folder),
                memory_mb=limits.memory_mb,
                env={**tools.env, **env, "TMPDIR": str(scratch), "HOME": str(scratch)},
                runtime=(*tools.readable, self._sandbox.python.library),
                python_script=optional,
                entrants_own=bool(recipe.run),
                disk_mb=limits.disk_mb,
            )
            failure, output = run_build(self._sandbox, command, limits)
            if failure and shutil.disk_usage(folder).free < 16 << 20:
                raise HostError(f"The disk with {self._builds} is full. Free some space.")
            if failure and not optional:
                raise BrokenBot(
                    f"the build failed: {failure}.", output.replace(f"{folder}{os.sep}", "")
                )
        _make_runnable(folder)
        if layout:
            keep_program(folder, layout.programs, files, recipe.entry)
        _remove(scratch)
        if language.run.startswith("./"):
            check_program(folder / language.run)

    def _prove(self, language: Language) -> None:
        """Raise HostError unless the language's smallest program builds and runs here."""
        if not language.sample or language.name in self._proven:
            return
        recipe = Recipe(language.name, f"main{language.suffixes[0]}")
        with tempfile.TemporaryDirectory(
            prefix="trial-", dir=self._builds, ignore_cleanup_errors=True
        ) as trial:
            try:
                usual = Builder(self._sandbox)
                usual._compile(Path(trial), recipe, {recipe.entry: language.sample.encode()})
                command = usual._start_command(Path(trial), recipe, Limits().memory_mb)
                failure, output = run_build(self._sandbox, command, _DEFAULT_LIMITS)
            except BrokenBot as error:
                failure, output = str(error), error.output
        if failure:
            raise HostError(
                f"No {language.title} bot can play here, as even an empty program fails: "
                f"{one_line(f'{failure} {output[:300]}')} Put a working toolchain first on the "
                f"PATH ({how_to_get(language)}), or add its folder to ARENA_TOOLCHAINS."
            )
        self._proven.add(language.name)


def _language(recipe: Recipe) -> Language:
    return _ANY_LANGUAGE if recipe.run else LANGUAGES[recipe.language]


def _hint(recipe: Recipe, files: Files) -> str:
    if pointers := lfs.missing(files):
        return f" {pointers} {lfs.ADVICE}"
    for language in LANGUAGES.values() if recipe.run else [_language(recipe)]:
        if missing := language.downloads(files):
            names = one_line(listed(name[:60] for name in missing[:10]))
            return f" It depends on {names}, and nothing is downloaded. {language.how_to_include}"
    return _LONE_FILE if len(files) == 1 else ""


def _path_hint(error: OSError) -> str:
    if len(str(error.filename)) <= _LONGEST_PATH:
        return ""
    return r" A path is too long for Windows. Choose a shorter one, as with --results C:\arena."


def _make_runnable(folder: Path) -> None:
    """Archives lose run bits, and a confined build cannot set them, so every file gets one."""
    for parent, folders, names in os.walk(folder):
        for name in folders + names:
            if not os.path.islink(path := os.path.join(parent, name)):
                os.chmod(path, 0o755)


def _remove(folder: Path) -> None:
    """Each folder in it is first moved to its top: a build may nest them too deep to name."""
    if sys.platform == "win32":  # There the walk below would follow junctions.
        _make_runnable(folder)  # A read-only file cannot be removed.
        once_free(lambda: folder.exists() and shutil.rmtree(folder))
        return
    emptied = [folder] if folder.exists() else []
    for each in emptied:
        for entry in list(os.scandir(each)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry, 0o700)
                emptied.append(Path(entry).rename(folder / uuid.uuid4().hex))
            else:
                os.unlink(entry)
    for each in reversed(emptied):
        each.rmdir()
