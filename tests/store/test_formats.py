"""What a release stored opens in every later one.

`formats/N.sql` is a dump of a database of format N, and `N.json` what commands printed from it.
Neither is ever changed. A new format adds a pair.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.store import games
from arena.store.database import Database
from arena.store.tables import SCHEMA_VERSION
from tests.driver import QUICK, Arena

FORMATS = Path(__file__).with_name("formats")


def restore(arena, version):
    arena.results.mkdir()
    with closing(sqlite3.connect(arena.results / "arena.db")) as database:
        database.executescript((FORMATS / f"{version}.sql").read_text("utf-8"))


def holds(now, then):
    """Whether `now` is `then`, but for added fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=0.02) if isinstance(then, float) else then)


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_saved_database_opens_whole_and_plays_on(arena, version):
    restore(arena, version)
    printed = json.loads((FORMATS / f"{version}.json").read_text("utf-8"))
    assert holds(arena.export("--logs"), printed.pop("export --logs"))
    unbroken = printed.pop("unbroken")
    for command, then in printed.items():
        assert holds(arena.json(*command.split()), then), command
    arena("resume", "cup")
    for game in unbroken:
        del game["sandbox"]  # It is this machine's.
    assert holds(arena.games("--tournament", "cup"), unbroken)
    arena("verify")


def test_the_schema_changes_only_with_its_version(arena, tmp_path):
    def shape(results):
        return results.sql(
            "SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c "
            "UNION SELECT t.name, c.*, 0, 0, 0 FROM sqlite_master t, pragma_index_info(t.name) c"
        )

    restore(saved := Arena(tmp_path / "saved"), SCHEMA_VERSION)
    arena("match", "random", "random", *QUICK)
    assert shape(arena) == shape(saved)


def test_a_restored_backup_takes_games_while_somebody_reads(arena, tmp_path):
    arena("match", "random", "thief", *QUICK)
    (restored := Arena(tmp_path / "restored")).results.mkdir()
    arena.sql("VACUUM INTO ?", str(restored.results / "arena.db"))
    assert restored.export() == arena.export()
    with Database(restored.results).reading() as session:
        assert games.count(session) == 1
        restored("match", "random", "thief", *QUICK)
    assert restored.stored_games() == 2
