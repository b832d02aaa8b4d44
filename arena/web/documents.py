"""Markdown as HTML: the rules and the protocol, and what the organiser wrote for the front page.

Files are read each time, so an edit shows while the server runs.
"""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.assets import ANY_GAME
from arena.game import Game
from arena.submissions.languages import LANGUAGES
from arena.text import decode
from arena.web import links

PAGES = ("rules.html", "protocol.html")
FOLDERS = ("rules/", "protocol/")
"""Where their attachments are."""
_ATTACHED = (".json", ".jsonl", ".png", ".svg")
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


class Document(NamedTuple):
    title: str
    sections: list[tuple[str, str]]
    """Each one's anchor and heading."""
    html: Markup


def _sources(game: Game) -> dict[str, Path]:
    rules = game.rules_page or ANY_GAME / "rules.md"
    protocol = game.protocol_page or ANY_GAME / "protocol.md"
    return dict(zip(PAGES, (rules, protocol), strict=True))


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


def document(page: str, game: Game, values: Mapping[str, object]) -> Document:
    """A link whose title is in `values`, as in `[20](#options "target")`, shows that value."""
    tokens, headings = _PARSER.parse(decode(_sources(game)[page].read_bytes())), []
    published = {source.name: page for page, source in _sources(game).items()}
    published |= {PurePosixPath(place).name: place for place in attachments(game)}
    published |= {name: links.kit(name) for name in LANGUAGES}  # A link to a kit's folder.
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            text = following.content.replace("`", "")
            token.attrs["id"] = re.sub(r"[^\w-]", "", text.lower().replace(" ", "-"))
            headings.append((token.tag, str(token.attrs["id"]), text))
        for link, shown in pairwise(token.children or []):
            if link.type == "link_open" and (key := str(link.attrs.get("title"))) in values:
                shown.content = json.dumps(values[key], ensure_ascii=False)
        _relink(token.children or [], published)
    sections = [(anchor, text) for tag, anchor, text in headings if tag == "h2"]
    return Document(headings[0][2] if headings else game.name, sections, _as_html(tokens))


def opening(game: Game) -> str:
    """The first paragraph of its own rules page, as plain text."""
    tokens = _PARSER.parse(decode(game.rules_page.read_bytes())) if game.rules_page else []
    for token, inline in pairwise(tokens):
        if token.type == "paragraph_open":
            parts = (each for each in inline.children or [] if each.type != "image")
            if text := "".join(" " if "break" in p.type else p.content for p in parts).strip():
                return text
    return ""


def prose(text: str, below: int) -> Markup:
    """Its headings come `below` that level. A picture becomes a link, as we load none from afar."""
    tokens = _PARSER.parse(text)
    top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=1)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) - top + below + 1, 6)}"
        token.children = [part for each in token.children or [] for part in _as_link(each)]
    return Markup("<!--written-->{}<!--/written-->").format(_as_html(tokens))


def _as_link(token: Token) -> list[Token]:
    if token.type != "image":
        return [token]
    address, text = token.attrs["src"], Token("text", "", 0, content=token.content or "picture")
    return [Token("link_open", "a", 1, {"href": address}), text, Token("link_close", "a", -1)]


def _as_html(tokens: list[Token]) -> Markup:
    for token in tokens:
        token.attrs.pop("style", None)  # A column's alignment, which the pages' policy forbids.
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">'))


def _relink(inline: list[Token], published: Mapping[str, str]) -> None:
    """Point links and pictures at our own files. Any that is not published becomes plain text."""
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
