"""Another game than Sioux, from its file or its package to a tournament and a site."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from arena.submissions.languages import LANGUAGES
from tests.driver import Arena, wait_for
from tests.games.writing import write_game
from tests.support import NERVE
from tests.web.hosting import readable

SHORT = ("--rule", "deals=2")
# Its actions are all that a codec or a kit might trip over, and its points are fractions.
AWKWARD = """
from arena.game import Game, State

WORDS = ["raise 10", "-", "", 'say "no"\\\\', "%2D", "a\\nb", "王伟 🦊", "007", "</script>"]


class Talk(State):
    phase = "small talk"

    def __init__(self):
        self.said = []

    def choices(self):
        turn = len(self.said)
        legal = [WORDS[turn // 3]] if turn < 3 * len(WORDS) else [str(n) for n in range(100, 400)]
        return [legal if seat == turn % 3 else [] for seat in range(3)]

    def step(self, actions):
        self.said += [each for each in actions if each is not None]
        self.over = len(self.said) == 3 * len(WORDS) + 3

    def view(self, seat):
        return {"said": self.said, "odd": [-1.5e-7, None, True]}

    def points(self):
        return [-int(each) / 7 for each in self.said[-3:]]


class Awkward(Game):
    name = "awkward"

    def seat_counts(self, rules):
        return range(3, 4)

    def start(self, seats, rules, chance):
        return Talk()
"""


@pytest.mark.slow
def test_a_new_game_is_small_and_passes_its_own_test_and_the_check(arena):
    arena("plugin", "new", "Bluff")
    assert len(Path("Bluff/game.py").read_text().splitlines()) < 100
    assert arena.json("plugin", "check", "Bluff", "--games", 20)["game"] == "bluff"
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="Bluff", check=True)
    assert "not empty" in arena("plugin", "new", "Bluff", status=2).err


def test_a_game_in_a_package_runs_a_tournament_and_a_site(arena, monkeypatch, tmp_path):
    Path("packages/nerve-1.dist-info").mkdir(parents=True)
    write_game(name="packages/nerve_game.py")
    Path("packages/nerve-1.dist-info/METADATA").write_text("Name: nerve\nVersion: 1\n")
    points = "[arena.games]\nnerve = nerve_game:Nerve\n"
    Path("packages/nerve-1.dist-info/entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path / "packages")
    listed = {row["game"]: row["seats"] for row in arena.json("plugin", "list")}
    assert (listed["nerve"], listed["sioux"]) == ([2, 8], [2, 5])
    for name in "abcdef":
        arena("--game", "nerve", "new", name)
        Path(name, "bot.py").write_text(f"{Path(name, 'bot.py').read_text()}# {name}\n")
    Path("cup.toml").write_text('game = "nerve"\n[[stage]]\ntable_size = 7\nrounds = 3\n')
    rows = arena.json("tournament", *"abcdef", "random", "--config", "cup.toml", *SHORT)["rows"]
    assert sum(row["wins"] for row in rows) == pytest.approx(3)
    assert sum(row["faults"] for row in rows) == 0
    assert {game["sandbox"] for game in arena.export()} != {"none"}
    assert arena.json("verify")["ok"]
    assert arena.json("audit")["similar"] == []
    assert [row["bot"] for row in arena.json("bots") if row["bundled"]] == ["random"]
    arena("site", "site")
    assert "The rules of nerve" in Path("site/rules.html").read_text()
    assert "deal (number: 2)" in readable(Path("site/games/1.html"))
    published = "".join(map(readable, Path("site").rglob("*.html")))
    assert not [word for word in ("winter", "prey", "Frank Stark") if word in published]


def test_the_commands_for_entrants_work_on_another_game(arena):
    game = ("--game", write_game())
    assert "random random random" in arena(*game, "new", "fox").out
    assert arena.json(*game, "check", "fox", *SHORT)["ok"]
    assert arena.json(*game, "compare", "fox", "random", "--max-games", 4, *SHORT)["games"] == 4
    assert "The game is over" in arena("play", "fox", *SHORT, typed="s\nfold\n").out
    arena("match", "fox", "random", "--transcript", "lines", *SHORT)
    sent = [json.loads(line) for line in Path("lines").read_text().splitlines()]
    heard = [each["line"] for each in sent if (each["seat"], each["direction"]) == (1, "to")]
    assert arena("input", 1, "--seat", 1).out.splitlines() == heard
    assert "\n      deal (number: 1).\n   1  fox: " in arena("replay", 1).out
    assert "no bot or path 'highest'" in arena("match", "fox", "highest", status=2).err
    assert "2 to 8 bots, not 9" in arena("match", *["fox"] * 9, status=2).err


def test_no_seat_is_sent_a_rivals_card(arena):
    Path("cheat.py").write_text(
        "import json, sys\nfor line in sys.stdin:\n    request = json.loads(line)\n"
        "    print(json.dumps({'id': request['id'], 'action': 'ready'}), flush=True)"
    )
    words = ("match", "cheat.py", "random", "random", "--transcript", "lines", *SHORT)
    (record,) = arena.json("--game", write_game(), *words)
    assert record["seats"][0]["fault"]["kind"] == "illegal"
    assert "fold" not in record["seats"][0]["fault"]["detail"]
    turns = 0
    for entry in map(json.loads, Path("lines").read_text().splitlines()):
        if "state" in (message := json.loads(entry["line"])):
            turns += 1
            cards = message["state"]["cards"]
            assert [seat for seat, card in enumerate(cards) if card] == [entry["seat"]]
    assert turns == 7


def test_the_record_alone_replays_a_game_of_chance(arena):
    (record,) = arena.json("--game", write_game(), "match", "random", "random", *SHORT)
    assert len(record["draws"]) == 20
    story = arena("replay", 1).out
    arena.sql("UPDATE run SET seed = 'lost'")
    assert arena("replay", 1).out == story


@pytest.mark.parametrize(
    "language",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "python")) for name in LANGUAGES],
)
def test_every_kit_and_the_store_hold_any_action(arena, language):
    game = ("--game", write_game(AWKWARD))
    arena(*game, "new", "fox", "--language", language)
    (record,) = arena.json(*game, "match", "fox", "fox", "random")
    assert [seat["fault"] for seat in record["seats"]] == [None] * 3
    assert [move["actions"][0] for move in record["moves"][:9:3]] == ["raise 10", "-", ""]
    assert arena.json("verify")["ok"]
    assert "plays raise 10" in arena("replay", 1).out
    arena("site", "site")
    assert "plays </script>" not in Path("site/games/1.html").read_text("utf-8")


def test_a_folder_remembers_its_game_and_refuses_another(arena, tmp_path, monkeypatch):
    arena("--game", write_game(), "match", "random", "random", *SHORT)
    assert "deals" in arena.json("match", "random", "random")[0]["rules"]
    for other in "sioux", write_game(AWKWARD, name="other.py"):
        assert "are of the game nerve, not" in arena("--game", other, "leaderboard", status=2).err
    (sioux := Arena(tmp_path / "sioux"))("match", "random", "random", "--rule", "target=3")
    monkeypatch.setenv("ARENA_GAME", "game.py")
    assert "are of the game sioux, not nerve" in sioux("bots", status=2).err


@pytest.mark.parametrize(
    "mistake", ["raise OSError('oops')", "raise SystemExit", "self.to_speak = [9]; return"]
)
def test_a_failure_of_the_game_is_never_a_bots(arena, mistake):
    late = f"        if self.deal == 500:\n            {mistake}\n        seat = self.to_speak.pop"
    game = write_game(NERVE, ("        seat = self.to_speak.pop", late))
    err = arena("--game", game, "match", "random", "random", "--rule", "deals=500", status=1).err
    assert "no fault of its bots" in err
    assert "The game nerve failed" in err
    assert arena.stored_games() == 0


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("soiux", "Did you mean 'sioux'?"),
        ("nowhere.py", "There is no file"),
        ("empty.py", "defines no subclass"),
        ("broken.py", "SyntaxError"),
    ],
)
def test_a_game_that_cannot_be_loaded_is_explained(arena, game, expected):
    write_game("", name="empty.py")
    write_game("def", name="broken.py")
    assert expected in arena("--game", game, "match", "random", "random", status=2).err
    assert not arena.results.exists()


@pytest.mark.slow
def test_the_ladder_takes_uploads_for_another_game(arena):
    game = ("--game", write_game(AWKWARD))
    token = arena("team", "add", "foxes").out.strip()
    server = arena.start(*game, "serve", "--ladder", "--port", 0)
    address = server.stdout.readline().split()[-1]
    (entrant := Arena("elsewhere"))(*game, "new", "fox")
    assert "Stored fox@1" in entrant("submit", "fox", "--server", address, "--token", token).out
    wait_for(arena.stored_games)
    assert {seat["bot"] for seat in arena.export()[0]["seats"]} == {"fox", "random"}
