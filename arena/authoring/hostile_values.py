"""What a careless or hostile bot might send as an open action."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

from arena.rulesets import DEEPEST_ACTION, LONGEST_LINE

_LONGEST = LONGEST_LINE - 64  # The rest of the reply needs room too.
_NUMBERS = (0, 1, -1, 2, 99, -99, 1.0, 0.5, -0.0, 2**40, 2**63, -(2**63), 10**400, 1e308, 1e-308)
_EMPTY: tuple[Any, ...] = ("", [], {}, [[]], [{}], [None], {"": {}})
_PLAIN = (None, True, False, *_NUMBERS, "x", "0", *_EMPTY)
_WORDS = (
    *("", "x", "0", "-1", "99", "1.5", "1e999", "nan", "inf", "9" * 400, "²", "٣", "null", "[]"),
    *("NaN", "Infinity", "true", "{}", '"\\ud800"'),
)
_STRINGS = (
    *(" ", "\n", "\0", "日本語 🦊", "İ", "%s{0}{", "</script><b>", "__class__", ",", ":", ";", '"'),
    *("{", "[1,", '{"a":', "[[]]", "[null]", '{"a":NaN}', '["\\ud800"]', "9" * 5000, "x" * 60_000),
    *("[" * 30_000, "[" * 30_000 + "]" * 30_000, "[" * 900 + "]" * 900, '{"a":' * 8000),
)
_MOST_PARTS = 12


def hostile_values(examples: Sequence[str]) -> Iterator[Any]:
    """Each once, as a fresh copy, and within the limits that the referee checks first."""
    deep: Any = 0
    for _ in range(DEEPEST_ACTION):
        deep = [deep]
    plain = (*_PLAIN, deep, [0] * 20_000, {str(n): n for n in range(4000)}, *_WORDS, *_STRINGS)
    # In turns, so that each source has had its share if time runs out.
    turns = zip_longest(plain, *map(_like, examples))
    seen = set()
    for value in chain.from_iterable(turns):
        text = json.dumps(value, separators=(",", ":"))
        if text not in seen and len(text) <= _LONGEST and _depth(value) <= DEEPEST_ACTION:
            seen.add(text)
            with suppress(ValueError):  # NaN, or half of a surrogate pair.
                yield json.loads(json.dumps(value, allow_nan=False, ensure_ascii=False).encode())


def shown(value: Any) -> str:
    """As JSON, in which a long repetition is written once, with its count."""

    def once(run: re.Match[str]) -> str:
        return f"<{run[1]} × {len(run[0]) // len(run[1]):,}>"

    text = re.sub(r"(.{1,60}?)\1{39,}", once, json.dumps(value))
    return text if len(text) <= 2000 else f"{text[:2000]}… ({len(text):,} characters)"


def _like(example: str) -> Iterator[Any]:
    """The example with one thing changed: as the JSON that it may hold, and as text."""
    with suppress(ValueError):
        parsed = json.loads(example)
        for value in (parsed, *_changed(parsed)):
            yield from (value, json.dumps(value))
    yield from _changed_text(example)
    yield from ([example], {example: example})
    # Examples are text, but the same orders may also be taken one by one, or by their number.
    words = re.findall(r"[^\s,;]+", example)
    orders = (words if words[1:] else list(example))[:_MOST_PARTS]
    numbers = [int(each) if re.fullmatch("-?[0-9]{1,18}", each) else each for each in orders]
    numbered = ({str(n): word for n, word in enumerate(orders, first)} for first in (0, 1))
    for whole in orders, numbers, *numbered:
        yield whole
        yield from _changed(whole, of_text=False)


def _changed(value: Any, of_text: bool = True) -> Iterator[Any]:
    yield from (*_PLAIN, [value])
    if isinstance(value, str) and of_text:
        yield from ("\ud800", *_changed_text(value))
    elif isinstance(value, int | float) and abs(value) < 1e300:
        yield from (float(value), str(value), -value, value + 1, value - 1)
    elif isinstance(value, list):
        yield from (value * 2, value * 500, value[::-1], [*value, None])
        for index, item in enumerate(value[:_MOST_PARTS]):
            yield [*value[:index], *value[index + 1 :]]
            yield from (
                [*value[:index], new, *value[index + 1 :]] for new in _changed(item, of_text)
            )
    elif isinstance(value, dict):
        yield from ([*value], [*value.values()], value | {"x": None}, value | {"x": "\ud800"})
        for key in list(value)[:_MOST_PARTS]:
            rest = {other: item for other, item in value.items() if other != key}
            yield rest
            yield from (rest | {word: value[key]} for word in (*_WORDS, f" {key}", f"0{key}"))
            yield from (value | {key: new} for new in _changed(value[key], of_text))


def _changed_text(text: str) -> Iterator[str]:
    yield from (
        text.upper(),
        text.lower(),
        f" {text}",
        f"{text}\n",
        f"{text}\0",
        text[:-1],
        text[1:],
    )
    yield from (f"{text}{between}{text}" for between in ("", " ", ",", ";"))
    for word in list(re.finditer(r"-?\d+|[^\W\d]+", text))[:_MOST_PARTS]:
        before, after = text[: word.start()], text[word.end() :]
        yield from (before, before.rstrip(), before + word[0])
        yield from (before + new + after for new in _WORDS)


def _depth(value: Any) -> int:
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
