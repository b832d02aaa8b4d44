"""A bot's content, the same however it was packed."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath

from arena.assets import ANY_GAME
from arena.errors import BrokenBot, InputError
from arena.game import Game
from arena.submissions import lfs, notebooks
from arena.submissions.archives import bare_name, is_archive, read_archive
from arena.submissions.files import Files, check_archive_size, check_size, read_folder
from arena.submissions.languages import language_of
from arena.submissions.languages.java import java_file_name
from arena.submissions.languages.node import TYPESCRIPT, is_compiled
from arena.submissions.languages.reading import GENERIC_NAMES, stem
from arena.submissions.likelier import later_copy, likelier_entry
from arena.submissions.manifest import MANIFEST, Recipe, read_manifest, recipe_for
from arena.submissions.names import check_name, is_name, simplified
from arena.submissions.tidying import tidy, without_txt
from arena.text import decode, listed, one_line, printable


@dataclass(frozen=True)
class Submission:
    name: str
    author: str
    description: str
    recipe: Recipe
    files: Files = field(repr=False)
    hash: str
    """Of every file's path and content."""
    code: str
    """Of the content alone, so that a bot keeps it under another name, and a copy shares it."""
    origin: str | None = None
    """The path that it came from, if any."""
    likelier: str | None = None
    """A file beside the entry that its author may have meant to be started."""

    @property
    def entry_warning(self) -> tuple[str, str] | None:
        """A warning of Git LFS pointers, or else of the likelier file, with advice."""
        if cause := lfs.missing(self.files):
            return cause, lfs.ADVICE
        if not self.likelier:
            return None
        cause = f"It starts {self.recipe.entry}, but {printable(self.likelier)} lies beside it."
        if self.likelier not in self.files:
            return cause, "If that is the newer copy, give its path instead."
        remedy = f"give it as 'entry' in {MANIFEST}"
        if without_txt(self.likelier) != self.likelier:
            remedy = "take '.txt' off its name, which Notepad adds"
        return cause, f"If that is the bot, {remedy}; if not, remove it."


def from_path(path: Path, name: str | None = None) -> Submission:
    """Take in a folder, an archive or a source file. `name` overrides the bot's own."""
    with _blaming(str(path)):
        path = Path(os.path.abspath(path))
        if path.name == MANIFEST and path.is_file():
            path = path.parent
        if path.is_dir():
            return _assemble(read_folder(path), name, [path.name], str(path.resolve()))
        if not path.is_file():
            raise BrokenBot("it is not a folder or an ordinary file. Check the path.")
        size = path.stat().st_size
        check_archive_size(size) if is_archive(path.name) else check_size(1, size)
        # mybot/bot.py and mybot/ are one bot.
        origin = path.parent if stem(without_txt(path.name)).lower() in GENERIC_NAMES else path
        with path.open("rb") as file:  # A file of the kernel's may be longer than it says.
            bot = _from_file(path, file.read(size), name, str(origin.resolve()))
        if len(bot.files) > 1 or not os.access(path.parent, os.R_OK):
            return bot
        return replace(bot, likelier=later_copy(path.name, os.listdir(path.parent)))


def from_upload(filename: str, data: bytes, name: str | None = None) -> Submission:
    """Take in an archive or a source file that came without a path."""
    path = PurePath(PurePath(filename.replace("\\", "/")).name or "bot")
    with _blaming(one_line(path.name)[:100]):
        check_size(1, len(data))
        return _from_file(path, data, name, None)


def from_files(files: Files, name: str) -> Submission:
    """Take in files that have been read. Its complaints do not say whose they are."""
    if len(files) == 1:
        ((path, data),) = files.items()
        if may_be_whole_bot(path, data):
            return _from_file(PurePath(PurePath(path).name), data, name, None)
    return _assemble(files, name, [], None)


def may_be_whole_bot(name: str, data: bytes = b"") -> bool:
    """Whether one file is an archive, a source file or a notebook."""
    name = without_txt(name)
    return bool(is_archive(name, data) or language_of(name) or name.endswith(notebooks.SUFFIX))


def bundled_names(game: Game) -> tuple[str, ...]:
    return tuple(sorted(_bundled_folders(game)))


