"""Which files of a game's folder its entrants get."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from arena.errors import GameError
from arena.game_code import Code
from arena.game_members import PAGES, unusable_members
from arena.game_modules import ENTRY
from arena.plugins import Plugin
from arena.rulesets import blaming
from arena.submissions.files import read_folder
from arena.submissions.languages import LANGUAGES


def public_code(plugin: Plugin) -> Code:
    """What entrants get of a game that is a folder. Raises GameError if that is not clear."""
    game, root = plugin.game, Path(str(plugin.copy))
    # After a slip in one of these, its bots may lie anywhere.
    if slips := [text for member, text in unusable_members(plugin).items() if member not in PAGES]:
        raise GameError(f"Nothing of the game {game.name} is handed out, as {' '.join(slips)}")
    kits = [*(game.kits / name for name in LANGUAGES), *game.kits.glob("*.h")] if game.kits else []
    with blaming(game):
        declared = [root / ENTRY, game.rules_page, game.protocol_page]
        declared += [path for pattern in game.public for path in root.glob(pattern)]

    def is_public(path: Path) -> bool:
        if any(_is_within(path, kit) for kit in kits):  # They may lie among the bots.
            return not any(_is_within(game.bots, kit) for kit in kits)
        return not _is_within(path, game.bots) and any(_is_within(path, at) for at in declared)

    files = {name: each for name, each in read_folder(root).items() if is_public(root / name)}
    return Code(plugin.address, files, is_folder=True)


def in_brief(names: Iterable[str]) -> str:
    """These files, with a count for a folder that has many. No folder goes unnamed."""
    folders = defaultdict(list)
    for name in sorted(names):
        folders[name.rpartition("/")[0]].append(name)
    return ", ".join(
        f"{folder}/ ({len(own):,} files)" if folder and len(own) > 2 else ", ".join(own)
        for folder, own in sorted(folders.items())
    )


def _is_within(path: Path | None, place: Path | None) -> bool:
    """Whatever the capitals, as some disks take no note of those."""
    if path is None or place is None:
        return False
    return Path(os.path.abspath(path).lower()).is_relative_to(os.path.abspath(place).lower())
