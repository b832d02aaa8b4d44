"""Projects as their tools lay them out: what is started, and that it plays."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from arena.errors import BrokenBot, HostError
from arena.sandbox.sandbox import Sandbox
from arena.submissions.builder import Builder
from arena.submissions.manifest import Recipe
from arena.submissions.submission import from_path
from tests.submissions.playing import C_LOOP, JAVA, PYTHON, play, prepare
from tests.support import needs

slow = pytest.mark.slow
RUN = "from arena.bot import run\n"
STRATEGY = "def choose(turn): return turn.legal[0]"
NODE = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, legal } = JSON.parse(line);
  if (legal) console.log(JSON.stringify({ id, action: legal[0] }));
});
"""
RUST = r"""
pub fn play() {
    for (id, line) in std::io::stdin().lines().enumerate() {
        if let Some((_, legal)) = line.unwrap().split_once("\"legal\":[") {
            println!(r#"{{"id":{id},"action":{:?}}}"#, legal.split('"').nth(1).unwrap());
        }
    }
}
"""
GO = """package loop
import ("encoding/json"; "os")
func Play() {
    for in := json.NewDecoder(os.Stdin); in.More(); {
        var request struct { ID int; Legal []string }
        if in.Decode(&request); request.Legal != nil {
            reply := map[string]any{"id": request.ID, "action": request.Legal[0]}
            json.NewEncoder(os.Stdout).Encode(reply)
        }
    }
}
"""
CRATE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(fox C)\n"


def under(folder, files):
    return {folder + name: content for name, content in files.items()}


def package(imported):
    main = f"{RUN}from {imported} import choose\nrun(choose)"
    return {"__init__.py": "", "__main__.py": main, "strategy.py": STRATEGY, "json.py": "1 / 0"}


@pytest.mark.parametrize(
    "files",
    [
        under("fox/", package(".strategy")) | {"setup.py": "1 / 0", "tests/test_fox.py": ""},
        under("src/fox/", package("fox.strategy")) | {"pyproject.toml": ""},
        package(".strategy"),
        package("fox.strategy"),
        {
            "pyproject.toml": '[project.scripts]\nfox = "fox.cli:start"',
            "src/fox/cli.py": f"{RUN}from .brain import choose\ndef start(): run(choose)",
            "src/fox/brain.py": STRATEGY,
        },
        {"run.py": f"{RUN}from fox.a import choose\nrun(choose)", "src/fox/a.py": STRATEGY},
        {"bot.py": f"{RUN}from .strategy import choose\nrun(choose)", "strategy.py": STRATEGY},
    ],
    ids=["flat", "src", "itself", "itself by name", "script", "script above src", "relative"],
)
def test_a_python_package(files, sandbox, folder_of):
    if "json.py" in files:  # At the top, it would hide Python's own in any bot.
        files = {name: text for name, text in files.items() if name != "json.py"}
    play(sandbox, folder_of(files))


@pytest.mark.parametrize(
    ("settings", "names", "entry"),
    [
        ({"main": "lib/fox"}, "lib/fox.js index.js", "lib/fox.js"),
        ({"main": "a.js", "scripts": {"start": "node -r x ./b.js --fast"}}, "a.js b.js", "b.js"),
        ({"bin": {"fox": "cli.mjs"}}, "cli.mjs other.js", "cli.mjs"),
        ({"main": "gone.js"}, "index.js helper.js", "index.js"),
        ({"main": "dist/fox.js"}, "dist/fox.js src/fox.ts src/a.ts jest.config.js", "src/fox.ts"),
        ({"main": "viewer.js"}, "viewer.js bot.py", "bot.py"),
        ([{"main": 7}], "bot.js helper.js", "bot.js"),
        ({}, "bot.js bot.ts types.d.ts", "bot.ts"),
        ({"main": "fox.js"}, "fox.js fox.ts a.js a.ts", "fox.ts"),
        ({"scripts": {"start": "tsc && node fox.mjs"}}, "fox.mjs fox.mts a.mts", "fox.mts"),
        ({"main": "dist/fox.mjs"}, "dist/fox.mjs src/fox.ts src/a.ts", "src/fox.ts"),
        ({}, "app/fox.cjs app/fox.cts", "app/fox.cts"),
    ],
)
def test_what_a_node_package_starts(settings, names, entry, folder_of):
    files = dict.fromkeys(names.split(), "") | {"package.json": json.dumps(settings)}
    assert from_path(folder_of(files)).recipe.entry == entry


