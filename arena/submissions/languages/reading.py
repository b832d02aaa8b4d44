"""Look into a bot's sources and project files, which may be broken or hostile."""

import json
import posixpath
import re
from collections.abc import Iterable
from typing import Any

from arena import tomlfile
from arena.errors import InputError
from arena.submissions.languages.declaration import Sources
from arena.text import decode

GENERIC_NAMES = ("bot", "main")
_MOST_READ = 1 << 20

# Blanked first, so that a word in a comment or a string is not taken for code. Each pattern also
# matches if it is never closed, which keeps the search linear.
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)
_ASIDE = re.compile(
    r"(.*/)?(tests?|__tests__|examples|benches|node_modules|vendor)/.*"
    r"|(.*/)?(test_[^/]*|[^/]*(_test|\.test|\.spec|\.config|\.d)\.\w+)"
    r"|(setup|conftest|noxfile)\.py|build\.rs"
)


def is_aside(path: str) -> bool:
    """Whether it is a test, a tool's settings or another's library, and so hardly the bot."""
    return _ASIDE.fullmatch(path) is not None


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def text(files: Sources, path: str) -> str:
    """The start of a file, or nothing if there is no such file."""
    return decode(files.get(path, b"")[:_MOST_READ])


def code(source: str) -> str:
    """A source in one of C's family, without its comments and strings."""
    return _NOT_CODE.sub(" ", source[:_MOST_READ])


def parsed(files: Sources, path: str) -> Any:
    """A JSON or TOML file. Raises InputError if it is broken."""
    if not path.endswith(".json"):
        return tomlfile.load(text(files, path), path)
    try:
        return json.loads(text(files, path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Fix it, or remove it.") from None


def setting(files: Sources, path: str, *keys: str) -> Any:
    """A value in a JSON or TOML file, or None. A broken file is for its own tool to explain."""
    try:
        value = parsed(files, path)
    except InputError:
        return None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(files: Sources, path: str, *keys: str) -> dict[str, Any]:
    value = setting(files, path, *keys)
    return value if isinstance(value, dict) else {}


def likeliest(paths: Iterable[str]) -> str | None:
    """The only one, or else the only one that is named as a bot usually is."""
    every = [path for path in paths if not is_aside(path)]
    usual = [path for path in every if stem(path).lower() in GENERIC_NAMES]
    return next((some[0] for some in (every, usual) if len(some) == 1), None)


def with_code(files: Sources, suffixes: tuple[str, ...], pattern: str) -> list[str]:
    """The sources that have `pattern` in their code."""
    sources = (path for path in sorted(files) if path.endswith(suffixes))
    return [path for path in sources if re.search(pattern, code(text(files, path)))]


def as_file(path: str) -> str:
    """No tool may take a file's name for an option."""
    return path if path[0].isalnum() else f"./{path}"
