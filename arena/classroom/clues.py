"""What a download or a sheet says about who somebody is, and when two names are the same."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from anyascii import anyascii

from arena.submissions.names import caseless

Kind = Literal["id", "address", "canvas", "login", "github", "moodle", "brightspace", "identifier"]
"""Handles of two kinds never match, so one platform's number cannot pass for another's."""
Handle = tuple[Kind, str]

KINDS: dict[Kind, str] = {
    "id": "ID",
    "identifier": "ID",  # A name or an address as an ID. The next roster may have another.
    "address": "address",
    "canvas": "Canvas ID",
    "login": "login",
    "github": "GitHub login",
    "moodle": "participant number",
    "brightspace": "Brightspace number",
}
"""As people are told of each. The surest first."""
WRITTEN: frozenset[Kind] = frozenset({"id", "identifier", "address", "login", "github"})
"""Those that somebody may name a folder after."""
WEAK: frozenset[Kind] = frozenset({"moodle", "brightspace"})
"""Groups are numbered in the same way, so these only tell namesakes apart."""
LASTING: frozenset[Kind] = frozenset(KINDS) - {"moodle", "identifier"}
"""Somebody who has another of such a kind is somebody else."""

_LIKE_AN_ID = re.compile(r"@|\d{4}|^\W*\d*$")
_DROPPED = re.compile(r"""[&<>"`|':\\/’]""")  # Moodle takes these out of a file's name.


class Clues(NamedTuple):
    name: str = ""
    """A person's."""
    handles: frozenset[Handle] = frozenset()
    team: str = ""
    """The same text as the name, where a platform files people and groups alike."""
    source: Literal["platform", "hand", "sheet"] = "platform"
    """Who wrote them down. Text from a hand may be any kind of handle, or lack its accents."""
    last_name_first: bool = False

    def handle(self, kind: Kind) -> str:
        return of_kind(self.handles, kind)


def of_kind(own: Iterable[Handle], kind: Kind) -> str:
    return next((text for each, text in own if each == kind), "")


def differ(one: frozenset[Handle], other: frozenset[Handle], kinds: Iterable[Kind]) -> bool:
    """Whether both have handles of one of these kinds, and none of them is the same."""
    shared = {kind for kind, _ in one & other}
    return any(of_kind(one, k) and of_kind(other, k) and k not in shared for k in kinds)


def handles(pairs: Iterable[Handle]) -> frozenset[Handle]:
    """In the form in which they are compared."""
    found = ((kind, caseless(text)) for kind, text in pairs if text)
    return frozenset(
        ("identifier" if kind == "id" and is_name_or_address(text) else kind, text)
        for kind, text in found
        if kind != "address" or "@" in text
    )


def by_hand(text: str) -> Clues:
    return Clues(text, handles((kind, text) for kind in WRITTEN), text, "hand")


def is_name_or_address(text: str) -> bool:
    return "@" in text or bool(re.search("[^!-~]|,", text) and not re.search(r"\d", text))


def public(name: str) -> str | None:
    """Unless it may really be an ID or an address."""
    return None if _LIKE_AN_ID.search(name) else name


def spelling(name: str) -> str:
    """Its words, without capitals or what separates them."""
    return " ".join(re.split(r"[\s,._-]+", _DROPPED.sub("", caseless(name)))).strip()


def first_name_first(name: str) -> str:
    last, _, first = name.partition(",")
    return spelling(f"{first} {last}")


def spellings(words: str) -> set[str]:
    """A `spelling`, and the same run together, as Canvas and some scripts have it."""
    letters = "".join(each for each in words if unicodedata.category(each)[0] in "LMN")
    return {words, letters} - {""}


def orders(name: str) -> list[str]:
    """A person's name as it is said, and then with each other word put first."""
    words = first_name_first(name).split()
    return [" ".join(words[turn:] + words[:turn]) for turn in range(len(words))]


def without_accents(words: str) -> str:
    return spelling(anyascii(words))


def are_alike(one: str, other: str) -> bool:
    """Whether two names could be one person's: they share a word, or one is not known."""
    words, others = ({*without_accents(each).split()} for each in (one, other))
    return not (words and others and words.isdisjoint(others))
