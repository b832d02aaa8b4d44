"""Say how each text differs from the one before. static/player/common.js does the reverse.

A text is cut into pieces. Its changes are read with a cursor in the pieces of the text before:

- a number: keep so many pieces
- a list: keep one piece, but add these to the numbers in it
- `{"head": N, "tail": TEXT}`: keep N characters of one piece, and give it another end
- a string: a new piece
- `{"skip": N}`: move the cursor
"""

import re
from functools import lru_cache
from itertools import compress, count
from operator import ne, sub

Change = int | list[int] | str | dict[str, int | str]

_CUTS = "<M\n"  # Before a tag, a part of a path and a line.
_NUMBER = re.compile("([1-9][0-9]{0,8}|0)")
_NEARBY = 4
_SHORT = 400


class Changes:
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def to(self, text: str) -> list[Change]:
        """`text` holds no NUL."""
        for cut in _CUTS:
            text = text.replace(cut, "\0" + cut)
        before, self._pieces = self._pieces, text.split("\0")
        return _in_place(before, self._pieces) or _with_shifts(before, self._pieces)


def _in_place(before: list[str], after: list[str]) -> list[Change] | None:
    """Quicker, where every piece has only been edited, as on most boards."""
    if len(before) != len(after):
        return None
    changes: list[Change] = []
    kept_from = 0
    for at in compress(count(), map(ne, before, after)):
        if not (edit := _edit(before[at], after[at])):
            return None
        changes += [at - kept_from, edit] if at > kept_from else [edit]
        kept_from = at + 1
    return [*changes, len(after) - kept_from]


def _with_shifts(before: list[str], after: list[str]) -> list[Change]:
    places = dict(zip(before, count(), strict=False))
    changes: list[Change] = []
    at, kept_from, end = 0, 0, len(before)
    for index, piece in enumerate(after):
        old = before[at] if at < end else None
        if piece == old:
            at += 1
            continue
        if at > kept_from:
            changes.append(at - kept_from)
        place = places.get(piece)
        if place is not None and abs(place - at) > _NEARBY:
            nearby = before[at : at + _NEARBY]
            if piece in nearby:
                place = at + nearby.index(piece)
            elif before[place : place + _NEARBY] != after[index : index + _NEARBY]:
                place = None  # Mere luck, as when a unit steps where another stood.
        if place is not None:
            changes.append({"skip": place - at})
            kept_from, at = place, place + 1
        else:
            edit = _edit(old, piece) if old else None
            changes.append(edit or piece)
            kept_from = at = at + bool(edit)
    return [*changes, at - kept_from]


def _edit(old: str, new: str) -> Change | None:
    """With one, a unit's step or a cell's new colour costs a byte or two."""
    parsed = _parsed_once if len(old) + len(new) < _SHORT else _parsed
    (old_words, old_numbers), (words, numbers) = parsed(old), parsed(new)
    if words == old_words:
        return [*map(sub, numbers, old_numbers)]
    head = next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
    # JavaScript would count some characters beyond ASCII twice.
    is_worth_it = 2 * head > len(new) and new[:head].isascii()
    return {"head": head, "tail": new[head:]} if is_worth_it else None


def _parsed(piece: str) -> tuple[str, tuple[int, ...]]:
    parts = _NUMBER.split(piece)
    return "\0".join(parts[::2]), tuple(map(int, parts[1::2]))


_parsed_once = lru_cache(maxsize=16_384)(_parsed)
