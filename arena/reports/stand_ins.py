"""Strings that can be pasted into markup as they are, as stand-ins replace its five characters."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

_MARKUP = "<>&\"'"
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"  # Unicode keeps these for a program's own use.
_HIDE, _SHOW = str.maketrans(_MARKUP, _STAND_INS), str.maketrans(_STAND_INS, _MARKUP)
_ENTITIES = ("&lt;", "&gt;", "&amp;", "&quot;", "&apos;")
_WRITTEN = ("<", ">", "&", '\\"', "'", *_STAND_INS)
"""How these appear in JSON."""
_has_markup = re.compile(f"[{_MARKUP}{_STAND_INS}]").search
# The second form is what `repr` and `json.dumps` make of a stand-in.
_STAND_IN = re.compile(rf"[{_STAND_INS}]|\\ufdd[0-4]")


def guarded(value: Any) -> Any:
    """A JSON value in which no string or key holds markup."""
    with suppress(PydanticSerializationError):  # Most have none, and this way finds that quickest.
        written = to_json(value).decode()
        if not any(mark in written for mark in _WRITTEN):
            return value
    return _copy(value)


def _copy(value: Any) -> Any:
    if isinstance(value, str):
        return _Guarded(str.translate(value, _HIDE)) if _has_markup(value) else value
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list):
        return [*map(_copy, value)]
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_copy, value))
    if isinstance(value, Mapping):
        return {_copy(key): _copy(each) for key, each in value.items()}
    raise TypeError(f"a view must be JSON, which has no {type(value).__name__}")


def as_entities(markup: str) -> str:
    """With the entity of the real character for each stand-in."""
    return _STAND_IN.sub(lambda found: _ENTITIES[int(ascii(found[0])[-2])], markup)


def as_text(text: str) -> str:
    """With the real character for each stand-in."""
    return str.translate(text, _SHOW)


class _Guarded(str):
    """It holds stand-ins, but compares like the real text, and so do its parts.

    `replace` is left alone: it finds no markup, so escaping changes nothing.
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and as_text(self) == as_text(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(as_text(self))

    def __str__(self) -> str:
        return self

    def __iter__(self) -> Iterator[str]:
        return map(_copy, as_text(self))


def _on_real_text(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(self: str, *arguments: Any, **options: Any) -> Any:
        real = (as_text(each) if isinstance(each, str) else each for each in arguments)
        return _copy(method(as_text(self), *real, **options))

    return call


for _name in (
    *("__contains__", "__getitem__", "startswith", "endswith", "find", "rfind", "index", "count"),
    *("split", "rsplit", "splitlines", "partition", "rpartition", "removeprefix", "removesuffix"),
    *("strip", "lstrip", "rstrip", "lower", "upper", "casefold"),
):
    setattr(_Guarded, _name, _on_real_text(getattr(str, _name)))
