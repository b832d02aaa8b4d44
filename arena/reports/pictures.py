"""A game's picture of a view, as SVG that can run nothing and load nothing."""

import re
from collections.abc import Sequence
from itertools import filterfalse
from xml.parsers import expat

from arena.errors import GameError
from arena.game import Game, Json, Narrator
from arena.reports.stand_ins import as_entities, as_text, guarded
from arena.rulesets import blaming

MOST_CHARACTERS = 250_000
_MOST_KEPT = 5_000_000
"""Characters, in the tags that a painter remembers."""

_ELEMENTS = re.compile(
    "svg|g|defs|symbol|use|title|desc|rect|circle|ellipse|line|polyline|polygon|path|text|tspan"
    "|textPath|linearGradient|radialGradient|stop|pattern|marker|clipPath|mask|style|filter"
    "|fe(Blend|ColorMatrix|Composite|DropShadow|Flood|GaussianBlur|Merge|MergeNode|Offset)"
)
_PLAIN = re.compile(
    r"(?a)(?:rect|circle|path|text|g)(?: (?:x|y|cx|cy|r|d|width|height|fill|stroke)="
    r'"(?:[\w .,#-]*|var\(--[\w-]+\))")*/?>[\w .,:+-]*'
)
"""Most tags are as harmless as this, and need no closer look."""
_REMARK = re.compile(r"<!--.*?-->|<\?xml .*?\?>", re.DOTALL)
_START = re.compile(r"""(?:[\w.-]+:)?([^\s/>]*)(?:[^"'>]+|"[^"]*"|'[^']*')*+""")
_ATTRIBUTE = re.compile(r"""\s(?:[\w.-]+:)?([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_MAY_LOAD = re.compile(r"fill|stroke|filter|mask.*|clip-path|marker(-.*)?|cursor")
_LOADS_NOTHING = re.compile(
    r"(?:url\(['\"]?#|(?:rgba?|hsla?|oklch|color-mix|light-dark|var)\(|[^(\\&])*+"
)
_LOADING_STYLE = re.compile(r"(?i)url\((?!['\"]?#)|image|src\(|\\|&")
_STYLE = re.compile(r"\A(/?(?:[\w.-]+:)?)style\b")
_NUMBERED = re.compile("&#([1-9][0-9]{4});")
"""As ElementTree writes a stand-in, or a character that XML does not allow."""
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SVG = ("svg", "http://www.w3.org/2000/svg svg")


def drawn(game: Game, view: Json, names: Sequence[str]) -> str:
    """The safe SVG of one view, or "" if the game draws none. Raises GameError if it fails."""
    return Painter(game, names).draw(view)


class Painter:
    """`drawn` for many views of one game. They share most tags, which are checked only once.

    A tag is here all that follows a `<`, up to the next.
    """

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self._game, self._names, self._kept = game, names, 0
        self._safe: dict[str, str] = {}
        self._sound: set[str] = set()
        """Whole elements, such as `<rect/>`, that were safe and well-formed as they came."""

    def draw(self, view: Json) -> str:
        if type(self._game.narrator).picture is Narrator.picture:
            return ""
        try:
            with blaming(self._game):
                svg = self._game.narrator.picture(guarded(view), guarded([*self._names]))
        except GameError as error:
            raise GameError(as_text(str(error))) from error
        try:
            return self._checked(svg) if svg != "" else ""
        except ValueError as error:
            raise GameError(f"The picture of the game {self._game.name} {error}.") from None

    def _checked(self, svg: object) -> str:
        if not isinstance(svg, str):
            raise ValueError(f"must be a string, not {type(svg).__name__}")
        if len(svg) > MOST_CHARACTERS:
            raise ValueError(f"has {len(svg):,} characters, and the limit is {MOST_CHARACTERS:,}")
        svg = _REMARK.sub("", svg).strip()
        if not svg.startswith("<"):
            raise ValueError("must be one <svg> element")
        if self._kept > _MOST_KEPT:
            self._safe, self._sound, self._kept = {}, set(), 0
        tags = svg.split("<")[1:]
        self._sound -= {tags[0], tags[-1]}  # They show that there is one outer element.
        doubtful = [*filterfalse(self._sound.__contains__, tags)]
        new = {tag: _safe_tag(tag) for tag in doubtful if tag not in self._safe}
        safe = [new[tag] if tag in new else self._safe[tag] for tag in doubtful]
        _check_form("<" + "<".join(safe))
        self._safe |= new
        self._kept += sum(map(len, new))
        self._sound.update(tag for tag, made in new.items() if tag == made and _is_whole(tag))
        return svg if safe == doubtful else "<" + "<".join(map(self._safe.__getitem__, tags))


def _is_whole(tag: str) -> bool:
    return tag.partition(">")[0].endswith("/") and tag.count(">") == 1


def _safe_tag(tag: str) -> str:
    """Raises ValueError for a forbidden element or attribute, which the author wrote.

    A forbidden value is only left out: a bot may have written it, and must not spoil the picture.
    Styles get other names, as the page forbids them in markup. The player applies them.
    """
    if _PLAIN.fullmatch(tag):
        return tag
    if not tag.startswith("/"):
        start = _START.match(tag)
        assert start
        if not _ELEMENTS.fullmatch(start[1]):
            raise ValueError(f"may not have the element <{as_text(start[1])[:40]}>")
        tag = _ATTRIBUTE.sub(_safe_attribute, start[0]) + tag[start.end() :]
    tag = _STYLE.sub(r"\1metadata", tag)
    return _NOT_XML.sub("\ufffd", as_entities(_NUMBERED.sub(_character, tag)))


def _character(found: re.Match[str]) -> str:
    return chr(int(found[1]))


def _safe_attribute(found: re.Match[str]) -> str:
    name, value = found[1], found[2][1:-1]
    if name == "style":
        return "" if _LOADING_STYLE.search(value) else f" data-style={found[2]}"
    if name.lower().startswith("on"):
        raise ValueError(f"may not have the attribute {name}")
    if name == "href":
        return found[0] if value.startswith("#") else ""
    return "" if _MAY_LOAD.fullmatch(name) and not _LOADS_NOTHING.fullmatch(value) else found[0]


def _check_form(svg: str) -> None:
    parser = expat.ParserCreate(namespace_separator=" ")

    def check_root(name: str, attributes: dict[str, str]) -> None:
        parser.StartElementHandler = None
        if name not in _SVG or "viewBox" not in attributes:
            raise ValueError("must be one <svg> element with a viewBox")

    parser.StartElementHandler = check_root
    try:
        parser.Parse(svg, True)
    except expat.ExpatError as error:
        at = parser.ErrorByteIndex
        near = svg.encode()[max(at - 40, 0) : at + 20].decode(errors="ignore")
        why = expat.ErrorString(error.code)
        raise ValueError(f"is not well-formed XML: {why}, near {near!r}") from None
