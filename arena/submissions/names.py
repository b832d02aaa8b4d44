"""What a bot, a team or a tournament may be called."""

import re
import unicodedata

from arena.errors import InputError

_LONGEST = 40
_PATTERN = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{_LONGEST - 1}}}")
RULE = (
    f"1 to {_LONGEST} letters (A to Z), digits, dots, hyphens and underscores, starting with a "
    "letter or a digit"
)


def check_name(name: str, of: str = "bot") -> str:
    if not _PATTERN.fullmatch(name):
        example = f", such as '{simplified(name)}'" if simplified(name) else ""
        raise InputError(f"{name[:60]!r} cannot be a {of}'s name. Use {RULE}{example}.")
    return name


def simplified(text: str) -> str:
    """The nearest valid name, such as `Renee-s-bot` for `Renée's bot`. It may be empty."""
    if _PATTERN.fullmatch(text):
        return text
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[A-Za-z0-9_.]+", bare)).lstrip("_.-")[:_LONGEST].rstrip("-")
