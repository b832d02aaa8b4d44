"""Undo what packing, editors and operating systems do to a bot's files."""

import posixpath
import re

from arena.submissions.files import Files
from arena.submissions.languages import language_of
from arena.submissions.manifest import MANIFEST
from arena.text import decode, plain_bytes

_ALSO_TEXT = (".toml", ".md", ".h", ".hpp", ".hh", ".sh", ".rb", ".pl", ".go", ".lua", "makefile")
# These are read as UTF-8. A C compiler takes any bytes, and a literal may depend on them.
_MUST_BE_UTF8 = (".py", ".js", ".mjs", ".cjs", ".java", ".rs")
_PYTHON_ENCODING = re.compile(rb"(.*\n)?[ \t]*#.*coding[:=]")
_NOTE = re.compile(r"(readme|licen[cs]e)\b.*|.*\.(md|pdf|docx?|odt|rtf)", re.IGNORECASE)


def tidy(files: Files) -> Files:
    """The files as a clean folder would hold them."""
    files = _unwrapped(_renamed(files))
    return {path: _plain(path, content) for path, content in files.items()}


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
    script = content.startswith((b"#!", b"\xef\xbb\xbf#!")) and b"\0" not in content
    if not (script or language_of(path) or path.lower().endswith(_ALSO_TEXT)):
        return content
    content = plain_bytes(content)
    if path.endswith(_MUST_BE_UTF8) and not _PYTHON_ENCODING.match(content):
        return decode(content).encode()
    return content
