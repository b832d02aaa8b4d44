"""Build each version of a bot once, confined, and say how to start it."""

import fcntl
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.errors import BrokenBot, HostError
from arena.sandbox.build import BuildLimits, run_build
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.submissions.files import Files
from arena.submissions.languages import LANGUAGES, PYTHON
from arena.submissions.manifest import Recipe
from arena.submissions.sources import java_main_class, units_to_link
from arena.submissions.toolchains import Toolchain, every_toolchain, toolchain
from arena.text import decode

_DEFAULT_LIMITS = BuildLimits()
_LONE_FILE = " It is a single file: if it needs others, give their whole folder, or a zip of it."


class Builder:
    """The builds in a sandbox's cache. Several processes may share one cache."""

    def __init__(self, sandbox: Sandbox, limits: BuildLimits = _DEFAULT_LIMITS) -> None:
        self._sandbox, self._limits = sandbox, limits
        # What was built unconfined may hold anything, so it never runs in a confined game.
        kind = "unconfined" if sandbox.host.backend == "none" else "builds"
        self._builds = sandbox.host.cache / kind

    def prepare(
        self, content_hash: str, recipe: Recipe, fetch: Callable[[], Files], memory_mb: int
    ) -> Command:
        """The command that starts this bot. Raises BrokenBot if it does not build."""
        python = self._sandbox.python
        language = None if recipe.run else LANGUAGES[recipe.language]
        tools = toolchain(language, python) if language else every_toolchain(python)
        folder = self._builds / content_hash
        try:
            self._build_once(folder, recipe, tools, fetch)
            words = _fill(language.run, recipe, folder, memory_mb) if language else recipe.run
        except OSError as error:
            raise HostError(f"Cannot build in {self._builds}: {error.strerror}.") from error
        return Command(
            argv=_resolved(words, tools, folder),
            folder=str(folder),
            memory_mb=memory_mb,
            env=tools.env,
            runtime=tools.readable,
            python_script=language is PYTHON,
            entrants_own=language is None,
        )

    def _build_once(
        self, folder: Path, recipe: Recipe, tools: Toolchain, fetch: Callable[[], Files]
    ) -> None:
        # Built in place, as some tools record their folder. The mark lies where no build can write.
        done = folder.with_suffix(".done")
        if done.exists() and folder.exists():
            return
        self._builds.mkdir(parents=True, exist_ok=True)
        with open(folder.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if done.exists() and folder.exists():
                return
            done.unlink(missing_ok=True)
            _remove(folder)
            try:
                _write(folder, files := fetch())
                self._compile(folder, recipe, tools, _LONE_FILE if len(files) == 1 else "")
                _make_runnable(folder)
            except BaseException:
                _remove(folder)
                raise
            done.touch()

    def _compile(self, folder: Path, recipe: Recipe, tools: Toolchain, hint: str) -> None:
        limits = self._limits
        words: Sequence[str] = recipe.build
        if not recipe.run:
            words = _fill(LANGUAGES[recipe.language].build, recipe, folder, limits.memory_mb)
        optional = not recipe.run and recipe.language == PYTHON.name
        if optional:
            words = ["python", f"{self._sandbox.python.library}/arena/launcher/precompile.py"]
        if not words:
            return
        scratch = folder / ".tmp"
        scratch.mkdir()
        command = Command(
            argv=_resolved(words, tools, folder),
            folder=str(folder),
            memory_mb=limits.memory_mb,
            env={**tools.env, "TMPDIR": str(scratch), "HOME": str(scratch)},
            runtime=tools.readable,
            python_script=optional,
            entrants_own=bool(recipe.run),
            disk_mb=limits.disk_mb,
        )
        failure, output = run_build(self._sandbox, command, limits)
        if failure and shutil.disk_usage(folder).free < 16 << 20:
            raise HostError(f"The disk with {self._builds} is full. Free some space.")
        if failure and not optional:
            raise BrokenBot(f"the build failed: {failure}.{hint}", output.replace(f"{folder}/", ""))
        _remove(scratch)


def _fill(template: str, recipe: Recipe, folder: Path, memory_mb: int) -> list[str]:
    """A declaration's command for this bot. File names are never split or expanded."""
    words: list[str] = []
    for word in template.split():
        if word == "{sources}":
            words += map(_as_file, _sources(recipe, folder))
        elif word == "{units}":
            texts = {name: _text(folder / name) for name in _sources(recipe, folder)}
            words += map(_as_file, units_to_link(recipe.entry, texts))
        elif word == "{entry}":
            words.append(_as_file(recipe.entry))
        elif word == "{main}":
            words.append(java_main_class(_text(folder / recipe.entry), Path(recipe.entry).stem))
        else:
            words.append(word.format(heap=memory_mb * 3 // 4))
    return words


def _sources(recipe: Recipe, folder: Path) -> list[str]:
    suffixes = LANGUAGES[recipe.language].suffixes
    found = (path for path in folder.rglob("*") if path.suffix in suffixes and path.is_file())
    return sorted({recipe.entry, *(str(path.relative_to(folder)) for path in found)})


def _text(source: Path) -> str:
    return decode(source.read_bytes())


def _as_file(path: str) -> str:
    """No tool may take a file's name for an option."""
    return path if path[0].isalnum() else f"./{path}"


def _resolved(words: Sequence[str], tools: Toolchain, folder: Path) -> tuple[str, ...]:
    program = tools.resolve(words[0])
    if program is None and os.path.isfile(folder / words[0]):
        program = f"./{words[0]}"
    if program is None:
        raise BrokenBot(
            f"bot.toml calls for `{words[0][:60]}`, which is not installed where bots can use it. "
            "Give each word of a command its own quotes, or ask the organiser to install it "
            "(in /usr, or in a folder listed in ARENA_TOOLCHAINS)."
        )
    return (program, *words[1:])


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    _make_runnable(folder)


def _make_runnable(folder: Path) -> None:
    """Archives lose run bits, and a confined build cannot set them, so every file gets one."""
    for parent, folders, names in os.walk(folder):
        for name in folders + names:
            if not os.path.islink(path := os.path.join(parent, name)):
                os.chmod(path, 0o755)


def _remove(folder: Path) -> None:
    if folder.exists():
        _make_runnable(folder)  # A build may leave folders that cannot be entered.
        shutil.rmtree(folder)
