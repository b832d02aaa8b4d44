"""The rules and the protocol, which ship as Markdown, as HTML."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.assets import asset

SOURCES = {"rules.html": "docs/rules.md", "protocol.html": "protocol/README.md"}


class Document(NamedTuple):
    title: str
    sections: list[tuple[str, str]]
    """Each one's anchor and heading."""
    html: Markup


@cache
def attachments() -> dict[str, Path]:
    """The schemas and the transcript, by their place on the site."""
    files = sorted(asset("protocol").iterdir())
    return {f"protocol/{file.name}": file for file in files if file.suffix in (".json", ".jsonl")}


@cache
def document(page: str) -> Document:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(asset(SOURCES[page]).read_text(encoding="utf-8"))
    headings = []
    for token, following in pairwise(tokens):
        token.attrs.pop("style", None)  # A column's alignment, which the pages' policy forbids.
        if token.type == "heading_open":
            text = following.content.replace("`", "")
            token.attrs["id"] = re.sub(r"[^\w-]", "", text.lower().replace(" ", "-"))
            headings.append((token.tag, str(token.attrs["id"]), text))
        _relink(token.children or [])
    html = parser.renderer.render(tokens, parser.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    sections = [(anchor, text) for tag, anchor, text in headings if tag == "h2"]
    return Document(headings[0][2], sections, Markup(html))


def _relink(inline: list[Token]) -> None:
    """Point links at our own pages. One to a file that is not published becomes plain text."""
    published = {PurePosixPath(source).name: page for page, source in SOURCES.items()}
    published |= {PurePosixPath(place).name: place for place in attachments()}
    dead = False
    for token in inline:
        if token.type == "link_open":
            path, mark, anchor = str(token.attrs["href"]).partition("#")
            target = published.get(PurePosixPath(path).name) if path and ":" not in path else path
            dead = target is None
            token.attrs["href"] = f"{target}{mark}{anchor}"
        if token.type in ("link_open", "link_close") and dead:
            token.type, token.content = "text", ""
