"""A bot's log as its own team may read it."""

import re

from arena.records import Player


def without_paths(log: str, player: Player) -> str:
    """A traceback names the folders of the build and the library, which are the host's business."""
    return re.sub(rf"/[^\s\"']{{0,300}}/({player.hash}|library-[0-9a-f]+)/", "", log)
