"""Where each page is, from the top of the site. The static site and the server agree."""

import re
from functools import lru_cache
from typing import NamedTuple

DIRECTORY = "directory.js"

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class GameList(NamedTuple):
    """Which games a list has."""

    bot: str | None = None
    tournament: str | None = None
    table: tuple[int, int] | None = None
    """A round and a table of that tournament."""
    forfeits: bool = False


def slug(name: str) -> str:
    """A name as a file's name. No name has a tilde, or starts with an underscore.

    Some web servers would run `bot.php.html`, and Windows cannot store `aux.html`.
    """
    return "_" + name if _DEVICE.fullmatch(name) else name.replace(".", "~")


def name_of(text: str) -> str:
    """The reverse of `slug`."""
    return text.removeprefix("_").replace("~", ".")


@lru_cache(maxsize=4096)  # A page may ask hundreds of times.
def bot(name: str) -> str:
    return f"bots/{slug(name)}.html"


def rivals(name: str, tournament: str | None = None) -> str:
    return f"bots/{slug(name)}/rivals{f'/{slug(tournament)}' if tournament else ''}.html"


def season(season_id: int) -> str:
    """They are numbered from 1, as their names may be in any script."""
    return f"seasons/{1 - season_id}.html"


def season_id(number: int) -> int:
    return 1 - number


def tournament(name: str, stage: int | None = None) -> str:
    return f"tournaments/{slug(name)}{f'/stage-{stage}' if stage else ''}.html"


def tournament_elo(name: str) -> str:
    return f"tournaments/{slug(name)}/elo.html"


def round_of(name: str, number: int) -> str:
    return f"tournaments/{slug(name)}/round-{number}.html"


def game(game_id: int) -> str:
    return f"games/{game_id}.html"


def trial(key: str) -> str:
    return f"tries/{key}.html"


def kit(language: str) -> str:
    return f"kits/{language}.zip"


def ruling(number: int) -> str:
    return f"rulings/{number}.html"


def games(which: GameList, before: int | None = None) -> str:
    if before is None and which == GameList():
        return "games.html"
    parts = [
        "games",
        which.bot and f"bot-{slug(which.bot)}",
        which.tournament and f"tournament-{slug(which.tournament)}",
        which.table and "round-{}/table-{}".format(*which.table),
        "forfeits" if which.forfeits else None,
        "newest" if before is None else f"before-{before}",
    ]
    return "/".join(filter(None, parts)) + ".html"


def page(first_path: str, number: int) -> str:
    """A later page of the list that begins at `first_path`."""
    return first_path if number == 1 else f"page-{number}/{first_path}"


def section_of(path: str) -> str:
    """Such as `bots` for every page about bots."""
    first = re.split(r"[/.]", re.sub(r"^page-\d+/", "", path))[0]
    return {"seasons": "leaderboard", "news": "index"}.get(first, first)


def root_from(path: str) -> str:
    """What leads from the page at `path` back to the top."""
    return "../" * path.count("/")
