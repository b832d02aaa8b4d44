"""Undo what packing, editors and operating systems do to a bot's files."""

import json
import posixpath
import re
from itertools import count

from arena.errors import BrokenBot
from arena.submissions import lfs, notebooks
from arena.submissions.archives import is_archive, read_archive
from arena.submissions.files import Files, check_size
from arena.submissions.languages import language_of
from arena.submissions.languages.reading import GENERIC_NAMES, setting, stem
from arena.submissions.manifest import MANIFEST
from arena.text import decode, plain_bytes

_HEADERS = (".h", ".hpp", ".hh")
_ALSO_TEXT = (*_HEADERS, ".toml", ".md", ".sh", ".rb", ".pl", ".lua", "makefile")
# These are read as UTF-8. A C compiler takes any bytes, and a literal may depend on them.
_MUST_BE_UTF8 = (".py", ".js", ".mjs", ".cjs", ".java", ".rs", ".go", ".ts", ".mts", ".cts")
_MOST_NESTED = 3
_CRATE_CHECKSUM = re.compile(rb'"package" *: *"([0-9a-f]{64})"')
_PYTHON_ENCODING = re.compile(rb"(.*\n)?[ \t]*#.*coding[:=]")
_NOTE = re.compile(r"(readme|licen[cs]e)\b.*|.*\.(md|pdf|docx?|odt|rtf)", re.IGNORECASE)


def tidy(files: Files) -> Files:
    """The files as a clean folder would hold them."""
    files = _unwrapped(_renamed(files))
    for depth in count(1):
        if not (inner := _inner_archive(files)):
            break
        if depth > _MOST_NESTED:
            raise BrokenBot(f"it is packed in over {_MOST_NESTED} archives. Pack it once.")
        lfs.refuse_pointer(inner, files[inner])
        files = _unwrapped(_renamed(read_archive(inner, files[inner])))
    files = _with_notebook(_from_notepad(files))
    return {path: _plain(path, content) for path, content in files.items()}


def without_txt(path: str) -> str:
    """Notepad and some browsers save `bot.py` as `bot.py.txt`."""
    bare, suffix = posixpath.splitext(path)
    is_code = _is_code(bare) or bare.lower().endswith(_HEADERS)
    return bare if is_code and suffix.lower() == ".txt" else path


def _is_code(path: str) -> bool:
    return bool(language_of(path)) or path.lower().endswith(notebooks.SUFFIX)


def _from_notepad(files: Files) -> Files:
    """Only if nothing else could be the bot: beside a source, `old.py.txt` is kept out of use."""
    entry = setting(files, MANIFEST, "entry")
    if any(_is_code(path) or path == entry for path in files) or setting(files, MANIFEST, "run"):
        return files
    renamed: Files = {}
    for path, content in files.items():
        bare = without_txt(path)
        is_free = bare != path and not any(f"{p}/".startswith(f"{bare}/") for p in files | renamed)
        renamed[bare if is_free else path] = content
    return _renamed(renamed)


def _inner_archive(files: Files) -> str | None:
    """The archive that is all there is to a bot, as when a course system has packed it again."""
    archives = [path for path in files if is_archive(path)]
    alone = not any(
        language_of(path) or path.endswith((MANIFEST, notebooks.SUFFIX)) for path in files
    )
    return archives[0] if alone and len(archives) == 1 else None


def _with_notebook(files: Files) -> Files:
    """A notebook is the bot only if no source file at the top could be."""
    top = [path for path in files if "/" not in path]
    found = [path for path in top if path.lower().endswith(notebooks.SUFFIX)]
    sources = [path for path in files if language_of(path)]
    if named := [path for path in found if path == setting(files, MANIFEST, "entry")]:
        found = named
    elif sources or setting(files, MANIFEST, "run"):
        # Helpers may lie beside bot.ipynb. Beside any other notebook, they are the bot.
        is_taken = MANIFEST in files or any(stem(path).lower() in GENERIC_NAMES for path in sources)
        found = [path for path in found if stem(path).lower() in GENERIC_NAMES and not is_taken]
    if len(found) > 1:
        raise BrokenBot(
            f"it is not evident which of {', '.join(found[:5])} to start. Write "
            f'entry = "{found[0]}" in {MANIFEST}, with the right file.'
        )
    if not found:
        return files
    lfs.refuse_pointer(found[0], files[found[0]])
    written = notebooks.sources_of(found[0], files[found[0]])
    files = {path: content for path, content in files.items() if path != found[0]} | written
    if any(
        path.startswith(f"{new}/") or new.startswith(f"{path}/")
        for new in written
        for path in files
    ):
        raise BrokenBot(f"the notebook '{found[0]}' writes a file over a folder. Rename the file.")
    check_size(len(files), sum(map(len, files.values())))
    return files


def _renamed(files: Files) -> Files:
    """Windows ignores capitals and Notepad adds `.txt`, but compilers and we go by the name."""
    renamed: Files = {}
    for path, content in files.items():
        folder, name = posixpath.split(path)
        if name.lower() in (MANIFEST, f"{MANIFEST}.txt"):
            name = MANIFEST
        elif language_of(name):
            stem, suffix = posixpath.splitext(name)
            name = stem + suffix.lower()
        usual = posixpath.join(folder, name)
        renamed[path if usual in files or usual in renamed else usual] = content
    return renamed


def _unwrapped(files: Files) -> Files:
    """The files without the folders that enclose them."""
    while len(tops := {path.partition("/")[0] for path in files if "/" in path}) == 1:
        top = f"{tops.pop()}/"
        if not _is_whole_bot(top, files):
            break
        files = {path.removeprefix(top): files[path] for path in files if path.startswith(top)}
    return files


def _is_whole_bot(folder: str, files: Files) -> bool:
    """Whether all that lies beside `folder` is no part of the bot, such as a covering note."""
    beside = [path for path in files if "/" not in path]
    if MANIFEST in beside or any(map(language_of, beside)):
        return False
    if folder + MANIFEST in files or not beside:
        return True
    return folder != "src/" and all(map(_NOTE.fullmatch, beside))


def _plain(path: str, content: bytes) -> bytes:
    """Sources get Unix line ends and lose their byte order mark. Data stays as it is."""
    if path.endswith("/.cargo-checksum.json"):
        # It lists files that are left out or tidied here. Cargo.lock needs only the crate's sum.
        crate = _CRATE_CHECKSUM.search(content)
        return json.dumps({"files": {}, "package": crate and crate[1].decode()}).encode()
    script = content.startswith((b"#!", b"\xef\xbb\xbf#!")) and b"\0" not in content
    if not (script or language_of(path) or path.lower().endswith(_ALSO_TEXT)):
        return content
    content = plain_bytes(content)
    if path.endswith(_MUST_BE_UTF8) and not _PYTHON_ENCODING.match(content):
        return decode(content).encode()
    return content
