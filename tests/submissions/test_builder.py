"""From files to a bot that plays. The kits' tests take every language through a check."""

import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.errors import BrokenBot, HostError
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import from_path
from tests.submissions.playing import C_LOOP, JAVA, PYTHON, play, prepare
from tests.support import needs

PERL = r"""#!/usr/bin/perl
$| = 1;
while (<STDIN>) { print qq({"id":$1,"action":"$2"}\n) if /"id":(\d+).*?"legal":\["(\w+)"/ }
"""
MODULE = """\
import { createInterface } from "node:readline";
import first from "first";
for await (const line of createInterface({ input: process.stdin })) {
  const { id, legal } = JSON.parse(line);
  if (legal) console.log(JSON.stringify({ id, action: first(legal) }));
}
"""


def test_python_has_its_modules_its_data_numpy_and_the_engine(sandbox, folder_of):
    imports = "import numpy, arena.sioux, helper, brain.deep\nprint(open('data/é.txt').read())\n"
    files = {"bot.py": imports + PYTHON, "helper.py": "", "brain/deep.py": "", "data/é.txt": "été"}
    assert play(sandbox, folder_of(files)) == "été\n"


def test_the_organiser_can_name_another_interpreter(sandbox, folder_of, tmp_path):
    env = tmp_path / "bot-env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", env], check=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": str(env)})
    Path(packages, "extra.py").write_text("print('extra')")
    folder = folder_of({"bot.py": "import extra, arena.bot\n" + PYTHON})
    with Sandbox(Host.detect(sandbox.host.cache, python=str(env / "bin/python"))) as other:
        assert play(other, folder) == "extra\n"


def test_an_entry_that_looks_like_an_option(sandbox, folder_of):
    play(sandbox, folder_of({"-c my bot.py": PYTHON}))


def test_a_javascript_module_with_a_package(sandbox, folder_of):
    needs("node")
    package = {"node_modules/first/index.js": "module.exports = (list) => list[0];"}
    play(sandbox, folder_of({"bot.mjs": MODULE} | package))


def test_a_c_project_with_headers_and_a_test_program(sandbox, folder_of):
    needs("cc")
    files = {
        "src/main.c": '#include "play.h"\nint main(void) { play(); }',
        "src/game loop.c": C_LOOP,
        "include/play.h": "void play(void);",
        "tests/test.c": "int main(void) { return 1; }",
    }
    play(sandbox, folder_of(files))


def test_a_lone_java_file_from_windows_that_was_renamed(sandbox, folder_of):
    needs("javac")
    source = JAVA.replace("\n", "\r\n").encode("cp1252")
    play(sandbox, folder_of({"alice (1).java": source}) / "alice (1).java")


@pytest.mark.parametrize("run", ['["perl", "fox"]', '["./fox"]', '["fox"]'])
def test_another_language_runs_without_its_run_bit_and_with_crlf(run, sandbox, folder_of):
    needs("/usr/bin/perl")
    play(sandbox, folder_of({"bot.toml": f"run = {run}", "fox": PERL.replace("\n", "\r\n")}))


def test_a_build_of_its_own(sandbox, folder_of):
    needs("cc")
    files = {
        "bot.toml": 'build = ["./make.sh"]\nrun = ["out/fox"]',
        "make.sh": "#!/bin/sh\nmkdir out && cc -o out/fox fox.c",
        "fox.c": C_LOOP + "int main(void) { play(); }",
    }
    play(sandbox, folder_of(files))


def test_a_build_by_make(sandbox, folder_of):
    needs("cc", "make")
    files = {
        "bot.toml": 'build = ["make"]\nrun = ["./fox"]',
        "Makefile": "fox: fox.o",
        "fox.c": C_LOOP + "int main(void) { play(); }",
    }
    play(sandbox, folder_of(files))


def test_python_in_a_command_is_the_bots_interpreter(sandbox, folder_of):
    manifest = 'run = ["python3", "-m", "fox", "--bold"]'
    source = "import sys, numpy, arena.bot\nprint(sys.argv[1])\n" + PYTHON
    assert play(sandbox, folder_of({"bot.toml": manifest, "fox.py": source})) == "--bold\n"


