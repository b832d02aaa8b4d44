"""A game that is a folder: its modules and maps, its stored copy, and changes of its code."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from arena.store import game_changes
from arena.store.database import Database
from arena.workers import dispatch
from tests.driver import Arena, wait_for
from tests.games.test_open_actions import AUCTION, sender
from tests.games.writing import write_game
from tests.support import NERVE
from tests.tournament.test_cluster import Dask
from tests.web.hosting import Server, contents, source

GAME = """
from pathlib import Path

import climbing.rules
from arena.game import Game

HERE = Path(__file__).parent


class Hills(Game):
    name = "hills"
    defaults = {"maps": "open"}
    rules_page, bots, kits = HERE / "rules.md", HERE / "bots", HERE / "kits"
    sparring, yardstick = ("goat",), "goat"
    public = ("**/*.py", "maps/open")
    seats_alike = True

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        (hill,) = (HERE / "maps" / rules["maps"]).iterdir()
        return climbing.rules.Climb(int(hill.read_text()))
"""
RULES = """
from arena.game import State


class Climb(State):
    def __init__(self, height):
        self.height, self.turn, self.at = height, 0, [0, 0]

    def choices(self):
        return [("up", "rest")] * 2

    def step(self, actions):
        from steps import STRIDE  # Long after the game was loaded.

        self.at = [n + STRIDE * (each == "up") for n, each in zip(self.at, actions)]
        self.turn += 1
        self.over = self.turn == self.height

    def view(self, seat):
        return {"at": self.at}

    def points(self):
        return self.at