@pytest.mark.parametrize(
    "start",
    [
        "if (require.main === module) play(readFileSync(`${__dirname}/card.txt`));",
        "await 0;\nplay(readFileSync(new URL('card.txt', import.meta.url)));",
    ],
    ids=["commonjs", "module"],
)
def test_typescript_with_a_package_and_data(start, sandbox, folder_of):
    needs("node", "esbuild")
    files = {
        "src/bot.ts": f"import {{ readFileSync }} from 'fs';\nimport play from 'loop';\n{start}",
        "src/card.txt": "raven",
        "tsconfig.json": "{}",
        "node_modules/loop/index.js": f"module.exports = x => {{console.error(x + ''); {NODE}}}",
    }
    assert play(sandbox, folder_of(files)) == "raven\n"


@slow
def test_a_gradle_tree_with_tests_resources_and_a_stale_build(sandbox, folder_of):
    needs("javac")
    reads = 'System.err.print(Fox.class.getResourceAsStream("/card.txt").read()); int id'
    files = {
        "settings.gradle.kts": "",
        "app/build.gradle.kts": 'application { mainClass = "org.example.Fox" }',
        "app/src/main/java/org/example/Fox.java": JAVA.replace("int id", reads),
        "app/src/main/java/Trainer.java": "class Trainer { static void main(String[] a) {} }",
        "app/src/main/resources/card.txt": "A",
        "app/src/test/java/FoxTest.java": "import org.junit.Test;",
        "app/build/generated/Old.java": "stale",
    }
    assert play(sandbox, folder_of(files)) == "65"


@slow
def test_a_jar_is_on_the_class_path(sandbox, folder_of):
    needs("javac")
    built = prepare(sandbox, folder_of({"Fox.java": JAVA}, "library")).folder
    main = "class Bot { public static void main(String[] a) throws Exception { %s.main(a); } }"
    folder = folder_of({"pom.xml": "", "src/main/java/Bot.java": main % "org.example.Fox"})
    os.rename(
        shutil.make_archive(folder / "lib/fox", "zip", f"{built}/.classes"), folder / "lib/fox.jar"
    )
    play(sandbox, folder)


@pytest.mark.parametrize(
    "manifest",
    [
        pytest.param({}, id="declared"),
        pytest.param(
            {
                "bot.toml": 'build = ["cargo", "build"]\nrun = ["target/debug/sly-fox"]',
                ".cargo/config.toml": '[source.crates-io]\nreplace-with = "v"\n'
                '[source.v]\ndirectory = "vendor"',
            },
            id="its own commands",
            marks=slow,
        ),
    ],
)
def test_cargo_with_a_library_a_build_script_and_a_vendored_crate(manifest, sandbox, folder_of):
    needs("cargo")
    sums = {"files": {".gitignore": "0" * 64}, "package": "1" * 64}
    files = {
        "Cargo.toml": CRATE.format("sly-fox") + '[dependencies]\nturns = "0.1"',
        "build.rs": "fn main() {}",
        "src/main.rs": "fn main() { sly_fox::play() }",
        "src/lib.rs": "pub use turns::play;",
        "vendor/turns/Cargo.toml": CRATE.format("turns"),
        "vendor/turns/src/lib.rs": RUST,
        "vendor/turns/.gitignore": "",
        "vendor/turns/.cargo-checksum.json": json.dumps(sums),
        ".cargo/credentials.toml": "private",
    }
    folder = folder_of(files | manifest)
    assert ".cargo/credentials.toml" not in from_path(folder).files
    play(sandbox, folder)