def sparring_names(game: Game, warn: Callable[[str], object] = str) -> list[str]:
    """Those of its sparring bots that are here, or else `random`."""
    wanted = [name.lower() for name in game.sparring]
    found = [name for name in wanted if name in _bundled_folders(game)]
    if missing := [name for name in wanted if name not in found]:
        warn(
            f"The sparring bot {listed(missing)} is not among the game's bots on this machine, so "
            f"the rivals are {listed(found or ['random'])}."
        )
    return found or ["random"]


def is_reserved(name: str, game: Game) -> bool:
    """Entrants had bots called `champion` before one was bundled, so it goes to the first comer."""
    return name.lower() in set(bundled_names(game)) - {"champion"}


def bundled(name: str, game: Game) -> Submission:
    return _assemble(read_folder(_bundled_folders(game)[name]), name, [], None)


@cache
def _bundled_folders(game: Game) -> dict[str, Path]:
    """`random` plays any game, and a game may bring more."""
    own = [path for path in game.bots.glob("*") if path != game.kits] if game.bots else []
    return {path.name.lower(): path for path in (ANY_GAME / "random", *own) if _holds_a_bot(path)}


def _holds_a_bot(folder: Path) -> bool:
    files = folder.rglob("*") if is_name(folder.name) else ()
    return any(file.name == MANIFEST or language_of(file.suffix) for file in files)


def content_hash(files: Files) -> str:
    return _digest(part for name in sorted(files) for part in (name.encode(), files[name]))


@contextmanager
def _blaming(label: str) -> Iterator[None]:
    """Name the bot in every complaint, which may quote its files and so is made printable."""
    try:
        yield
    except InputError as error:
        raise BrokenBot(printable(str(error)), bot=printable(label)) from None
    except OSError as error:
        why = f"{error.filename or 'it'} cannot be read ({error.strerror})"
        raise BrokenBot(printable(f"{why}. Check its permissions."), bot=printable(label)) from None


def _from_file(path: PurePath, data: bytes, name: str | None, origin: str | None) -> Submission:
    lfs.refuse_pointer(path.name, data)
    path = path.with_name(without_txt(path.name))
    if is_archive(path.name, data):
        files = read_archive(path.name, data)
    elif path.suffix.lower() == notebooks.SUFFIX:
        files = {f"bot{notebooks.SUFFIX}": data}
    elif language_of(path.suffix):
        files = {_lone_file_name(path, data): data}
    else:
        files = {"file": data}  # No source file: `recipe_for` says so.
    tops = {member.partition("/")[0] for member in files if "/" in member}
    names = [bare_name(path.name), *(tops if len(tops) == 1 else ()), path.parent.name]
    telling = [each for each in names if each.lower() not in (*GENERIC_NAMES, "src")]
    return _assemble(files, name, [*telling, names[0]], origin)


def _lone_file_name(path: PurePath, data: bytes) -> str:
    """Browsers and course systems rename a file, as to `Bot (1).java`, which javac refuses."""
    suffix = path.suffix.lower()
    if suffix == ".java" and (wanted := java_file_name(decode(data))):
        return wanted
    return (path.stem if simplified(path.stem) == path.stem else "bot") + suffix


def _assemble(
    files: Files, name: str | None, defaults: list[str], origin: str | None
) -> Submission:
    files = tidy(files)
    if not files:
        raise BrokenBot("it is empty. `arena new DIR` writes a bot to start from.")
    manifest = read_manifest(files)
    recipe = recipe_for(manifest, files)
    if recipe.language == TYPESCRIPT.name and recipe.entry.endswith(TYPESCRIPT.suffixes):
        # For `import "./helper.js"`, esbuild takes helper.ts only if there is no helper.js.
        files = {path: data for path, data in files.items() if not is_compiled(path, files)}
        recipe = recipe_for(manifest, files)
    if name is None:
        name = manifest.name or None
    if name is None and not (name := simplified(next(filter(None, defaults), ""))):
        raise BrokenBot(f'its name has no letter or digit. Write name = "..." in {MANIFEST}.')
    contents = sorted(content for path, content in files.items() if path != MANIFEST)
    commands = repr((recipe.build, recipe.run)).encode()
    return Submission(
        name=check_name(name),
        author=one_line(manifest.author),
        description=one_line(manifest.description),
        recipe=recipe._replace(language=one_line(recipe.language)),
        files=files,
        hash=content_hash(files),
        code=_digest([commands, files.get(recipe.entry, b""), *contents]),
        origin=origin and origin.encode(errors="backslashreplace").decode(),
        likelier=likelier_entry(recipe.entry, files) if recipe.entry else None,
    )


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()
