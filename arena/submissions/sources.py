"""The little that we need to know of what is inside a source file."""

import posixpath
import re
from collections.abc import Mapping

_MOST_READ = 1 << 20
_LONGEST_CLASS_NAME = 60  # So that, in any alphabet, it can name a file.

# Blanked first, so that a word in a comment or a string is not taken for code. Each pattern also
# matches if it is never closed, which keeps the search linear.
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)
_C_MAIN = re.compile(r"\b(?:int|void|auto)\s+main\s*\(")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_JAVA_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")
_JAVA_MARKS = re.compile(r"[{}]|\bpublic\b|\bvoid\s+main\b|\b(?:class|record|enum)\s+(\w+)")


def units_to_link(entry: str, sources: Mapping[str, str]) -> list[str]:
    """The C or C++ files of one program: not a test or an old copy, which has its own `main`,
    and not a file that another includes."""
    programs = {name for name, text in sources.items() if _C_MAIN.search(_code(text))}
    others = programs - {entry} if entry in programs else set()
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), header))
        for name in sources.keys() - others
        for header in _INCLUDE.findall(sources[name])
    }
    return sorted(sources.keys() - others - (included - {entry}))


def java_file_name(source: str) -> str | None:
    """What javac wants this file to be called, or else the class that has `main`."""
    public, main = _java_classes(source)
    return f"{public or main}.java" if public or main else None


def java_main_class(source: str, stem: str) -> str:
    """The full name of the class to start, given the entry file and its name without `.java`."""
    package = _JAVA_PACKAGE.search(_code(source))
    name = _java_classes(source)[1] or stem.lstrip("-@")
    return f"{package[1]}.{name}" if package else name


def _java_classes(source: str) -> tuple[str | None, str | None]:
    """Among the outermost classes, the public one and the one with a `main` method."""
    public = main = current = None
    depth, is_public = 0, False
    for mark in _JAVA_MARKS.finditer(_code(source)):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
            is_public = False
        elif mark[0] == "public":
            is_public = True
        elif mark[1] and depth == 0:
            current = mark[1][:_LONGEST_CLASS_NAME]
            public = current if is_public else public
        elif not mark[1] and depth == 1 and (main is None or current == public):
            main = current
    return public, main


def _code(source: str) -> str:
    return _NOT_CODE.sub(" ", source[:_MOST_READ])
