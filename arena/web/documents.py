"""Markdown as HTML: the rules and the protocol, and what the organiser wrote for the front page.

Files are read each time, so an edit shows while the server runs.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.assets import ANY_GAME
from arena.contest.file import read_page
from arena.contest.settings import ContestSettings
from arena.plugins import Plugin
from arena.submissions.languages import LANGUAGES
from arena.web import links
from arena.web.samples import filled_in

PAGES = ("rules.html", "protocol.html")
FOLDERS = ("rules/", "protocol/")
"""Where their attachments are."""
_ATTACHED = (".json", ".jsonl", ".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp")
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


class Document(NamedTuple):
    title: str
    sections: list[tuple[str, str]]
    """Each one's anchor and heading."""
    html: Markup


class _Source(NamedTuple):
    text: str
    file: Path | None
    """Its pictures are found from this file's folder."""


def _source(page: str, plugin: Plugin, settings: ContestSettings) -> _Source:
    """The first that is there: the organiser's file, our copy of it, the game's, or the default."""
    is_rules, game = page == PAGES[0], plugin.game
    if is_rules:
        file = Path(settings.rules_page) if settings.rules_page else None
        if text := (file and read_page(file)) or settings.rules_text:
            return _Source(text, file)
    own = game.rules_page if is_rules else game.protocol_page
    if own and (text := read_page(file := plugin.page(own))):
        return _Source(text, file)
    file = ANY_GAME / page.replace(".html", ".md")
    return _Source(file.read_text("utf-8"), file)


def attachments(plugin: Plugin, settings: ContestSettings) -> dict[str, Path]:
    """The pictures and JSON files that the pages name, by their place on the site."""
    sources = ((page, _source(page, plugin, settings)) for page in PAGES)
    return dict(each for source in sources for each in _attached(*source).values())


def _attached(page: str, source: _Source) -> dict[str, tuple[str, Path]]:
    """Each one's place and file, by its address in the page."""
    found, files = {}, dict[str, Path]()
    for address in _addresses(source.text):
        name = PurePosixPath(unquote(address).replace("\\", "/"))
        is_below = not name.is_absolute() and ".." not in name.parts and ":" not in str(name)
        if not (source.file and is_below and name.suffix.lower() in _ATTACHED):
            continue
        if os.path.isfile(file := source.file.parent / name):
            short = name.stem + name.suffix.lower()
            while files.setdefault(short, file) != file:  # A namesake in another folder.
                short = f"_{short}"
            found[address] = f"{page.removesuffix('.html')}/{short}", file
    return found


def _addresses(text: str) -> Iterator[str]:
    for block in _PARSER.parse(text):
        for token in block.children or []:
            if address := token.attrs.get("src") or token.attrs.get("href"):
                yield str(address).partition("#")[0]


def document(page: str, plugin: Plugin, settings: ContestSettings) -> Document:
    """A link whose title is a rule or a limit, as in `[20](#options "target")`, shows its value."""
    sources = {each: _source(each, plugin, settings) for each in PAGES}
    tokens, headings = _PARSER.parse(filled_in(sources[page].text, plugin, settings)), []
    values = {**dict(settings.limits), **settings.rules}
    published = {each: each for each in PAGES}
    published |= {source.file.name: each for each, source in sources.items() if source.file}
    published |= {name: links.kit(name) for name in LANGUAGES}  # A link to a kit's folder.
    published |= {key: quote(place) for key, (place, _) in _attached(page, sources[page]).items()}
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
    return Document(headings[0][2] if headings else plugin.game.name, sections, _as_html(tokens))


def opening(plugin: Plugin, settings: ContestSettings) -> str:
    """The first paragraph of the rules page, as plain text, if somebody wrote it for this game."""
    tokens = _PARSER.parse(_source(PAGES[0], plugin, settings).text)
    for token, inline in pairwise(tokens):
        if token.type == "paragraph_open":
            parts = (each for each in inline.children or [] if each.type != "image")
            if text := "".join(" " if "break" in p.type else p.content for p in parts).strip():
                return "" if "{{" in text else text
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
            if place := published.get(str(token.attrs["src"])):
                token.attrs["src"] = place
            else:
                token.type = "text"
        if token.type == "link_open":
            path, mark, anchor = str(token.attrs["href"]).partition("#")
            target = published.get(path) or published.get(PurePosixPath(path).name)
            target = target if path and ":" not in path else path
            dead = target is None
            token.attrs["href"] = f"{target}{mark}{anchor}"
        if token.type in ("link_open", "link_close") and dead:
            token.type, token.content = "text", ""
