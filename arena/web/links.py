"""Where each page is, from the top of the site. The static site and the server agree."""

import re

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def slug(name: str) -> str:
    """A name as a file's name. No name has a tilde, or starts with an underscore.

    Some web servers would run `bot.php.html`, and Windows cannot store `aux.html`.
    """
    return "_" + name if _DEVICE.fullmatch(name) else name.replace(".", "~")


def name_of(text: str) -> str:
    """The reverse of `slug`."""
    return text.removeprefix("_").replace("~", ".")


def bot(name: str) -> str:
    return f"bots/{slug(name)}.html"


def tournament(name: str) -> str:
    return f"tournaments/{slug(name)}.html"


def round_of(name: str, number: int) -> str:
    return f"tournaments/{slug(name)}/round-{number}.html"


def game(game_id: int) -> str:
    return f"games/{game_id}.html"


def games(before: int | None = None) -> str:
    return "games.html" if before is None else f"games/before-{before}.html"


def root_from(path: str) -> str:
    """What leads from the page at `path` back to the top."""
    return "../" * path.count("/")
