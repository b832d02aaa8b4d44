"""Which of a bot's files an editor can hold."""

from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

from arena.errors import BrokenBot
from arena.submissions.files import checked_name, is_clutter
from arena.submissions.languages.reading import is_aside

Texts = dict[str, str]
"""Contents by relative path. The first is the one to show."""

MOST_TEXTS = 100
MOST_KB = 512


def split(packed: bytes, entry: str) -> tuple[Texts, list[str]]:
    """A zip's texts, with the entry first, and the paths of the rest. Half the room stays free."""
    texts: Texts = {}
    room = (MOST_KB << 10) // 2
    with ZipFile(BytesIO(packed)) as archive:
        sizes = {each.filename: each.file_size for each in archive.infolist()}
        for path in sorted(sizes, key=lambda path: (path != entry, is_aside(path), sizes[path])):
            if sizes[path] <= room and len(texts) < MOST_TEXTS // 2:
                with suppress(UnicodeDecodeError):
                    if "\0" not in (text := archive.read(path).decode()):
                        texts[path], room = text, room - sizes[path]
    in_order = dict(sorted(texts.items(), key=lambda item: (item[0] != entry, item[0])))
    return in_order, [path for path in sizes if path not in texts]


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