@slow
@pytest.mark.parametrize(
    ("tool", "files"),
    [
        (
            "cargo",
            {
                "Cargo.toml": '[workspace]\nmembers = ["fox", "turns"]',
                "fox/Cargo.toml": CRATE.format("fox") + '[dependencies.turns]\npath = "../turns"',
                "fox/src/main.rs": "fn main() { turns::play() }",
                "turns/Cargo.toml": CRATE.format("turns"),
                "turns/src/lib.rs": RUST,
            },
        ),
        (
            "cargo",
            {
                "Cargo.toml": CRATE.format("fox") + '[dependencies.turns]\npath = "turns"',
                "src/main.rs": "fn main() { turns::play() }",
                "turns/Cargo.toml": CRATE.format("turns") + '[dev-dependencies]\ndice = "1"',
                "turns/src/lib.rs": RUST,
            },
        ),
        ("go", {"main.go": GO.replace("loop", "main").replace("Play", "main")}),
        ("esbuild", {"bot.ts": NODE}),
        ("node", {"bot.js": NODE}),
    ],
    ids=["workspace", "crate", "go", "typescript", "javascript"],
)
def test_the_project_that_the_results_lie_in_is_not_looked_at(tool, files, sandbox, folder_of):
    needs(tool)
    above = ("Cargo.toml", ".cargo/config.toml", "go.mod", "package.json", "tsconfig.json")
    work = folder_of(dict.fromkeys(above, "no bot may read this"), "work")
    with Sandbox(replace(sandbox.host, cache=work / "results/cache")) as inside:
        play(inside, folder_of(files))


@slow
def test_cmake_with_a_stale_build(sandbox, folder_of):
    needs("cmake", "make", "cc")
    files = {
        "CMakeLists.txt": f"{CMAKE}add_library(loop engine/loop.c)\n"
        "add_executable(fox app/start.c)\nadd_executable(fox_tests tests/all.c)\n"
        "target_link_libraries(fox loop)\ntarget_compile_definitions(fox PRIVATE GO=play)",
        "app/start.c": "void play(void); int main(void) { GO(); }",
        "engine/loop.c": C_LOOP,
        "tests/all.c": "int main(void) { return 1; }",
        "build/CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere",
        "build/generated.c": "stale",
    }
    play(sandbox, folder_of(files))


def test_a_project_whose_tool_fails_over_its_tests_is_compiled_plainly(sandbox, folder_of):
    needs("cc")
    files = {
        "CMakeLists.txt": "find_package(NoSuchTests REQUIRED)",
        "main.c": f"{C_LOOP}int main(void) {{ play(); }}",
    }
    play(sandbox, folder_of(files))


@slow
def test_a_go_module_with_a_command_and_a_vendored_package(sandbox, folder_of):
    needs("go")
    files = {
        "go.mod": "module fox\ngo 1.18\nrequire example.org/loop v1.0.0\n",
        "cmd/fox/start.go": 'package main\nimport "example.org/loop"\nfunc main() { loop.Play() }',
        "cmd/fox/start_test.go": "package main\nvar broken = nothing",
        "vendor/modules.txt": "# example.org/loop v1.0.0\n## explicit; go 1.18\nexample.org/loop\n",
        "vendor/example.org/loop/loop.go": GO,
    }
    play(sandbox, folder_of(files))


@pytest.mark.parametrize(
    ("tool", "files", "cure"),
    [
        (
            "cargo",
            {"Cargo.toml": CRATE.format("a") + '[dependencies]\ndice = "1"', "src/main.rs": "dice"},
            "cargo vendor",
        ),
        (
            "esbuild",
            {"package.json": '{"dependencies": {"dice": "1"}}', "bot.ts": "import 'dice'"},
            "npm install",
        ),
        pytest.param(
            "javac",
            {
                "pom.xml": "<dependency><artifactId>dice</artifactId></dependency>"
                "<dependency><artifactId>junit</artifactId><scope>test</scope></dependency>",
                "src/main/java/Bot.java": "import dice.Die;",
            },
            "jar in lib/",
            marks=slow,
        ),
        pytest.param(
            "go",
            {
                "go.mod": "module a\ngo 1.18\nrequire (\n\texample.org/dice v1.0.0\n)",
                "main.go": 'package main\nimport _ "example.org/dice"\nfunc main() {}',
            },
            "go mod vendor",
            marks=slow,
        ),
        ("cc", {"CMakeLists.txt": "FetchContent_Declare(dice)", "a.c": "?"}, "add_subdirectory"),
    ],
)
def test_a_dependency_that_needs_a_download_is_named(tool, files, cure, sandbox, folder_of):
    needs(tool)
    with pytest.raises(BrokenBot, match=rf"depends on \S*dice, and nothing is downloaded.*{cure}"):
        prepare(sandbox, folder_of(files))


