"""Which of a bot's files an editor can hold."""

from contextlib import suppress

from arena.errors import BrokenBot
from arena.submissions.files import Files, checked_name, is_clutter
from arena.submissions.languages.reading import is_aside

Texts = dict[str, str]
"""Contents by relative path. The first is the one to show."""

MOST_TEXTS = 100
MOST_KB = 512


def split(files: Files, entry: str) -> tuple[Texts, Files]:
    """The texts, with the entry first, and the rest. Half the room is left for more."""
    texts: Texts = {}
    room = (MOST_KB << 10) // 2
    for path in sorted(files, key=lambda path: (path != entry, is_aside(path), len(files[path]))):
        if len(files[path]) <= room and len(texts) < MOST_TEXTS // 2 and b"\0" not in files[path]:
            with suppress(UnicodeDecodeError):
                texts[path] = files[path].decode()
                room -= len(files[path])
    in_order = dict(sorted(texts.items(), key=lambda item: (item[0] != entry, item[0])))
    return in_order, {path: files[path] for path in files if path not in texts}


def check_texts(texts: Texts) -> None:
    """Raise BrokenBot unless an editor may hold them."""
    if (
        len(texts) > MOST_TEXTS
        or sum(len(text.encode()) for text in texts.values()) > MOST_KB << 10
    ):
        raise BrokenBot(
            f"the editor holds up to {MOST_TEXTS} files and {MOST_KB} KB. Remove some text, and "
            "upload a larger bot as a zip."
        )
    for path in texts:
        parts = checked_name(path).split("/")
        if "" in parts or is_clutter(parts):
            raise BrokenBot(f"'{path}' cannot be a bot's file. Give it a name such as helper.py.")
