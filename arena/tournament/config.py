"""An event as a TOML file."""

import glob
import os
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from arena import plugins, tomlfile
from arena.contest.settings import given, within
from arena.errors import InputError
from arena.schedule import SCHEDULES
from arena.schedule.stage import Stage
from arena.tomlfile import LimitsSection, Word

_MOST_WILD, _LONGEST_PATTERN, _MOST_MATCHES = 4, 1000, 100_000


class StageSection(Stage):
    schedule: Literal[*SCHEDULES] = "swiss"  # type: ignore[valid-type]


class Config(tomlfile.Section):
    name: Word | None = None
    game: str | None = None
    """As for --game. A path is from the file's own folder."""
    field: list[str] = Field(default_factory=list)
    """Paths and globs, from the file's own folder, and names."""
    all: bool = False
    one_per_team: bool = False
    skip_broken: bool = False
    seed: Word | None = None
    teams: dict[str, list[str]] = Field(default_factory=dict)
    """The names of each team's bots."""
    rules: dict[str, Any] = Field(default_factory=dict)
    limits: LimitsSection = Field(default_factory=LimitsSection)  # type: ignore[valid-type]
    stage: list[StageSection] = Field(default_factory=list)

    def values(self) -> dict[str, Any]:
        """Those that a contest has too. The table size is that of the last stage that gives one."""
        sizes = [each.table_size for each in self.stage if each.has_size]
        values = within("rules", self.rules) | within("limits", given(dict(self.limits)))
        return values | {"table_size": sizes[-1]} if sizes else values

    def seated(self, size: int | None) -> Self:
        """With tables of `size` in each stage that gives none."""
        if size is None:
            return self
        return self.model_copy(update={"stage": [each.seated(size) for each in self.stage]})


def read_config(path: Path) -> Config:
    config = tomlfile.read(Config, path)
    try:
        field = [found for each in config.field for found in expand(each, path.parent)]
    except InputError as error:
        raise InputError(f"{path}: 'field': {error}") from None
    stages = [_with_paths(stage, path) for stage in config.stage]
    game = config.game and plugins.from_folder(config.game, path.parent)
    return config.model_copy(update={"game": game, "field": field, "stage": stages})


def _with_paths(stage: StageSection, file: Path) -> StageSection:
    try:
        reference = [found for each in stage.reference for found in expand(each, file.parent)]
    except InputError as error:
        raise InputError(f"{file}: 'reference': {error}") from None
    challenger = stage.challenger and _located(stage.challenger, file.parent)
    return stage.model_copy(update={"challenger": challenger, "reference": reference})


def expand(word: str, folder: Path) -> list[str]:
    """The paths that a glob matches, or else the one path or name that `word` is."""
    located = _located(word, folder)
    if os.path.lexists(located) or not glob.has_magic(word):
        return [located]
    parts = _as_path(word).split("/")
    if sum(map(glob.has_magic, parts)) > _MOST_WILD or len(word) > _LONGEST_PATTERN:
        raise InputError(
            f"'{word[:60]}' has wildcards in over {_MOST_WILD} folders, or over "
            f"{_LONGEST_PATTERN} characters. Write a simpler pattern."
        )
    found = list(islice(glob.iglob(_as_path(word), root_dir=folder), _MOST_MATCHES + 1))
    if len(found) > _MOST_MATCHES:
        raise InputError(f"'{word}' matches over {_MOST_MATCHES:,} paths. Narrow the pattern.")
    if not found:
        raise InputError(f"'{word}' matches nothing in {folder.resolve()}. Check the pattern.")
    return [str(folder / each) for each in sorted(found)]


def _located(word: str, folder: Path) -> str:
    path = folder / _as_path(word)
    return str(path) if word and (os.path.lexists(path) or "/" in _as_path(word)) else word


def _as_path(word: str) -> str:
    return os.path.expanduser(word.strip().replace("\\", "/"))
