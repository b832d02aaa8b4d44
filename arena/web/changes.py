"""Say how each text differs from the one before. static/player/common.js does the reverse.

A text is cut into pieces. Its changes are read with a cursor in the pieces of the text before:

- a number: keep so many pieces
- a list: keep one piece, but add these to the numbers in it
- a string: a new piece
- `{"skip": N}`: move the cursor
"""

import re
from itertools import count

Change = int | list[int] | str | dict[str, int]

_CUTS = "<M\n"  # Before a tag, a part of a path and a line.
_NUMBER = re.compile("([1-9][0-9]{0,8}|0)")
_NEARBY = 4
_TELLING = 24
"""A shorter piece, such as `</g>`, is too common to say where the text goes on."""


class Changes:
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def to(self, text: str) -> list[Change]:
        """`text` holds no NUL."""
        for cut in _CUTS:
            text = text.replace(cut, "\0" + cut)
        before, self._pieces = self._pieces, text.split("\0")
        places = dict(zip(before, count(), strict=False))
        changes: list[Change] = []
        at = kept_from = 0
        end = len(before)
        for piece in self._pieces:
            if at < end and piece == before[at]:
                at += 1
                continue
            if at > kept_from:
                changes.append(at - kept_from)
            place = places.get(piece)
            if place is not None and piece in (nearby := before[at : at + _NEARBY]):
                place = at + nearby.index(piece)
            elif len(piece) < _TELLING:
                place = None
            if place is not None:
                changes.append({"skip": place - at})
                kept_from, at = place, place + 1
                continue
            differences = _differences(before[at], piece) if at < end else None
            changes.append(differences or piece)
            kept_from = at = at + bool(differences)
        return [*changes, at - kept_from]


def _differences(old: str, new: str) -> list[int] | None:
    """Between their numbers, if nothing else differs. A unit's step then costs about a byte."""
    was, now = _NUMBER.split(old), _NUMBER.split(new)
    if was[::2] != now[::2]:
        return None
    return [0 if a == b else int(b) - int(a) for a, b in zip(was[1::2], now[1::2], strict=True)]
