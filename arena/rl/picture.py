"""A position as pixels, for `render_mode="rgb_array"`."""

import numpy as np

from arena.batch.actions import Array
from arena.sioux import CARDS, Position

_Colour = tuple[int, int, int]

_TABLE, _INK, _CARD = (24, 72, 56), (16, 16, 16), (244, 240, 228)
_PLAYED, _PREY, _EMPTY = (250, 190, 60), (214, 96, 64), (16, 52, 40)
# Five rows of three dots, with an octal digit for each row.
_FONT = {
    "0": "75557", "1": "26227", "2": "71747", "3": "71717", "4": "55711", "5": "74717",
    "6": "74757", "7": "71111", "8": "75757", "9": "75717", "H": "55755", "P": "65644",
    "R": "65655", "S": "34216", "W": "55775", " ": "00000",
}  # fmt: skip
_SLOTS = (*CARDS, "hunter")
# In dots. Video codecs want both sides of the picture to be multiples of 16 pixels.
_PIXELS_A_DOT, _WIDTH, _HEADING, _ROW, _SLOT, _LEFT = 4, 176, 8, 20, 10, 22


def picture(position: Position) -> Array:
    """A row for each seat: its points and its hand, above its prey on the way to the target."""
    dots = np.full((_HEADING + _ROW * position.players, _WIDTH, 3), _TABLE, np.uint8)
    _write(dots[2:, 2:], f"W{position.winter} H{position.hunt}", _CARD)
    for seat, hand in enumerate(position.hands):
        row = dots[_HEADING + _ROW * seat :]
        _write(row[5:, 2:], f"{position.points[seat]}P", _CARD)
        for slot, card in enumerate(_SLOTS):
            face = row[2:13, _LEFT + _SLOT * slot :][:, : _SLOT - 1]
            is_played = position.table is not None and position.table[seat] == card
            face[:] = _PLAYED if is_played else _CARD if card in hand else _EMPTY
            if is_played or card in hand:
                label = card if card.isdigit() else card[0].upper()
                _write(face[3:, 5 - 2 * len(label) :], label, _INK)
        total, bar = position.totals[seat], row[15:18, _LEFT : _LEFT + _SLOT * len(_SLOTS) - 1]
        _write(row[14:, 2:], str(total), _PREY)
        bar[:] = _EMPTY
        bar[:, : bar.shape[1] * total // position.rules.target] = _PREY
    return dots.repeat(_PIXELS_A_DOT, axis=0).repeat(_PIXELS_A_DOT, axis=1)


def _write(dots: Array, text: str, colour: _Colour) -> None:
    for at, letter in enumerate(text):
        rows = np.array([int(digit) for digit in _FONT[letter]])
        dots[:5, 4 * at : 4 * at + 3][rows[:, None] & (4, 2, 1) > 0] = colour
