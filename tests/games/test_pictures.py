"""What a game draws is safe, whatever its bots and their teams have written."""

import html
import json
from random import Random
from types import SimpleNamespace
from xml.etree import ElementTree
from xml.sax import saxutils

import pytest

from arena.errors import GameError
from arena.game import Narrator
from arena.reports.pictures import MOST_CHARACTERS, Painter, drawn

HOSTILE = [
    "</text><script>alert(1)</script><text>",
    '"/><rect id="injected',
    "' onclick='alert(1)",
    "x style= y",
    "R&D &amp; &#60; ]]> --> <!--",
    "\u2068דוד\u2069 王伟 🦊 ＜b＞",  # noqa: RUF001
]


def game_of(picture):
    narrator = type("Drawing", (Narrator,), {"picture": staticmethod(picture)})
    return SimpleNamespace(name="doodle", narrator=narrator())


def svg(content):
    return f'<svg viewBox="0 0 9 9">{content}</svg>'


def with_a_tree(text, **options):
    root = ElementTree.Element("{http://www.w3.org/2000/svg}svg", viewBox="0 0 9 9")
    ElementTree.SubElement(root, "{http://www.w3.org/2000/svg}text", id=text).text = text
    return ElementTree.tostring(root, **options)


AUTHORS = {
    "careless": lambda text: svg(f'<text id="{text}">{text}</text>'),
    "single quotes": lambda text: svg("<text id='" + text + "'>" + "".join(text) + "</text>"),
    "a comment": lambda text: svg(f'<!-- {text} --><text id="{text[:]}">{text!s}</text>'),
    "escapes": lambda text: svg(f"<text id={saxutils.quoteattr(text)}>{html.escape(text)}</text>"),
    "a tree": lambda text: with_a_tree(text, encoding="unicode", xml_declaration=True),
    "a tree in ASCII": lambda text: with_a_tree(text).decode(),
}
SOURCES = [
    lambda view, names: names[0],
    lambda view, names: view["units"][0]["says"],
    lambda view, names: next(iter(view["by_name"])),
]


@pytest.mark.parametrize("author", AUTHORS)
def test_names_and_strings_stay_text(author):
    rng = Random(1)
    noise = ["".join(rng.choices("<>&\"'/=;#x -]!", k=12)) for _ in range(30)]
    for text in HOSTILE + noise:
        view = {"units": ({"says": text},), "by_name": {text: 1}}
        for source in SOURCES:
            game = game_of(lambda view, names, source=source: AUTHORS[author](source(view, names)))
            (only,) = ElementTree.fromstring(drawn(game, view, [text]))
            assert (only.text, only.attrib, len(only)) == (text, {"id": text}, 0)


@pytest.mark.parametrize("author", AUTHORS)
def test_characters_that_xml_forbids_are_replaced(author):
    game = game_of(lambda view, names: AUTHORS[author](view["says"]))
    (only,) = ElementTree.fromstring(drawn(game, {"says": "a\0\x1b\ud800\uffffz"}, []))
    assert only.text == "a\ufffd\ufffd\ufffd\ufffdz"


def test_a_list_that_is_pasted_whole_shows_its_characters():
    game = game_of(lambda view, names: svg(f"<text>{view['said']} {json.dumps(names)}</text>"))
    (only,) = ElementTree.fromstring(drawn(game, {"said": ["<b>"]}, ["R&D"]))
    assert only.text == """['<b>'] ["R&D"]"""


def test_strings_compare_and_are_looked_up_as_they_were_written():
    def found(view, names):
        facing, row, order = view["facing"], view["rows"][0], view["order"]
        return [
            (facing == "<", facing != "<", facing in ("<", ">"), {"<": 1}[facing]),
            (view["gold"][names[0]], view["gold"]["O'Hara"], names.index(view["leader"])),
            ([{".": 0, "&": 1, ">": 2}[cell] for cell in row], row[1] == "&", len(row)),
            ("->" in order, order.split("->"), order.startswith("A->"), order.lower() == "a->b"),
        ]

    view = {"facing": "<", "rows": [".&>"], "order": "A->B", "gold": {"O'Hara": 7}}
    view["leader"], seen = "O'Hara", []
    drawn(game_of(lambda *given: seen.append(found(*given)) or ""), view, ["O'Hara"])
    assert seen == [found(view, ["O'Hara"])]


