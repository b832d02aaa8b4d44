"""The rules and the protocol, which ship as Markdown, as HTML."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.assets import ANY_GAME
from arena.game import Game
from arena.text import decode

PAGES = ("rules.html", "protocol.html")
_ATTACHED = (".json", ".jsonl", ".png", ".svg")


class Document(NamedTuple):
    title: str
    sections: list[tuple[str, str]]
    """Each one's anchor and heading."""
    html: Markup


def _sources(game: Game) -> dict[str, Path]:
    rules = game.rules_page or ANY_GAME / "rules.md"
    protocol = game.protocol_page or ANY_GAME / "protocol.md"
    return dict(zip(PAGES, (rules, protocol), strict=True))


@cache
def attachments(game: Game) -> dict[str, Path]:
    """The pictures and JSON files that the pages name, by their place on the site."""
    found = {}
    for page, source in _sources(game).items():
        for name in re.findall(r"\]\(([\w./-]+)\)", decode(source.read_bytes())):
            file = source.parent / name
            is_below = not name.startswith("/") and ".." not in name
            if file.suffix in _ATTACHED and is_below and file.is_file():
                found[f"{page.removesuffix('.html')}/{file.name}"] = file
    return found


@cache
def document(page: str, game: Game) -> Document:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(decode(_sources(game)[page].read_bytes()))
    headings = []
    for token, following in pairwise(tokens):
        token.attrs.pop("style", None)  # A column's alignment, which the pages' policy forbids.
        if token.type == "heading_open":
            text = following.content.replace("`", "")
            token.attrs["id"] = re.sub(r"[^\w-]", "", text.lower().replace(" ", "-"))
            headings.append((token.tag, str(token.attrs["id"]), text))
        _relink(token.children or [], game)
    html = parser.renderer.render(tokens, parser.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    sections = [(anchor, text) for tag, anchor, text in headings if tag == "h2"]
    return Document(headings[0][2] if headings else game.name, sections, Markup(html))


def _relink(inline: list[Token], game: Game) -> None:
    """Point links and pictures at our own files. Any that is not published becomes plain text."""
    published = {source.name: page for page, source in _sources(game).items()}
    published |= {PurePosixPath(place).name: place for place in attachments(game)}
    dead = False
    for token in inline:
        if token.type == "image":
            if place := published.get(PurePosixPath(str(token.attrs["src"])).name):
                token.attrs["src"] = place
            else:
                token.type = "text"
        if token.type == "link_open":
            path, mark, anchor = str(token.attrs["href"]).partition("#")
            target = published.get(PurePosixPath(path).name) if path and ":" not in path else path
            dead = target is None
            token.attrs["href"] = f"{target}{mark}{anchor}"
        if token.type in ("link_open", "link_close") and dead:
            token.type, token.content = "text", ""