def test_the_organiser_can_add_a_toolchain(sandbox, folder_of, monkeypatch):
    tools = folder_of({"bin/foxc": '#!/bin/sh\ncp "$1" "$2"'}, "tools")
    (tools / "bin/foxc").chmod(0o755)
    manifest = 'build = ["foxc", "a.fox", "a.py"]\nrun = ["python", "a.py"]'
    folder = folder_of({"bot.toml": manifest, "a.fox": PYTHON})
    with pytest.raises(BrokenBot, match=r"`foxc`, which is not installed.*ARENA_TOOLCHAINS"):
        prepare(sandbox, folder)
    monkeypatch.setenv("ARENA_TOOLCHAINS", str(tools))
    play(sandbox, folder)


def test_a_missing_compiler_is_the_hosts_failure(sandbox, folder_of, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "c", LANGUAGES["c"]._replace(build="no-such-cc {units}"))
    with pytest.raises(HostError, match=r"C bots need `no-such-cc`.*apt install gcc"):
        prepare(sandbox, folder_of({"bot.c": ""}))


@pytest.mark.parametrize(
    ("compiler", "name", "source"),
    [
        ("cc", "bot.c", "int main(void) {\nreturn mistake; }"),
        ("c++", "bot.cpp", "int main() {\nreturn mistake; }"),
        ("javac", "Bot.java", "class Bot {\nint x = mistake; }"),
        ("rustc", "main.rs", "fn main() {\nmistake; }"),
    ],
)
def test_a_failed_build_shows_the_compilers_words(compiler, name, source, sandbox, folder_of):
    needs(compiler)
    with pytest.raises(BrokenBot, match=r"the build failed.*give their whole folder") as caught:
        prepare(sandbox, folder_of({name: source}))
    assert f"{name}:2" in caught.value.output and "mistake" in caught.value.output
    assert str(sandbox.host.cache) not in caught.value.output


def test_a_failed_build_leaves_nothing_that_could_be_played(sandbox, folder_of):
    manifest = 'build = ["sh", "-c", "echo > fox; echo sorry; exit 3"]\nrun = ["./fox"]'
    folder = folder_of({"bot.toml": manifest})
    for _ in range(2):
        with pytest.raises(BrokenBot, match="sh exited with status 3") as caught:
            prepare(sandbox, folder)
        assert caught.value.output == "sorry"


def test_a_version_is_built_once_however_many_ask_at_once(sandbox, folder_of):
    manifest = 'build = ["sh", "-c", "sleep 0.2; echo built >> tally"]\nrun = ["true"]'
    bot, fetched = from_path(folder_of({"bot.toml": manifest})), []

    def fetch():
        fetched.append(bot.hash)
        return bot.files

    def build(memory_mb):
        with Sandbox(sandbox.host) as own:
            return Path(Builder(own).prepare(bot.hash, bot.recipe, fetch, memory_mb).folder)

    with ThreadPoolExecutor(3) as pool:
        (folder,) = {*pool.map(build, (128, 256, 512)), build(64)}
    assert len(fetched) == 1 and (folder / "tally").read_text() == "built\n"

    shutil.rmtree(folder)
    assert (build(64) / "tally").read_text() == "built\n"


def test_an_unconfined_build_is_never_used_in_the_sandbox(sandbox, folder_of):
    folder = folder_of({"bot.py": PYTHON})
    with Sandbox(Host.detect(sandbox.host.cache, confined=False)) as unconfined:
        play(unconfined, folder)
        assert prepare(unconfined, folder).folder != prepare(sandbox, folder).folder


@pytest.mark.parametrize(("name", "depth"), [("x" * 250, 40), ("x", 1500)], ids=["long", "deep"])
def test_a_build_that_buries_its_files_is_the_entrys_fault(name, depth, sandbox, folder_of):
    script = f"import os\nfor _ in range({depth}): os.mkdir('{name}'); os.chdir('{name}')"
    folder = folder_of({"bot.toml": 'build = ["python", "a.py"]\nrun = ["true"]', "a.py": script})
    with pytest.raises(BrokenBot, match="the build failed: it made"):
        prepare(sandbox, folder)
    assert not (sandbox.host.cache / "builds" / from_path(folder).hash).exists()
