"""A bot's log as its own team may read it."""

import re

from arena.records import Player


def without_paths(log: str, player: Player) -> str:
    """A traceback names the folder of the build, which is the host's business."""
    return re.sub(rf"/[^\s\"']{{0,300}}/{player.hash}/", "", log)
