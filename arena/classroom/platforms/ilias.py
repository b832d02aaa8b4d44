"""ILIAS: `Title/Submissions/Lee_Ann_login_301`, and for a team the same inside `Team 7`."""

import re
from collections.abc import Sequence
from functools import partial
from html.entities import codepoint2name

from arena.classroom.clues import Clues, spelling
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item
from arena.classroom.matching import match_all
from arena.classroom.platforms.declaration import Entry, Platform, merged

_USER = re.compile(r"[^_]*_[^_]*_.{3,}_\d+")
_TEAM = re.compile(r"\w+[ _]\d+")
_LATE = re.compile(r"^(?:Late Submission|Verspaetete Abgabe) - ")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


def _split(folder: Item, directory: Directory) -> list[Entry]:
    folders = [item for item in folder.inside if item.is_folder]
    own = [(item, users) for item in folders if (users := _users(item))]
    entries = [entry for item, users in own for entry in _entries(item, users, directory)]
    if folder.name in ("Submissions", "Abgaben"):
        return entries
    # In another language, the people themselves must show that it is ILIAS's.
    known = sum(bool(match.person) for match in match_all(directory, [e.clues for e in entries]))
    return entries if len(own) == len(folders) and 2 * known > len(entries) else []


def _users(folder: Item) -> Sequence[Item]:
    """A user's folder, or those in a team's."""
    users = folder.inside if _TEAM.fullmatch(folder.name) else []
    if users and all(each.is_folder and _USER.fullmatch(each.name) for each in users):
        return users
    return [folder] if _USER.fullmatch(folder.name) else []


def _entries(folder: Item, users: Sequence[Item], directory: Directory) -> list[Entry]:
    """A team's files lie with whoever uploaded each. They are one entry, unless names repeat."""
    shared, entries = [file for user in users for file in user.inside], []
    is_one = len({_LATE.sub("", file.name) for file in shared}) == len(shared)
    for user in users:
        files = shared if is_one else user.inside
        # Of a file that came in time and again late, the late one counts.
        files = sorted(files, key=lambda file: bool(_LATE.match(file.name)))
        entries.append(
            Entry(
                user.name,
                _clues(user.name.rpartition("_")[0], directory),
                [folder],
                partial(merged, [(_LATE.sub("", file.name), file) for file in files]),
                marked_late=any(_LATE.match(file.name) for file in files),
                group="" if user is folder else folder.name,
            )
        )
    return entries


def _clues(start: str, directory: Directory) -> Clues:
    """A login may have underscores, and so has a name for each byte that is not ASCII."""
    words = start.split("_")
    readings = [
        Clues(" ".join(words[1:cut] + words[:1]), directory.login("_".join(words[cut:]), "login"))
        for cut in range(2, len(words))
    ]
    for clues in readings:
        holders = (known for handle in clues.handles for known in directory.holders(handle))
        if any(_words(_in_ascii(known.name)) == _words(clues.name) for known in holders):
            return clues._replace(name="")
    return readings[0] if all(words) else Clues()


def _in_ascii(name: str) -> str:
    """As ILIAS writes it: `é` as the first letter of `&eacute;`, and most else as underscores."""
    return "".join(
        each if each.isascii() else codepoint2name.get(ord(each), "_")[0]
        for each in name.lower().translate(_UMLAUTS)
    )


def _words(name: str) -> list[str]:
    return sorted(spelling(name).split())


PLATFORM = Platform(_split, "Feedback_files")
