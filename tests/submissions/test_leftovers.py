"""What compilers, Git and editors leave in a project, or leave out of it."""

import pytest

from arena.errors import BrokenBot
from arena.submissions import toolchains
from arena.submissions.builder import Builder
from arena.submissions.languages.go import GO as GO_LANGUAGE
from arena.submissions.submission import from_files, from_path, from_upload
from tests.submissions.playing import JAVA, play, prepare
from tests.submissions.test_projects import GO, NODE
from tests.support import needs

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9000\n"
MODULE = "module fox\n\ngo 1.99.1\n\ntoolchain go1.99.2\n"


def test_typescript_plays_without_its_stale_javascript(sandbox, folder_of):
    needs("node", "esbuild")
    files = {
        "bot.ts": f"import './a.js'; import './b.mjs'; import './plain.js';{NODE}",
        "a.ts": "console.error('a')",
        "b.mts": "console.error('b')",
        "plain.js": "console.error('plain')",
    }
    stale = dict.fromkeys(("bot.js", "a.js", "b.mjs"), "console.error('stale')")
    assert play(sandbox, folder_of(files | stale)).split() == ["a", "b", "plain"]


def test_the_folders_in_tsconfig_lead_to_the_source(folder_of):
    files = dict.fromkeys(("js/fox.js", "ts/fox.ts", "ts/a.ts"), "") | {
        "package.json": '{"main": "js/fox.js"}',
        "tsconfig.json": '{"compilerOptions": {\n// "outDir": "./",\n'
        '"outDir": "./js", "rootDir": "ts/",}}',
    }
    assert from_path(folder_of(files)).recipe.entry == "ts/fox.ts"


@pytest.mark.parametrize("manifest", ['entry = "fox.js"', 'language = "js"'])
def test_compiled_javascript_that_is_asked_for_stays_with_a_warning(manifest, folder_of):
    files = dict.fromkeys(("fox.js", "fox.ts", "a.js", "a.ts"), "")
    files |= {"package.json": '{"main": "fox.js"}', "bot.toml": manifest}
    bot = from_path(folder_of(files))
    assert (bot.recipe.entry, bot.likelier, set(bot.files)) == ("fox.js", "fox.ts", set(files))


@pytest.mark.parametrize(
    ("installed", "written", "built"),
    [
        ("1.19.8", "go 1.25.4\ntoolchain go1.25.5", "go 1.19"),
        ("1.20.3", "go 1.19.2", "go 1.19"),
        ("1.22.2", "go 1.25rc1\ngodebug (\n\tpanicnil=1\n)\ntool a.org/b", "go 1.22.2"),
        ("1.22.2", "go 1.22.9", "go 1.22.2"),
        ("1.22.2", "go 1.21.0\ntoolchain go1.25.5", None),
        ("1.25.4", "go 1.25.4\ntool a.org/b", None),
    ],
)
def test_go_mod_is_changed_only_for_a_go_that_is_too_old(installed, written, built):
    amended = GO_LANGUAGE.layouts["newer"].amend({"go.mod": written.encode()}, installed)
    assert (amended["go.mod"].decode().strip() if amended else None) == built


@pytest.mark.slow
def test_a_go_module_that_asks_for_a_newer_go_plays(sandbox, folder_of):
    needs("go")
    files = {
        "go.mod": f"{MODULE}require example.org/loop v1.0.0\n",
        "main.go": 'package main\nimport "example.org/loop"\nfunc main() { loop.Play() }',
        "vendor/modules.txt": "# example.org/loop v1.0.0\n## explicit; go 1.99.0\n"
        "example.org/loop\n",
        "vendor/example.org/loop/loop.go": GO,
    }
    assert play(sandbox, folder_of(files)) == ""


@pytest.mark.slow
def test_a_go_module_that_needs_a_newer_go_is_told_both_versions(sandbox, folder_of):
    needs("go")
    files = {"go.mod": MODULE, "main.go": "package main\nfunc main() { future() }"}
    with pytest.raises(BrokenBot) as caught:
        prepare(sandbox, folder_of(files))
    gap = f"asks for Go 1.99.1, but this machine has Go {toolchains.version_of(GO_LANGUAGE)}."
    assert "undefined: future" in caught.value.output and gap in caught.value.output


@pytest.mark.parametrize("name", ["bot.py", "fox.zip", "fox.ipynb", "bot.toml"])
def test_a_bot_that_is_only_an_lfs_pointer_is_refused(name, folder_of):
    folder = folder_of({name: POINTER})
    for path in (folder, folder / name):
        with pytest.raises(BrokenBot, match=f"Git LFS .* {name}. Run `git lfs pull`"):
            from_path(path)


def test_any_other_lfs_pointer_gets_a_warning(folder_of):
    files = {"bot.py": "", "data/net.npy": POINTER.replace("\n", "\r\n"), "a.md": f"See {POINTER}"}
    cause, advice = from_path(folder_of(files)).entry_warning
    assert cause == "Git LFS has left only a pointer in place of data/net.npy."
    assert "git lfs pull" in advice


def test_a_build_that_fails_on_an_lfs_pointer_says_so(sandbox, folder_of):
    needs("cc")
    bot = from_path(folder_of({"bot.c": '#include "net.h"\nint main() {}', "net.h": POINTER}))
    with pytest.raises(BrokenBot, match=r"Git LFS .* net\.h"):
        Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, 512)


def test_a_lone_file_from_notepad_is_the_same_bot(folder_of):
    assert from_upload("fox.py.txt", b"1\r\n") == from_upload("fox.py", b"1\n")
    assert from_files({"Fox (1).java.TXT": JAVA.encode()}, "fox").recipe.entry == "Fox.java"
    folder = folder_of({"bot.py.txt": ""})
    assert from_path(folder / "bot.py.txt") == from_path(folder)


@pytest.mark.parametrize(
    ("given", "manifest", "kept"),
    [
        ("bot.PY.txt helper.py.txt notes.txt", "", "bot.py helper.py notes.txt"),
        ("bot.c.txt json.h.txt", 'entry = "bot.c"', "bot.c json.h"),
        ("fox.py bot.py.txt", "", "fox.py bot.py.txt"),
        ("bot.py.txt", 'run = ["python", "bot.py.txt"]', "bot.py.txt"),
        ("bot.py.txt", 'entry = "bot.py.txt"\nlanguage = "py"', "bot.py.txt"),
        ("bot.py.txt a.py.txt a.py/data", "", "bot.py a.py.txt a.py/data"),
    ],
)
def test_sources_lose_txt_only_if_nothing_else_is_the_bot(given, manifest, kept, folder_of):
    folder = folder_of(dict.fromkeys(given.split(), "") | {"bot.toml": manifest})
    assert set(from_path(folder).files) == {*kept.split(), "bot.toml"}