@pytest.mark.parametrize("name", ["package.json", "Cargo.toml", "pyproject.toml"])
def test_a_broken_project_file_is_named_if_no_entry_is_evident(name, folder_of):
    with pytest.raises(BrokenBot, match=f"{name} is not valid"):
        from_path(folder_of({name: "{,}", "a.js": "", "b.js": ""}))


def test_a_library_is_a_broken_entry(sandbox, folder_of):
    needs("rustc")
    with pytest.raises(BrokenBot, match="made no program"):
        prepare(sandbox, folder_of({"main.rs": '#![crate_type = "rlib"]\n'}))


@pytest.mark.parametrize(
    ("names", "likelier"),
    [
        ("bot.py|bot (1).py|bot (2).py", "bot (2).py"),
        ("main.c|main_v2.c", "main_v2.c"),
        ("bot.js|bot - Copy.js", "bot - Copy.js"),
        ("train.py|fox/__main__.py|fox/__init__.py", "fox/__main__.py"),
        ("bot.py|bot.py.txt", "bot.py.txt"),
        ("helper.py|bot.py.txt", "bot.py.txt"),
        ("bot.py|helper.py|bot_test.py|bot.txt|helper.py.txt", None),
    ],
)
def test_a_likelier_file_beside_the_entry_is_pointed_out(names, likelier, folder_of):
    bot = from_path(folder_of(dict.fromkeys(names.split("|"), "")))
    assert (bot.recipe.entry, bot.likelier) == (names.split("|")[0], likelier)


def test_so_is_a_later_download_beside_a_lone_file(folder_of):
    folder = folder_of({"bot.py": "", "bot (1).py": ""})
    assert "bot (1).py lies beside it" in from_path(folder / "bot.py").entry_warning[0]
    assert from_path(folder / "bot (1).py").entry_warning is None


def test_a_stored_recipe_is_followed_whatever_would_be_chosen_now(sandbox, folder_of):
    bot = from_path(folder_of({"setup.py": PYTHON} | under("fox/", package(".strategy"))))
    stored = Recipe(language="python", entry="setup.py", build=(), run=())
    assert bot.recipe.entry == "fox/__main__.py"
    assert Builder(sandbox).prepare(bot.hash, stored, lambda: bot.files, 512).argv[1] == "setup.py"


@pytest.mark.parametrize(
    ("program", "files"),
    [("node", {"bot.js": NODE}), pytest.param("javac", {"Fox.java": JAVA}, marks=slow)],
)
def test_a_version_managers_shim_is_seen_through(program, files, sandbox, folder_of, monkeypatch):
    needs(program)
    shim = f'#!/bin/sh\n[ "$CHOSEN" ] && exec {shutil.which(program)} "$@"'
    shims = folder_of({f"shims/{program}": shim, "shims/java": "#!/bin/sh\nexit 1"}, "manager")
    for path in (shims / "shims").iterdir():
        path.chmod(0o755)
    monkeypatch.setenv("CHOSEN", "by the organiser's shell")
    monkeypatch.setenv("PATH", f"{shims}/shims:{os.environ['PATH']}")
    play(sandbox, folder_of(files | {"shim.txt": ""}))


@pytest.mark.parametrize(("program", "name"), [("node", "bot.js"), ("cc", "bot.c")])
def test_a_toolchain_that_cannot_work_blames_no_entrant(
    program, name, sandbox, folder_of, monkeypatch
):
    tools = folder_of({f"bin/{program}": "#!/bin/sh\necho no version is set >&2; exit 1"}, "tools")
    (tools / "bin" / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}/bin:{os.environ['PATH']}")
    with pytest.raises(HostError, match=r"even an empty program fails.*no version is set"):
        prepare(sandbox, folder_of({name: "// It would be fine."}))
