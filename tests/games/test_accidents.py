"""A game that crashes, hangs or prints is named, and no bot pays for it."""

import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena import game_calls
from arena.errors import GameHung
from arena.records import GameSpec, Limits, Player, Slot
from arena.store import bots
from arena.store.database import Database
from arena.submissions.submission import from_upload
from arena.tournament.accidents import Accidents
from arena.workers import dispatch
from tests.driver import wait_for
from tests.games.writing import flawed_game, greedy_bot
from tests.tournament.test_cluster import Dask
from tests.web.editing import Editor
from tests.web.hosting import Server, give, source

slow = pytest.mark.slow
SEGFAULT = "__import__('ctypes').string_at(0)"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(game_calls, "LONGEST_CALL", 0.3)
    monkeypatch.setattr(dispatch, "TRIES", 1)


@pytest.mark.parametrize(
    ("place", "accident", "expected"),
    [
        ("step", "os.abort()", "crashed in `step` (Aborted)"),
        pytest.param("view", SEGFAULT, "crashed in `view` (Segmentation fault)", marks=slow),
        pytest.param("points", "os._exit(0)", "crashed in `points` (exit status 0)", marks=slow),
        pytest.param("accept", "time.sleep(60)", "hung in `accept`", marks=slow),
        # Native code that never lets another thread run.
        pytest.param("choices", "sum(range(10**10))", "hung in `choices`", marks=slow),
        pytest.param("over", "raise BaseException('panic')", "failed: BaseException", marks=slow),
    ],
)
def test_an_accident_on_one_bots_moves_is_the_games(arena, impatient, place, accident, expected):
    game = flawed_game(place, accident)
    err = arena("--game", game, "match", greedy_bot(), "random", status=1).err
    assert f"through no fault of its bots. The game climb {expected}" in err
    assert "forfeited" not in err and arena.stored_games() == 0


@slow
def test_a_game_that_is_slow_on_one_bots_moves_is_not_held_against_it(
    arena, impatient, monkeypatch
):
    Path("hasty").mkdir()
    Path("hasty/sitecustomize.py").write_text(
        "from arena.referee import runner\nrunner.ceiling_seconds = lambda *_: 1.5"
    )
    monkeypatch.setenv("PYTHONPATH", str(Path("hasty").resolve()))
    game = flawed_game("step", "time.sleep(0.1); self.turn -= 1")
    err = arena("--game", game, "match", greedy_bot(), "random", status=1).err
    assert "through no fault of its bots" in err and "forfeited" not in err


@pytest.mark.parametrize(
    ("command", "accident", "expected"),
    [
        ("check", "os._exit(3)", "crashed"),
        pytest.param("submit", "time.sleep(60)", "hung", marks=slow),
        pytest.param("play", "os._exit(3)", "crashed", marks=slow),
    ],
)
def test_the_commands_without_workers_name_it_too(arena, impatient, command, accident, expected):
    game = flawed_game("step", accident)
    err = arena("--game", game, command, greedy_bot(), status=1, typed="rest\n" * 30).err
    assert f"error: The game climb {expected} in `step`" in err


@slow
def test_a_hang_in_the_commands_own_process_ends_it(arena):
    game = flawed_game("board", "time.sleep(60)")
    arena("--game", game, "match", greedy_bot(), "random")
    hasty = "import arena.cli, arena.game_calls as g; g.LONGEST_CALL = 0.5; arena.cli.main()"
    words = [sys.executable, "-c", hasty, "--results", arena.results, "site", "site"]
    ran = subprocess.run(words, capture_output=True, text=True, timeout=40)
    assert ran.returncode == 1 and "game.py hung in its narrator" in ran.stderr


@slow
def test_what_a_game_prints_goes_to_stderr(arena):
    noise = (
        "print('python'); os.write(1, b'descriptor'); __import__('ctypes').CDLL(None).puts(b'libc')"
    )
    game = flawed_game("step", noise, at_import=noise)
    for words in ("match", greedy_bot(), "random"), ("verify",):
        out, err = arena.start("--game", game, *words, "--format", "json").communicate()
        assert json.loads(out)
        assert err.count("python") > 1 and "descriptor" in err and "libc" in err


def test_a_games_print_in_the_commands_own_process_goes_to_stderr(arena):
    ran = arena("--game", flawed_game(at_import="print('hello')"), "bots", "--format", "json")
    assert json.loads(ran.out) and "hello" in ran.err


@slow
def test_a_clusters_worker_outlives_a_crash(arena, impatient, tmp_path):
    game = flawed_game("step", "os.abort()")
    with closing(Dask(tmp_path)) as dask:
        worker = dask.add_worker("far")
        words = ("match", greedy_bot(), "random", "--cluster", dask.address)
        assert "The game climb crashed in `step`" in arena("--game", game, *words, status=1).err
        assert worker.poll() is None


@slow
def test_a_server_blames_no_bot_and_goes_on_for_the_others(arena):
    game = flawed_game("accept", "os.abort()")
    arena.apply(f'game = "{game}"\n[rules]')
    greedy = Path(greedy_bot()).read_bytes()
    give(arena, "blues", "calm")
    with closing(Database(arena.results)) as database, database.writing() as session:
        bots.add(session, from_upload("greedy.py", greedy), bots.Claim("reds", True))
    server = Server(arena, "--ladder", "--workers", 1, rules=())
    token = server.team("reds")

    server.send(token, "eager.py", greedy + b"# again")
    assert server.upload(token, "idle.py", source())["status"] == "accepted"
    wait_for(lambda: arena.sql("SELECT status FROM upload WHERE id = 1") == [("stalled",)])
    assert "no fault of yours" in str(Editor(server, token).tried(greedy.decode()))
    server.call("POST", "team/challenges?bot=greedy&rival=calm", token, 202)
    wait_for(lambda: "no fault of yours" in str(server.get("team/challenges", token)))
    wait_for(lambda: arena.stored_games() > 5)

    err = server.stop()
    for news in "has to wait.", "try failed:", "challenges goes on", "ladder goes on":
        assert re.search(f"{news}.* The game climb crashed in `accept`", err)
    assert "started again" not in err and not arena.sql("SELECT * FROM pause")
    seats = [seat for game in arena.export() for seat in game["seats"]]
    assert "greedy" not in {seat["bot"] for seat in seats}
    assert not any(seat["fault"] for seat in seats)


def test_only_tables_like_those_that_failed_wait_and_not_for_long():
    def table(*keys):
        players = tuple(Player(key, f"bot{key}", 1, "") for key in keys)
        return GameSpec(Slot(1, 1, 1), players, b"", None, Limits())

    def held():
        return [accidents.holds_back(table(*keys)) for keys in ((2, 1), (1, 4), (2, 3))]

    now, warnings = [0.0], []
    accidents = Accidents(warnings.append, lambda: now[0])
    accidents.note(table(1, 2), GameHung("It hung."))
    assert held() == [True, False, False]
    for _ in range(3):
        accidents.note(table(3, 1), GameHung("It hung."))
    assert held() == [True, True, False] and len(warnings) == 2
    now[0] = 61
    assert held() == [False] * 3
