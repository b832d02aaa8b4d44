"""An entrant's text stays text in every format."""

import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.driver import QUICK, Arena, write_bot

AUTHOR = "=HYPERLINK(1);+2 <b>x</b> | *y* _z_ [a](http://b) `c` &amp; \x1b[31m"
SHOWN = AUTHOR.replace("\x1b", r"\x1b")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    arena = Arena(folder / "results")
    bot = write_bot(folder / "1e5", "print('=1+1'); return turn.legal[0]", author=AUTHOR)
    arena("tournament", bot, "random", "--table-size", 2, "--name", "007", *QUICK)
    return arena


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.mark.parametrize("style", ["html", "markdown"])
def test_pages_show_markup_as_text(arena, style):
    page = arena("bots", "--format", style).out
    cells = Cells(page if style == "html" else MarkdownIt().enable("table").render(page))
    assert cells.tags == {"table", "thead", "tbody", "tr", "th", "td"}
    assert SHOWN in cells.texts


@pytest.mark.parametrize("command", ["bots", "leaderboard", "standings", "export --logs"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_a_spreadsheet_finds_no_formula(arena, command, separator):
    text = arena(*command.split(), "--format", "csv").out
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert any("'=" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


@pytest.mark.parametrize("style", ["table", "json", "csv", "markdown", "html"])
@pytest.mark.parametrize(
    "command", ["bots", "leaderboard", "standings", "games", "head-to-head", "export"]
)
def test_every_listing_has_every_format(arena, command, style):
    out = arena(command, "--format", style).out
    assert "1e5" in out, "a name that looks like a number stays a name"
    assert "\x1b" not in out


def test_a_tournament_keeps_its_leading_zeros(arena):
    assert arena("tournaments").out.splitlines()[2].startswith("007 ")
