"""What a release stored opens in every later one.

`formats/N.sql` is a dump of a database of format N, and `N.json` what commands printed from it.
Neither is ever changed. A new format adds a pair.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from arena.store import games
from arena.store.database import Database
from arena.store.schema import SCHEMA_VERSION
from tests.driver import QUICK, Arena, write_bot
from tests.web.hosting import Server

FORMATS = Path(__file__).with_name("formats")
SAVED = sorted(int(dump.stem) for dump in FORMATS.glob("*.sql"))
RELEASED = [version for version in SAVED if version < SCHEMA_VERSION]


def restore(arena, version):
    arena.results.mkdir()
    with closing(sqlite3.connect(arena.results / "arena.db")) as database:
        database.executescript((FORMATS / f"{version}.sql").read_text("utf-8"))


def columns(database, table):
    return [row[1] for row in database.execute(f"PRAGMA table_info({table})")]


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), database.execute("PRAGMA user_version").fetchone()]


def holds(now, then):
    """Whether `now` is `then`, but for added fields."""
    if isinstance(then, dict):
        if "elo_low" in then:  # Fitted Elo may be corrected, but must stay plausible.
            assert then["elo_low"] < now["elo"] < then["elo_high"]
            then = then | {key: now[key] for key in ("elo", "elo_low", "elo_high", "chance_first")}
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=0.02) if isinstance(then, float) else then)


@pytest.mark.parametrize("version", SAVED)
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


@pytest.mark.parametrize("version", RELEASED)
@pytest.mark.slow
def test_the_games_of_a_release_become_a_contests_first_season(arena, version):
    restore(arena, version)
    before = arena.json("leaderboard")["rows"]
    arena("contest", "new", "cup.toml")
    arena("contest", "apply", "cup.toml")
    assert arena.json("leaderboard")["rows"] == before
    arena.apply("season = 'Second'")
    assert arena.json("leaderboard")["rows"] == []
    assert arena.json("leaderboard", "--season", "1")["rows"] == before
    arena("verify")


@pytest.mark.parametrize("version", RELEASED)
def test_what_a_releases_server_had_is_kept_or_asked_for_again(arena, version):
    restore(arena, version)
    ((run, seats),) = arena.sql(
        "SELECT run_id, count(*) FROM seat JOIN game ON id = game_id GROUP BY id ORDER BY 2 LIMIT 1"
    )
    arena.sql("UPDATE run SET kind = 'ladder' WHERE id = ?", run)
    assert "--deadline or --pseudonyms" in arena("contest", "new", "cup.toml").err
    assert tomllib.loads(Path("cup.toml").read_text("utf-8"))["table_size"] == seats != 4


def test_a_releases_people_are_found_by_the_next_roster_and_graded(arena):
    restore(arena, 2)
    arena.sql("UPDATE person SET key = 'Participant 7' WHERE id = 3")
    arena.sql("""UPDATE person SET key = '', logins = '["1"]' WHERE id = 2""")  # Moodle's number.
    Path("sheet.csv").write_text(
        "Identifier,Full name,ID number,Group,Grade\n"
        "Participant 7,Heron,3,Red,\nParticipant 1,狐,2,,\nParticipant 9,Équipe,1,,\n",
        "utf-8",
    )
    before = arena.json("team", "list")
    assert "warning" not in arena("team", "import", "sheet.csv").err
    assert arena.sql("SELECT key, team_id FROM person") == [(str(n), n) for n in range(1, 5)]
    assert len(arena.json("team", "list")) == len(before)
    assert "on 3 lines" in arena("grades", "cup", "--sheet", "sheet.csv").err


def test_whoever_joined_a_team_in_a_release_can_go_back_to_their_own(arena):
    restore(arena, 2)
    arena.sql("UPDATE person SET team_id = 3 WHERE id = 2")
    Path("roster.csv").write_text("ID,Name,Team\n2,狐,\n", "utf-8")
    assert "no record of former teams" in arena("team", "import", "roster.csv").err
    assert arena.sql("SELECT team_id FROM person WHERE id = 2") == [(2,)]


@pytest.mark.slow
def test_and_loses_no_mark_when_their_own_entry_is_imported_again(arena):
    restore(arena, 2)
    arena.sql("UPDATE person SET team_id = 3 WHERE id = 2")
    (content,) = arena.sql("SELECT zip FROM source JOIN version USING (hash) WHERE id = 1")[0]
    Path("entries").mkdir()
    Path("entries/2.zip").write_bytes(content)
    assert "wrong people" not in arena("import", "entries", *QUICK).err
    assert arena.sql("SELECT entries, is_disowned FROM origin WHERE version_id = 1") == [
        ('["2"]', 0)
    ]


def test_an_entry_that_a_release_gave_to_the_wrong_person_can_be_taken_back(arena):
    restore(arena, 2)
    arena("sources", "marking")
    shutil.copytree(next(Path("marking").glob("heron-3/*")), "entries/Stranger")
    rows = {row["id"]: row for row in arena.json("import", "entries", *QUICK)}
    assert (rows["3"]["bot"], rows[None]["verdict"]) == (None, "unknown")
    assert rows["1"]["bot"]


@pytest.mark.slow
@pytest.mark.parametrize(("others", "is_taken_back"), [("", True), (", (98, 2, 3)", False)])
def test_so_can_an_earlier_one_unless_other_bots_have_had_its_files(arena, others, is_taken_back):
    restore(arena, 2)
    with closing(sqlite3.connect(arena.results / "arena.db")) as database:
        database.executescript(f"""
            CREATE TEMP TABLE more AS SELECT version.*, column1 AS new, column2 AS bot
            FROM version JOIN (VALUES (99, 3, 5){others}) ON id = column3;
            UPDATE more SET id = new, bot_id = bot, number = 2;
            INSERT INTO version SELECT {", ".join(columns(database, "version"))} FROM more;
            UPDATE hand_in SET version_id = 99 WHERE team_id = 3;
            UPDATE bot SET latest = 2 WHERE id = 3;
        """)
    arena("sources", "marking", "--all-versions")
    shutil.copytree(next(Path("marking").glob("heron-3/*-v1")), "entries/Stranger")
    told = arena("import", "entries", *QUICK).err
    assert ("@1 played for the wrong people" in told) == is_taken_back


@pytest.mark.parametrize("version", SAVED)
def test_a_migrated_database_has_the_schema_of_a_new_one(arena, tmp_path, version):
    def shape(results):
        return results.sql(
            'SELECT t.name, c.name, c.type, "notnull", dflt_value, pk '
            "FROM sqlite_master t, pragma_table_info(t.name) c "
            "UNION SELECT t.name, c.name, seqno, 0, 0, 0 "
            "FROM sqlite_master t, pragma_index_info(t.name) c "
            'UNION SELECT t.name, "from", "table", "to", 0, 0 '
            "FROM sqlite_master t, pragma_foreign_key_list(t.name)"
        )

    restore(saved := Arena(tmp_path / "saved"), version)
    saved("bots")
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


def test_a_bot_keeps_its_path_and_its_disqualification(arena):
    restore(arena, 1)
    folder = Path(write_bot("Łoś")).resolve()
    arena.sql(
        "UPDATE bot SET name = 'os', origin = ?, disqualified = '' WHERE name = 'otter'",
        str(folder),
    )
    assert "Stored os@" in arena("submit", folder, *QUICK).out
    assert "os is disqualified." in [each["text"] for each in arena.json("rulings")]
    arena("disqualify", "os", "--undo")
    assert "os" not in arena.json("standings", "cup")["disqualified"]


def test_a_releases_game_is_stored_by_the_first_command_that_finds_it(arena):
    restore(arena, "games/2")
    match, text = ("match", "random", "random"), (FORMATS / "games/2.py").read_text()
    assert "game coins, which is missing" in arena("replay", 1, status=2).err
    assert arena.json("leaderboard")["rows"]
    Path("coins.py").write_text(text.replace("turn == 5", "turn == 6"))
    assert "game 1 no longer replays" in arena(*match, status=2).err
    assert "make the change an option" in arena.apply("season = '2'\n[rules]", status=2).err
    Path("coins.py").write_text(text)
    arena("backup", "whole.db")
    Path("coins.py").unlink()
    shutil.copy("whole.db", arena.results / "arena.db")
    arena(*match)
    assert arena.json("verify") == {"ok": True, "games": 4, "problems": []}


def test_a_releases_game_may_have_changed_if_its_games_replay(arena):
    restore(arena, "games/2")
    Path("moved.py").write_text((FORMATS / "games/2.py").read_text() + "# A remark.")
    assert "stored (3 games)" in arena("--game", "moved.py", "match", "random", "random").err
    Path("moved.py").write_text((FORMATS / "games/2.py").read_text().replace("== 5", "== 6"))
    arena.apply("season = '2'\n[rules]")
    assert len(arena.json("match", "random", "random")[0]["moves"]) == 6
    assert arena.json("verify") == {"ok": True, "games": 5, "problems": []}


def test_an_upgrade_first_makes_a_backup_and_happens_once(arena):
    restore(arena, 1)
    before = dump(arena.results / "arena.db")
    assert "arena-format-1.db" in arena("leaderboard").err
    assert dump(arena.results / "arena-format-1.db") == before
    assert arena.sql("PRAGMA user_version") == [(SCHEMA_VERSION,)]
    assert "Upgrading" not in arena("leaderboard").err


@pytest.mark.parametrize("moment", ["rating_tables.rebuild", "rating_tables.history.add"])
def test_a_kill_during_the_upgrade_loses_nothing(arena, moment):
    restore(arena, 1)
    before = dump(arena.results / "arena.db")
    script = (
        "import os; from arena.cli import main; from arena.store import rating_tables; "
        f"{moment} = lambda *_: os.kill(os.getpid(), 9); main()"
    )
    killed = subprocess.run([sys.executable, "-c", script, "--results", arena.results, "bots"])
    assert killed.returncode == -9
    assert dump(arena.results / "arena.db") == before
    assert arena.json("verify")["games"] == 5


def test_arenas_that_open_it_at_once_upgrade_it_once(arena):
    restore(arena, 1)
    said = [each.communicate() for each in [arena.start("standings") for _ in range(3)]]
    assert len({out for out, _ in said}) == 1
    assert sum("Upgrading" in err for _, err in said) == 1


@pytest.mark.parametrize("version", RELEASED)
def test_a_database_that_another_program_has_open_is_not_upgraded(arena, version):
    restore(arena, version)
    with closing(sqlite3.connect(arena.results / "arena.db")) as older:
        older.execute("PRAGMA journal_mode = WAL")
        older.execute("SELECT * FROM run").fetchall()
        assert "Stop that one first" in arena("bots", status=2).err
        assert older.execute("PRAGMA user_version").fetchall() == [(version,)]
    assert "Upgrading" in arena("bots").err


def test_this_release_holds_the_lock_that_a_later_upgrade_will_ask_for(arena):
    arena("match", "random", "thief", *QUICK)
    Server(arena, "--no-uploads")
    with closing(sqlite3.connect(arena.results / "arena.db", timeout=0)) as later:
        later.execute("PRAGMA locking_mode = EXCLUSIVE")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            later.execute("BEGIN IMMEDIATE")


def test_an_old_database_in_a_read_only_folder_opens_and_stays_as_it_is(arena, monkeypatch):
    restore(arena, 1)
    before = (arena.results / "arena.db").read_bytes()
    arena.results.chmod(0o555)
    if os.geteuid() == 0:  # Root may write anywhere.
        monkeypatch.setattr(
            os, "access", lambda path, mode: (path, mode) != (arena.results, os.W_OK)
        )
    try:
        assert arena.json("standings", "cup")["rows"][0]["bot"] == "otter"
        assert arena.json("verify")["ok"]
        for command in ("resume", "cup"), ("disqualify", "otter"):
            assert "read-only" in arena(*command, status=2).err
    finally:
        arena.results.chmod(0o755)
    assert [path.name for path in arena.results.iterdir()] == ["arena.db"]
    assert (arena.results / "arena.db").read_bytes() == before


def test_a_withdrawal_of_format_2_from_one_tournament_costs_no_rank_in_another(arena):
    restore(arena, "rulings/2")
    arena("bots")
    marked = "SELECT DISTINCT run_id FROM entry WHERE was_absent AND version_id = 1"
    assert arena.sql(marked) == [(3,)]  # bob played all three, and left only `summer`.


def test_a_tournament_that_the_upgrade_reopened_can_end_without_the_missed_games(arena):
    restore(arena, "rulings/2")
    before = arena.json("standings", "summer")
    arena("withdraw", "bob", "--tournament", "summer", "--reason", "It was over")
    after = arena.json("resume", "summer")
    assert (after["status"], after["games"]) == ("finished", before["games"])


def test_the_rulings_of_format_2_hold_as_they_were_meant(arena):
    """Made by that release: `autumn` finished, then these rulings, in which undos went wrong.

    1 withdraws ann from `spring`, and 2 from everything. 1 was undone, which let her play again.
    3 withdraws bob from `summer`, which finished without him, and was undone. 4 disqualifies cat.
    5 and 6 are deadlines of team dan.
    """
    restore(arena, "rulings/2")
    told = arena("bots").err
    assert told.count("is open again") == 1
    assert "`arena resume summer`" in told
    assert arena.json("standings", "spring")["withdrawn"] == ["ann"]
    autumn, summer = (arena.json("standings", name) for name in ("autumn", "summer"))
    assert (autumn["status"], autumn["withdrawn"], autumn["disqualified"]) == (
        "finished",
        [],
        ["cat"],
    )
    assert (summer["status"], summer["rows"][-1]["bot"]) == ("interrupted", "bob")
    assert arena.sql("SELECT facts FROM ruling WHERE id = 4") == [('{"private_reason":"Copied"}',)]
    assert arena.sql("PRAGMA foreign_key_check") == []
    for number, deadline in (5, "2031-01-01T00:00:00Z"), (6, None):
        arena("undo", number, "--reason", "Agreed")
        assert arena.json("team", "list")[0]["deadline"] == deadline
    assert not any(row["missed_rounds"] for row in arena.json("resume", "summer")["rows"])
    assert "belongs to" in arena("submit", write_bot("ANN"), status=2).err
    assert arena.json("verify")["ok"]


def test_the_challenges_of_format_2_are_grouped_and_know_their_seat(arena):
    restore(arena, 2)
    query = "SELECT version.id, team_id FROM version JOIN bot ON bot.id = bot_id ORDER BY team_id"
    (rival, _), *_, (own, team) = arena.sql(query)
    add = "INSERT INTO challenge (team_id, seats, received_at) VALUES (?, ?, ?)"
    for seats, second in ([own, rival], 1), ([rival, own], 1), ([own, rival], 2):
        arena.sql(add, team, json.dumps(seats), f"2026-01-01T00:00:0{second}Z")
    arena("bots")
    assert arena.sql("SELECT series, seat FROM challenge") == [(1, 0), (1, 1), (3, 0)]
