"""Gradescope: a folder `submission_123`, and a file of metadata that says whose each is."""

import re
from collections import defaultdict
from collections.abc import Iterator

from arena.classroom.clues import Clues, Handle, handles
from arena.classroom.directory import Directory
from arena.classroom.downloads import Item, content
from arena.classroom.platforms.declaration import Entry, Platform
from arena.classroom.written_times import time_in
from arena.errors import InputError

_METADATA = "submission_metadata.yml"


def _split(folder: Item, directory: Directory) -> list[Entry]:
    items = {item.name: item for item in folder.inside}
    if _METADATA not in items:
        return []
    submitters: defaultdict[str, defaultdict[int | str, dict[int | str, str]]]
    submitters, times = defaultdict(lambda: defaultdict(dict)), {}
    for path, value in _scalars(items[_METADATA]):
        match path:
            case [str(name), ":submitters", number, field]:
                submitters[name][number][field] = value
            case [str(name), ":created_at"]:
                times[name] = time_in(value)
    entries = []
    for name in sorted(submitters.keys() & items.keys()):
        item, group = items[name], name if len(submitters[name]) > 1 else ""
        for each in submitters[name].values():
            who, key, address = (each.get(field, "") for field in (":name", ":sid", ":email"))
            own: list[Handle] = [("id", key), ("address", address)]
            label, clues = address or f"{who}_{name}", Clues(who, handles(own))
            entries.append(Entry(label, clues, [item], item.read, times.get(name), group=group))
    return entries


def _scalars(file: Item) -> Iterator[tuple[list[int | str], str]]:
    """Each with the keys that lead to it. Nothing is built, as students' output is in there too."""
    import yaml

    path: list[int | str | None] = []  # In a mapping, None is where a key comes next.
    try:
        for event in yaml.parse(content(file), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                path.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                path.pop()
            if not (path and isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)):
                continue
            value = event.value if isinstance(event, yaml.ScalarEvent) else ""
            if value and path[-1] is not None:
                yield [each or 0 for each in path], value
            last = path[-1]
            path[-1] = value if last is None else last + 1 if isinstance(last, int) else None
    except (yaml.YAMLError, InputError, OSError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"its {_METADATA} is not readable ({cause}). Export it again.") from None


PLATFORM = Platform(_split, re.escape(_METADATA))