@pytest.mark.parametrize(
    ("name", "value", "is_kept"),
    [
        ("fill", "url(#sand)", True),
        ("fill", "var(--hue-0)", True),
        ("stroke", "color-mix(in srgb, rgb(0 0 0) 40%, red)", True),
        ("href", "#unit", True),
        ("aria-label", "url(x.svg)", True),
        ("fill", "url(x.svg#a)", False),
        ("fill", "url(#a) URL(x.svg)", False),
        ("stroke", "\\75rl(x.svg)", False),
        ("mask", "image-set('x.png' 1x)", False),
        ("href", "x.svg#unit", False),
        ("style", "fill: red; background: URL(x.png)", False),
    ],
)
def test_a_value_that_could_load_a_file_is_left_out(name, value, is_kept):
    game = game_of(lambda view, names: svg(f'<use x="1" {name}="{view["says"]}"/>'))
    (only,) = ElementTree.fromstring(drawn(game, {"says": value}, []))
    assert only.attrib == {"x": "1"} | ({name: value} if is_kept else {})


@pytest.mark.parametrize(
    ("result", "why"),
    [
        (None, "must be a string, not NoneType"),
        ("a map", "must be one <svg> element"),
        ("<svg/>", "with a viewBox"),
        ('<g viewBox="0 0 9 9"/>', "must be one <svg> element"),
        (svg("<rect/><g>"), "not well-formed XML: mismatched tag"),
        (svg("<text>R&D</text>"), "near .*R&D"),
        (svg("") + "<rect/>", "junk after document element"),
        (svg("<script/>"), "may not have the element <script>"),
        (svg("<foreignObject/>"), "may not have the element <foreignObject>"),
        (svg('<image href="#a"/>'), "may not have the element <image>"),
        ("<!DOCTYPE svg>" + svg(""), "may not have the element <!DOCTYPE>"),
        (svg('<rect id=">" onclick="x"/>'), "may not have the attribute onclick"),
        (svg('<filter><feImage href="#a"/></filter>'), "may not have the element <feImage>"),
        pytest.param(svg(" " * MOST_CHARACTERS), "the limit is 250,000", id="large"),
    ],
)
def test_an_unusable_picture_is_named_also_after_a_good_one(result, why):
    game = game_of(lambda view, names: result if view["bad"] else svg("<rect/>"))
    painter = Painter(game, [])
    assert painter.draw({"bad": False}) == svg("<rect/>")
    for draw in painter.draw, lambda view: drawn(game, view, []):
        with pytest.raises(GameError, match=f"The picture of the game doodle .*{why}"):
            draw({"bad": True})


def test_a_picture_that_raises_and_a_game_without_one():
    with pytest.raises(GameError, match=r"doodle failed: KeyError: 'map' \(.*test_pictures.py"):
        drawn(game_of(lambda view, names: view["map"]), {}, [])
    assert drawn(SimpleNamespace(narrator=Narrator()), {}, []) == ""


def test_the_default_board_has_no_raw_lists():
    view = {"cards": [7, None], "out": [], "map": ["..#..", "#...."], "last": {"won": True}}
    view["units"] = [{"at": [1, 2]}, {"at": [3, 4]}]
    assert Narrator().board(view, ["a", "b"]).split("\n") == [
        *("cards: 7, -", "out: -", "map:", "  ..#..", "  #....", "last: won yes"),
        *("units:", "  at (1, 2)", "  at (3, 4)"),
    ]
