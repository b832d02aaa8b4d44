"""Say how two sets of a contest's settings differ: by an edit, or by a command's flags."""

import json
from collections.abc import Collection
from textwrap import shorten
from typing import Any, NamedTuple

from arena.contest.settings import ContestSettings, Values
from arena.text import counted


class Change(NamedTuple):
    key: str
    before: Any
    after: Any

    def __str__(self) -> str:
        if self.key == "news":
            added = sum(each not in self.before for each in self.after)
            gone = sum(each not in self.after for each in self.before)
            return f"news: {counted(added, 'item')} added, {gone} removed"
        if self.key == "game_code":
            return "game_code: new version"
        if self.key in ("about", "rules_text"):
            return f"{self.key}: " + ("new text" if self.after else "removed")
        return f"{self.key} from {_shown(self.before)} to {_shown(self.after)}"


def changes(before: ContestSettings, after: ContestSettings) -> list[Change]:
    old, new = before.values(), after.values()
    return [Change(key, old.get(key), new[key]) for key in new if old.get(key) != new[key]]


def overrides(contest: ContestSettings, flags: Values, in_event: Collection[str] = ()) -> list[str]:
    """A clause for each flag that does. The keys `in_event` come from an event file instead."""
    return [
        (f"the event file's {_shown(after)}" if key in in_event else as_flag(key, after))
        + f" overrides the contest's {key}, which is {_shown(before)}"
        for key, before, after in changes(contest, contest.overridden(flags))
    ]


def dropped(
    last: Values, flags: Values, now: ContestSettings, watched: Collection[str]
) -> list[str]:
    """The last server's flags that `now` lacks, of the `watched` keys and tables."""
    values = now.values()
    return [
        as_flag(key, value)
        for key, value in last.items()
        if key.partition(".")[0] in watched and key not in flags and values.get(key) != value
    ]


def as_flag(key: str, value: object) -> str:
    table, _, name = key.partition(".")
    if table == "rules":
        return f"--rule {name}={json.dumps(value, separators=(',', ':'))}"
    flag = (name or key).replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag} {value if key == 'deadline' else _shown(value)}"


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return "none" if value is None else shorten(text, 250, placeholder="…")
