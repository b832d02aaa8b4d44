"""No platform: a folder, an archive or a source file that somebody has named for its owner."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from arena.classroom.clues import by_hand
from arena.classroom.downloads import Item
from arena.classroom.platforms.declaration import Entry, merged
from arena.submissions import archives
from arena.submissions.languages import language_of
from arena.submissions.manifest import MANIFEST
from arena.submissions.submission import may_be_whole_bot
from arena.submissions.tidying import without_txt


def is_entry(item: Item) -> bool:
    return item.is_folder or may_be_whole_bot(item.name)


def is_one_bot(folder: Item) -> bool:
    names = (without_txt(each.name) for each in folder.inside)
    return any(name in (MANIFEST, "src") or language_of(name) for name in names)


def holds_entries(folder: Item) -> bool:
    """Whether a lone folder holds the entries, rather than being the only one."""
    return sum(map(is_entry, folder.inside)) > 1 and not is_one_bot(folder)


def split(items: Iterable[Item]) -> list[Entry]:
    owners = defaultdict(list)
    for item in items:
        owner = item.name if item.is_folder else archives.bare_name(without_txt(item.name))
        name = "" if item.is_folder else f"bot{item.name.removeprefix(owner)}"
        owners[owner].append((name, item))
    return [_entry(owner, parts) for owner, parts in owners.items()]


def _entry(owner: str, parts: list[tuple[str, Item]]) -> Entry:
    items = [item for _, item in parts]
    times = [time for item in items if (time := item.committed_at() or item.changed_at())]
    file = ", ".join(item.name for item in items)
    read = partial(merged, parts)
    return Entry(owner, by_hand(owner), items, read, max(times, default=None), file=file)
