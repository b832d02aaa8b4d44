"""The frames that the common player shows, packed to lie in the page."""

import base64
import json
import time
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import GameError
from arena.game import Json
from arena.records import GameRecord
from arena.reports import pictures
from arena.reports.narration import Problems, move_title, narrated, passages, seat_names
from arena.web.changes import Changes

MOST_MOVES = 10_000
MOST_SECONDS = 10
MOST_DRAWN = 100_000_000
"""Characters, in all pictures and boards."""
MOST_PACKED = 1_000_000
"""Bytes."""
MOST_TOLD = 1000
"""Characters, in the sentences of one frame."""


class _Frame(NamedTuple):
    move: int
    """From 1, with 0 for the deal."""
    title: str
    text: str
    is_picture: bool
    shown: str


def packed(record: GameRecord, problems: Problems) -> str:
    """A line of JSON for each frame, deflated, in Base64. It stops early at any limit."""
    changes, packer, content, drawn = Changes(), zlib.compressobj(), bytearray(), 0
    moves, give_up = len(record.outcome.moves), time.thread_time() + MOST_SECONDS
    try:
        for frame in _frames(record, problems):
            line = json.dumps([*frame[:-1], changes.to(frame.shown)], separators=(",", ":"))
            content += packer.compress(f"{line}\n".encode())
            drawn += len(frame.shown)
            if frame.move < moves and (
                frame.move >= MOST_MOVES
                or drawn > MOST_DRAWN
                or len(content) > MOST_PACKED
                or time.thread_time() > give_up
            ):
                problems["length"] = (
                    f"This game is too long to show in full. The replay stops after "
                    f"{frame.move:,} of its {moves:,} moves, and then gives the result."
                )
                break
    except GameError as error:
        problems["rules"] = f"The replay stops early. {error}"
    return base64.b64encode(content + packer.flush()).decode()


def _frames(record: GameRecord, problems: Problems) -> Iterator[_Frame]:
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
        return _cut(text, pictures.MOST_CHARACTERS).replace("\0", "\ufffd")

    moment = svg = shown = ""
    for move, sentences, view in passages(record, problems):
        if view is not None:
            moment, svg = narrated(game, problems, "moment", view), picture(view)
            shown = svg or board(view)
        title = f"{move_title(move)} ({moment})" if moment else move_title(move)
        text = _cut(" ".join(filter(None, sentences)), MOST_TOLD)
        yield _Frame(0 if move is None else move + 1, title, text, bool(svg), shown)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
