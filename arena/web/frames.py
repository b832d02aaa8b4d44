"""The frames that the common player shows, packed to lie in the page."""

import base64
import json
import re
import time
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import GameError
from arena.game import Json
from arena.records import GameRecord
from arena.reports import pictures
from arena.reports.narration import Problems, move_title, narrated, passages, seat_names, verdict
from arena.web.changes import Changes

MOST_MOVES = 10_000
MOST_SECONDS = 5
"""Of the processor's time."""
MOST_DRAWN = 100_000_000
"""Characters, in all pictures and boards."""
MOST_PACKED = 1_000_000
"""Bytes."""
MOST_TOLD = 1000
"""Characters, in the sentences of one frame."""
_LONGEST_MOMENT = 60
_OVERRIDES = re.compile("[\0\u202a-\u202e\u2066\u2067]")
"""A bot's words must not turn the text after them around. NUL would spoil the packing."""


class _Frame(NamedTuple):
    anchor: str
    title: str
    text: str
    is_picture: bool
    shown: str


class _Packer:
    """A line of JSON for each frame, deflated, in Base64."""

    def __init__(self) -> None:
        self._changes, self._deflate, self._content = Changes(), zlib.compressobj(), bytearray()
        self._drawn, self._give_up = 0, time.thread_time() + MOST_SECONDS

    def add(self, frame: _Frame) -> None:
        line = json.dumps([*frame[:-1], self._changes.to(frame.shown)], separators=(",", ":"))
        self._content += self._deflate.compress(f"{line}\n".encode())
        self._drawn += len(frame.shown)

    def is_full(self) -> bool:
        is_late = time.thread_time() > self._give_up
        return is_late or self._drawn > MOST_DRAWN or len(self._content) > MOST_PACKED

    def finish(self) -> str:
        return base64.b64encode(self._content + self._deflate.flush()).decode()


def packed(record: GameRecord, problems: Problems) -> str:
    """The game as far as the limits allow, and then its result."""
    packer, moves = _Packer(), len(record.outcome.moves)
    result = _Frame("result", "The result", verdict(record), False, "The end is not shown.")
    try:
        for played, frame in _frames(record, problems):
            packer.add(frame)
            if played == moves:
                result = result._replace(is_picture=frame.is_picture, shown=frame.shown)
            elif played == MOST_MOVES or packer.is_full():
                problems["length"] = (
                    "This game is too long to show in full. The replay stops after "
                    f"{played:,} of its {moves:,} moves, and then gives the result."
                )
                break
    except GameError as error:
        problems["rules"] = f"The replay stops early. {error}"
    packer.add(result)
    return packer.finish()


def _frames(record: GameRecord, problems: Problems) -> Iterator[tuple[int, _Frame]]:
    """Each with the number of moves played."""
    game, names = record.rules.game, seat_names(record.players)
    painter = pictures.Painter(game, names)

    def picture(view: Json) -> str:
        try:
            return painter.draw(view)
        except GameError as error:
            problems.setdefault("picture", f"Text stands in where a picture failed. {error}")
            return ""

    def board(view: Json) -> str:
        text = narrated(game, problems, "board", view, names)
        return _tidy(text, pictures.MOST_CHARACTERS)

    moment = svg = shown = ""
    for move, sentences, view in passages(record, problems):
        if view is not None:
            moment, svg = narrated(game, problems, "moment", view), picture(view)
            shown = svg or board(view)
        title = (
            f"{move_title(move)} ({_tidy(moment, _LONGEST_MOMENT)})" if moment else move_title(move)
        )
        text = _tidy(" ".join(filter(None, sentences)), MOST_TOLD)
        played = 0 if move is None else move + 1
        yield played, _Frame(f"move-{played}", title, text, bool(svg), shown)


def _tidy(text: str, most: int) -> str:
    text = _OVERRIDES.sub("\ufffd", text)
    return text if len(text) <= most else f"{text[: most - 1]}…"
