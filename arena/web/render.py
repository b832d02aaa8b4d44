"""Turn a page into HTML, the same way for the static site and for the server."""

import json
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena.game import Game
from arena.records import SeatResult
from arena.reports import columns
from arena.submissions.names import folded
from arena.text import chance, counted, move_name
from arena.times import in_words
from arena.web import links, markup, viewers
from arena.web.pages import Page
from arena.web.paging import around

_HERE = Path(__file__).resolve().parent

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
"""The Content-Security-Policy: our own files, and nothing inline."""


class Edition(NamedTuple):
    """What all pages of one site have in common."""

    title: str
    game: Game
    replays: frozenset[int] | None = None
    """The games that have a page. None for the server, which has them all."""
    offers: Callable[[str], bool] = bool
    """Whether a further page of games will be at this path. Asking may reserve it."""
    has_front: bool = False
    """Whether a stored contest gives it a front page, before the leaderboard."""
    no_uploads: str | None = None
    """Why the server takes none at all."""

    @property
    def leaderboard(self) -> str:
        return "leaderboard.html" if self.has_front else "index.html"

    @property
    def live(self) -> bool:
        return self.replays is None

    def has_replay(self, game_id: int) -> bool:
        return self.replays is None or game_id in self.replays


def render(page: Page, edition: Edition) -> bytes:
    game, root = page.played_by or edition.game, links.root_from(page.path)
    template = _environment(game).get_template(page.template)
    html = template.render({"site": edition, "path": page.path, "root": root} | page.context)
    return viewers.relinked(html, root, game, edition.game).encode(errors="replace")


def files(game: Game) -> Mapping[str, Path]:
    """The styles and scripts that a server offers, by their place on the site."""
    return ChainMap(static_files(game), viewers.LINKED)


@cache
def static_files(game: Game) -> dict[str, Path]:
    """Ours, and those of this game's viewer."""
    found = sorted((_HERE / "static").rglob("*.*"))
    return {file.relative_to(_HERE).as_posix(): file for file in found} | viewers.files(game)


@cache
def _environment(game: Game) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*filter(None, [game.viewer]), _HERE / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {
        "links": links,
        "columns": columns,
        "classes": markup.classes,
        "table_rows": markup.table_rows,
        "zip": zip,
        "around": around,
        "verdict": markup.verdict,
        "GameList": links.GameList,
        # Browsers differ on whether 'self' covers a page's neighbours on a disk.
        "static_policy": POLICY.replace("'self'", "'self' file:"),
        # It changes when a style or a script does, so that browsers can keep them.
        "stamp": viewers.digest(static_files(game)),
        "viewer_files": viewers.files(game),
    }
    environment.filters |= {
        "bot_link": markup.bot_link,
        "finish": markup.finish,
        "counted": counted,
        "folded": folded,
        "whole": lambda number: f"{number:,.0f}",
        "elo": lambda number: f"{number:.0f}",
        "figure": lambda number: f"{number:z,.1f}".removesuffix(".0"),
        "points": markup.points,
        "pts": markup.pts,
        "move_name": move_name,
        "percent": lambda share: f"{share:.0%}",
        "chance": chance,
        "ordinal": markup.ordinal,
        "moment": _moment,
        "day": lambda day: f"{(parsed := date.fromisoformat(day)).day} {parsed:%b %Y}",
        "json": json.dumps,
        "settings": lambda values: ", ".join(f"{k}={json.dumps(v)}" for k, v in values.items()),
        "seats_by_place": _seats_by_place,
    }
    return environment


def _seats_by_place(results: Sequence[SeatResult]) -> list[int]:
    return sorted(range(len(results)), key=lambda seat: results[seat].place)


def _moment(time: str | datetime) -> str:
    return in_words(datetime.fromisoformat(time) if isinstance(time, str) else time)
