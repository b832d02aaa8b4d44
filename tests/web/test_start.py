"""The page *Start here*, and all that it offers."""

import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from email import message_from_bytes
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import from_path
from arena.web.wheel import wheel
from tests.driver import Arena
from tests.support import ROOT, blocks, needs
from tests.web.hosting import Server, contents, readable, text_of


def test_there_is_a_kit_for_each_language(site):
    for language in LANGUAGES:
        kit = from_path(site / f"kits/{language}.zip")
        assert (kit.recipe.language, "README.md" in kit.files) == (language, True)
        assert f'href="kits/{language}.zip"' in (site / "start.html").read_text("utf-8")


def test_the_protocols_c_example_builds_with_the_kit_that_it_links_to(site, arena):
    needs("cc")
    assert 'href="kits/c.zip"' in (site / "protocol.html").read_text("utf-8")
    shutil.unpack_archive(site / "kits/c.zip")
    Path("mybot/bot.c").write_text(
        [t for kind, t in blocks("protocol/README.md") if kind == "c"][-1]
    )
    assert arena("submit", "mybot", "--rule", "target=3").out == "Stored mybot@1.\n"


def test_the_wheel_has_what_a_built_one_has(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    found = []
    for files in map(contents, (Path(built).read_bytes(), wheel().content)):
        (about,) = (files[name] for name in files if name.endswith(".dist-info/METADATA"))
        package = {name: files[name] for name in files if name.startswith("arena/")}
        found.append((package, message_from_bytes(about).get_all("Requires-Dist")))
    assert found[0] == found[1]


def test_a_static_site_sets_up_another_game_and_shows_no_path(arena, tmp_path):
    arena("plugin", "new", "secret-place/bluff")
    terms = "table_size = 3\nrules.deals = 2\nlimits.move_ms = 250\nsign_up.code = 'secret-code'"
    arena.apply(f"game = 'secret-place/bluff/game.py'\n{terms}")
    arena("site", "site")
    for file in Path("site").rglob("*.*"):
        assert not re.search("secret-(place|code)", readable(file)), file
    said = text_of(Path("site/start.html").read_text("utf-8"))
    assert "A bluffing game for 2 to 8 players" in said and "the game's file, game.py" in said

    Path("home").mkdir()
    for file in ("site/contest.toml", "secret-place/bluff/game.py"):
        shutil.copy(file, "home")
    home = Arena(tmp_path / "home/results")
    home("contest", "apply", "home/contest.toml")
    assert home("new", "mybot").out
    (game,) = home.json("match", "mybot", "site/kits/python.zip", "random")
    assert (game["rules"]["deals"], game["limits"]["move_ms"]) == (2, 250)
    assert [seat["fault"] for seat in game["seats"]] == [None] * 3


def test_a_game_of_openspiel_is_installed_with_the_arena(arena):
    pytest.importorskip("pyspiel")
    arena("--game", "openspiel:tic_tac_toe", "site", "site")
    assert ".whl open-spiel==" in text_of(Path("site/start.html").read_text("utf-8"))


@pytest.mark.slow
def test_the_pages_commands_work_as_they_stand(page, arena, tmp_path):
    arena.apply("table_size = 2")
    server = Server(arena)
    page.goto(server.url + "start.html")
    _, install, *commands = page.locator("#on-linux").inner_text().splitlines()
    # An environment with our dependencies, but not our editable install.
    venv.create(tmp_path / "env")
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "env"}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python"]
    offline = ["--no-index", "--no-cache-dir"]
    (home := tmp_path / "home").mkdir()

    def run(*words):
        env = {"PATH": "/usr/bin:/bin"}
        return subprocess.check_output(words, cwd=home, env=env, text=True)

    assert "Successfully installed sioux-arena" in run(*pip, *install.split()[1:], *offline)
    token = server.team("otters")
    for command in [*commands, "arena submit mybot", "arena site site"]:
        run(tmp_path / "env/bin/arena", *shlex.split(command.replace("TOKEN", token))[1:])
    assert server.get("team", token)["bots"] == ["mybot"]
    (again,) = home.glob("site/tools/*.whl")
    assert again.name == wheel().name