"""
FILES = {
    "game.py": GAME,
    "climbing/rules.py": RULES,
    "steps.py": "STRIDE = 1",
    "maps/open/mound.txt": "3",
    "maps/final/peak.txt": "5",
    "rules.md": "# Hills\n\nClimb well.",
    "kits/python/notes.txt": "Go up.",
    "bots/goat/bot.py": source("a secret").decode(),
}
PUBLIC = (
    "game.py, rules.md, steps.py, climbing/rules.py, kits/python/notes.txt, maps/open/mound.txt"
)
MATCH = "match", "goat", "random"


@pytest.fixture
def hills(arena):
    for name, text in FILES.items():
        Path("hills", name).parent.mkdir(parents=True, exist_ok=True)
        Path("hills", name).write_text(text)
    return Path("hills")


def points(arena, *words):
    return arena.json(*words, *MATCH)[0]["seats"][0]["points"]


def apply(arena, text="", status=0):
    return arena.apply(f"game = 'hills'\n{text}\n[rules]", status=status)


def test_a_backup_alone_verifies_plays_and_gives_the_game_back(arena, hills, tmp_path):
    assert points(arena, "--game", "hills") == 3
    (hills / "rules.md").write_text("# Hills\n\nClimb better.")
    (restored := Arena(tmp_path / "restored")).results.mkdir()
    assert arena("backup", restored.results / "arena.db").err == ""
    files = {name: (hills / name).read_bytes() for name in FILES}
    shutil.rmtree(hills)
    assert restored.json("verify") == {"ok": True, "games": 1, "problems": []}
    assert "its stored copy is used" in restored(*MATCH, "--rule", 'maps="final"').err
    assert restored.export()[1]["seats"][0]["points"] == 5
    assert "`arena plugin export DIR`" in apply(restored, status=2).err
    restored("plugin", "export", "hills")
    assert {name: (hills / name).read_bytes() for name in FILES} == files
    assert apply(restored).err == f"`arena join` hands out {PUBLIC}.\n"
    restored.sql("UPDATE game_file SET content = x'34' WHERE content = x'35'")
    assert "maps/final/peak.txt of the game is damaged" in restored("verify", status=1).out


def test_a_change_is_refused_until_a_new_season_and_old_games_keep_their_code(arena, hills):
    apply(arena, "season = 'spring'")
    assert points(arena) == 3
    (hills / "steps.py").write_text("STRIDE = 1  # Only a remark.")
    assert "has changed. It replays what is stored (1 game)" in arena(*MATCH).err
    (hills / "steps.py").write_text("STRIDE = 10")
    for refused in arena(*MATCH, status=2), apply(arena, status=2):
        assert "game 1 no longer replays: its points are stored as [3," in refused.err
        assert "name a new season" in refused.err
    assert "uses its stored copy" in arena("verify").err
    assert "Season summer starts" in apply(arena, "season = 'summer'").out
    assert points(arena) == 30
    assert arena.json("verify") == {"ok": True, "games": 3, "problems": []}
    assert '"at":[3,' in arena("input", 1, "--seat", 0).out
    refusal = apply(arena, "season = 'spring'", status=2).err
    assert "game 1 no longer replays" in refusal and "export --season spring DIR" in refusal
    shutil.rmtree(hills)
    arena("plugin", "export", "--season", "spring", "hills")
    assert "Season spring goes on" in apply(arena, "season = 'spring'").out
    assert points(arena) == 3
    assert arena.json("verify")["ok"]


def test_a_rule_that_random_play_seldom_reaches_is_noticed_first(arena):
    rare = "self.turn == 3", "self.turn == 3 or self.spent[0] == 99"
    game, bot = write_game(AUCTION), sender("odd.py", '{"bid": 99}')
    arena("--game", game, "match", bot, "random")
    write_game(AUCTION, rare)
    assert "move 1 comes after the end" in arena("match", "random", "random", status=2).err
    assert arena.stored_games() == 1


def test_a_stricter_accept_is_a_change_that_does_not_replay(arena):
    own_form = (
        "return f\"{action.pop('bid')} coins{action.get('say', '')}\"",
        "return str(action['bid'])",
    )
    reads_it = "json.loads(action)", "json.loads(action) if '{' in action else {'bid': int(action)}"
    game = write_game(AUCTION, own_form, reads_it)
    arena("--game", game, "match", sender("odd.py", '{"bid": 99}'), "random")
    write_game(AUCTION, own_form, reads_it, ("10**6", "50"))
    assert "move 0 is illegal for seat 0" in arena("match", "random", "random", status=2).err


def test_a_file_stays_that_file_alone_and_may_move(arena, hills):
    assert "name its folder" in arena("--game", "hills/game.py", *MATCH, status=2).err
    arena("--game", write_game(), "match", "random", "random", "--rule", "deals=2")
    assert arena.sql("SELECT content FROM game_file") == [(NERVE.encode(),)]
    Path("game.py").unlink()
    assert "random" in arena("replay", 1).out
    new_option = '{"deals": 12}', '{"deals": 9, "ante": 1}'
    arena("--game", write_game(NERVE, new_option, name="moved.py"), "new", "fox")
    assert arena.json("match", "random", "random")[0]["rules"] == {"deals": 9, "ante": 1}


def test_what_is_wrong_with_a_folder_is_named_at_the_authors_own_file(arena, hills, tmp_path):
    (hills / "steps.py").write_text("\n1 / 0")
    assert f"({tmp_path}/hills/steps.py, line 2)" in arena("plugin", "check", "hills", status=1).out
    (hills / "maps/far").symlink_to("/etc/hostname")
    assert "the link 'maps/far' leads outside" in arena("plugin", "check", "hills", status=2).err
    assert "has no game.py" in arena("plugin", "check", "hills/maps", status=2).err


@pytest.mark.slow
def test_the_check_tries_what_entrants_get(arena, hills):
    def found():
        return arena.json("plugin", "check", "hills", "--games", 2)["findings"][-1]

    assert f"hands out {PUBLIC}, and that plays" in found()["detail"]
    (hills / "game.py").write_text(GAME.replace('"**/*.py", ', '"climbing", '))
    assert (found()["status"], "No module named 'steps'" in found()["detail"]) == ("warning", True)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ('("**/*.py", "maps/open")', '("*.py")', 1),
        ('HERE / "bots"', 'Path("hills/bots")', 1),
        ('HERE / "bots"', 'Path("bots")', 1),
        ('HERE / "kits"', 'HERE / "bots"', 0),
        ('HERE / "bots"', 'HERE / "Bots"', 1),
        ('HERE / "bots"', 'Path("hills/bots").absolute()', 1),
        ("rules_page, bots,", "rules_page, bot,", 1),
        ('"bots", HERE / "kits"', '"kits", HERE / "bots"', 1),
        ('HERE / "kits"', "HERE", 0),
        ('"**/*.py", "maps/open"', '"*", "!maps/final"', 1),
    ],
)
def test_a_slip_in_what_is_public_gives_no_secret_away(arena, hills, old, new, status):
    shutil.copytree(hills / "bots", "bots")
    (hills / "game.py").write_text(GAME.replace(old, new))
    arena("--game", "hills", "team", "add", "otters")
    arena("plugin", "export", "--public", "given", status=status)
    assert Path("given/game.py").exists() == (not status)
    assert not Path("given/bots").exists() and not Path("given/maps/final").exists()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('HERE / "bots"', '"bots"', "`bots` must be a pathlib.Path"),
        ('HERE / "bots"', 'HERE / "bot"', "which is not a folder"),
        ("seats_alike = True", "narrator = dict", "`narrator` must be an instance"),
        (
            "return climbing",
            "climbing.rules.Climb.view = lambda *_: object(); return climbing",
            "JSON",
        ),
    ],
)
def test_a_slip_that_no_replay_shows_is_not_stored(arena, hills, old, new, expected):
    apply(arena)
    (hills / "game.py").write_text(GAME.replace(old, new))
    for refused in arena("new", "fox", status=2), apply(arena, status=2):
        assert expected in refused.err
    assert arena.sql("SELECT count(*) FROM game_code") == [(1,)]


def test_a_slip_that_is_stored_already_gets_a_warning_and_holds_up_no_change(arena, hills):
    (hills / "bots/goat").rename(hills / "bots/ibex")
    assert "bots are ibex and random. So `arena join` will fail." in apply(arena).err
    (hills / "steps.py").write_text("STRIDE = 10")
    assert "has changed. It replays" in arena("new", "fox").err


@pytest.mark.slow
def test_only_a_server_warns_that_the_games_bots_are_missing(arena, hills):
    shutil.rmtree(hills / "bots")
    assert apply(arena).err == ""
    assert "`arena join` will fail. Nothing of the game" in Server(arena, rules=()).stop()


def test_a_backup_and_the_contests_file_in_its_folder_are_no_part_of_it(arena, hills):
    (hills / "cup.toml").write_text("title = 'Cup'\ngame = '.'", "utf-16")
    (hills / "units.toml").write_text("game = 'hills'")
    arena("contest", "apply", "hills/cup.toml")
    arena("backup", "hills/maps/open/monday")
    (hills / "cup.toml").write_text('game = "../hills"\ntitle = "halfw')
    assert "changed" not in arena("new", "fox").err
    assert arena("plugin", "export", "whole").out.startswith(f"Wrote {len(FILES) + 1} files")


def test_the_stored_copy_plays_if_a_link_to_the_game_leads_nowhere(arena, hills):
    Path("link").symlink_to(hills)
    arena("--game", "link", "team", "add", "otters")
    shutil.rmtree(hills)
    assert "its stored copy is used" in arena("new", "fox").err


def test_the_organiser_is_told_of_each_file_that_becomes_public(arena, hills):
    for name in "ab":
        (hills / "kits/python" / name).write_text("")
    assert apply(arena).err == (
        "`arena join` hands out game.py, rules.md, steps.py, climbing/rules.py, "
        "kits/python/ (3 files), maps/open/mound.txt.\n"
    )
    (hills / "game.py").write_text(GAME.replace("maps/open", "maps*"))
    assert "`arena join` also hands out maps/final/peak.txt." in arena("new", "fox").err
    assert apply(arena).err == ""


def test_a_file_may_grow_into_its_folder(arena):
    Path("nerve").mkdir()
    Path("nerve/stake.txt").write_text("3")
    reading = "3 if seat in", "int(Path(__file__).with_name('stake.txt').read_text()) if seat in"
    write_game(NERVE, reading, name="nerve/game.py")
    for game in "nerve/game.py", "nerve":
        arena("--game", game, "match", "random", "random", "--seed", 1)
    assert arena.json("verify") == {"ok": True, "games": 2, "problems": []}


def test_code_that_does_not_fit_the_contest_waits_for_it(arena, hills):
    apply(arena)
    (hills / "game.py").write_text(GAME.replace('{"maps"', '{"set"').replace('["maps"]', '["set"]'))
    assert "no longer fits the stored contest" in arena("new", "fox", status=2).err
    assert arena.sql("SELECT count(*) FROM game_code") == [(1,)]
    apply(arena)
    assert points(arena) == 3


def test_a_contest_is_tried_with_its_rules_and_with_what_entrants_get(arena, hills):
    arena("--game", "hills", "plugin", "export", "--public", "given")
    assert [path.name for path in Path("given/maps").iterdir()] == ["open"]
    assert (
        "A trial game under these rules failed"
        in arena.apply("game = 'hills'\nrules.maps = 'x'", status=2).err
    )
    assert "hands out cannot play" in arena.apply("game = 'hills'\nrules.maps = 'final'").err


def test_the_copy_runs_as_the_folder_would_and_is_put_right_if_edited(arena, hills):
    Path("hills/random").mkdir()
    Path("hills/random/bot.py").write_text("")
    Path("hills/engine").write_text("#!/bin/sh\necho 2")
    (hills / "steps.py").write_text(
        "import subprocess\nfrom random import Random\n"
        "STRIDE = int(subprocess.check_output(__file__.replace('steps.py', 'engine')))"
    )
    apply(arena)
    assert points(arena) == 6
    (copy,) = arena.results.glob("cache/games/*/maps/open/mound.txt")
    copy.write_text("50")
    assert points(arena) == 6


def test_a_run_stops_if_code_that_was_stored_meanwhile_plays_differently(arena, hills, monkeypatch):
    play = dispatch.play

    def overtaken(*arguments):
        (hills / "steps.py").write_text("STRIDE = 10")
        with closing(Database(arena.results)) as database:
            game_changes.take_up(database)
        return play(*arguments)

    monkeypatch.setattr(dispatch, "play", overtaken)
    assert "was changed while this ran" in arena("--game", "hills", *MATCH, status=2).err
    assert arena.stored_games() == 0


@pytest.mark.slow
def test_the_check_refuses_a_module_that_versions_would_share(arena, hills):
    loading = (
        "import importlib, sys\nsys.path.insert(0, str(HERE))\nimportlib.import_module('steps')"
    )
    (hills / "game.py").write_text(GAME + loading)
    assert "steps was not loaded by an import" in arena("plugin", "check", "hills", status=1).out


@pytest.mark.slow
def test_a_race_of_an_earlier_season_is_settled_again_at_its_own_tables(arena, hills):
    apply(arena)
    field = [f"b{number}.py" for number in range(3)]
    for name in field:
        Path(name).write_bytes(source(name))
    race = "--schedule", "race", "--settle", 1, "--margin", 0.2, "--name", "cup"
    rows = arena.json("tournament", *field[:2], "random", *race, "--seed", 1)["rows"]
    arena("disqualify", rows[0]["bot"])
    before = arena.stored_games()
    (hills / "game.py").write_text(GAME.replace("range(2, 3)", "range(3, 4)"))
    (hills / "climbing/rules.py").write_text(RULES.replace("* 2", "* 3").replace("0]", "0, 0]"))
    apply(arena, "season = 'summer'")
    arena("resume", "cup")
    assert arena.stored_games() > before


def test_a_missing_sparring_bot_is_named(arena, hills):
    shutil.rmtree(hills / "bots")
    told = arena("--game", "hills", "score", "random", "--games", 2).err
    assert "The sparring bot goat is not among the game's bots" in told


@pytest.mark.slow
def test_a_tournament_of_an_earlier_season_goes_on_with_its_own_code(arena, hills):
    apply(arena)
    running = arena.start(
        "tournament", "goat", "random", "--name", "cup", "--games", 300, "--rounds", 2
    )
    wait_for(arena.stored_games)
    running.terminate()
    running.wait()
    (hills / "steps.py").write_text("STRIDE = 10")
    apply(arena, "season = 'summer'")
    assert "Resuming" in arena("resume", "cup").err
    assert {max(seat["points"] for seat in game["seats"]) for game in arena.export()} == {3}
    assert points(arena) == 30
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_a_server_follows_what_is_stored_and_hands_out_only_what_is_public(arena, hills, tmp_path):
    apply(arena)
    server, laptop = Server(arena, "--ladder", rules=()), Arena(tmp_path / "laptop/results")
    token = server.team("otters")
    assert "a folder, hills, with 6 files" in laptop("join", server.url, "--token", token, "-y").err
    (home,) = laptop.results.glob("games/*/hills")
    given = {str(path.relative_to(home)) for path in home.rglob("*") if path.is_file()}
    assert given == set(FILES) - {"maps/final/peak.txt", "bots/goat/bot.py"}
    assert "goat" not in laptop("new", "fox").out
    assert b"goat" not in contents(server.http.get("kits/python.zip").content)["mybot/README.md"]
    laptop("match", "fox", "random")

    secret = next(arena.results.glob("cache/games/*/maps/final/peak.txt"))
    spy = server.upload(token, "spy.py", f"open({str(secret)!r})\n".encode() + source())
    assert spy["status"] == "failed"
    chatty = source().replace(b"    request =", b"    print('hm', file=sys.stderr)\n    request =")
    assert server.upload(token, "fox.py", chatty)["status"] == "accepted"
    (hills / "steps.py").write_text("STRIDE = 10")
    (hills / "rules.md").write_text("# Hills\n\nClimb better.")
    assert "Climb better." in server.page("rules.html")
    seen = wait_for(arena.stored_games)
    wait_for(lambda: arena.stored_games() > seen + 20)
    assert arena.sql("SELECT max(points) FROM seat") == [(3,)]
    apply(arena, "season = 'summer'")
    wait_for(lambda: arena.sql("SELECT max(points) FROM seat") == [(30,)])
    assert server.get("games/1")["seats"][0]["points"] == 3
    server.page("games/1.html")
    laptop("join", server.url, "-y")
    assert laptop.json("match", "fox", "random", "--seed", "1")[0]["seats"][0]["points"] % 10 == 0
    assert laptop.json("verify")["ok"]
    assert f"{server.url}games/1.html" in laptop("replay", 1, "--remote", status=2).err
    assert "Move 1: " in laptop("logs", 1, "--remote").out
    assert "Traceback" not in server.stop()
    for edit in "def halfway(", GAME.replace('name = "hills"', 'name = "dales"'):
        (hills / "game.py").write_text(edit)
        assert "plays the stored copy of the game" in Server(arena, rules=()).stop()
    assert arena.json("verify")["ok"]


@pytest.mark.slow
def test_a_cluster_needs_no_install(arena, hills, tmp_path):
    with closing(Dask(tmp_path)) as dask:
        dask.add_worker("far")
        assert points(arena, "--game", "hills") == 3
        shutil.rmtree(hills)
        arena("tournament", "goat", "random", "--rounds", 1, "--cluster", dask.address)
    assert list((tmp_path / "far").rglob("cache/games/*/maps/final/peak.txt"))
    assert arena.json("verify")["games"] > 1
