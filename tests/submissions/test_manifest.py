"""What a bot is called and how it is started, with and without bot.toml."""

import pytest

from arena.errors import BrokenBot, InputError
from arena.rulesets import make_ruleset
from arena.submissions.manifest import Recipe
from arena.submissions.names import check_name, simplified
from arena.submissions.submission import bundled, bundled_names, from_path, from_upload


@pytest.mark.parametrize(
    ("names", "language", "entry"),
    [
        ("clever.py notes.txt", "python", "clever.py"),
        ("bot.py helper.py", "python", "bot.py"),
        ("main.mjs helper.mjs", "javascript", "main.mjs"),
        ("clever.js node_modules/pad/main.js", "javascript", "clever.js"),
        ("bot.c json.c json.h", "c", "bot.c"),
        ("main.cc train.py", "cpp", "main.cc"),
        ("Main.java Json.java", "java", "Main.java"),
        ("notes.txt src/main.rs src/json.rs", "rust", "src/main.rs"),
    ],
)
def test_an_evident_entry_needs_no_manifest(names, language, entry, folder_of):
    assert from_path(folder_of(dict.fromkeys(names.split(), ""))).recipe == Recipe(language, entry)


def test_of_bot_and_main_the_one_with_a_main_function_is_started(folder_of):
    folder = folder_of({"Bot.java": "class Bot {}", "Main.java": "void main(String[] a)"})
    assert from_path(folder).recipe.entry == "Main.java"


@pytest.mark.parametrize(
    ("manifest", "recipe"),
    [
        ('language = "C++"', Recipe("cpp", "b.cpp")),
        ('language = "py"', Recipe("python", "a.py")),
        ('entry = "./a.py"', Recipe("python", "a.py")),
        ('entry\xa0=\xa0"A.py"', Recipe("python", "a.py")),
        ("entry = 'lib\\c.js'", Recipe("javascript", "lib/c.js")),
        ('language = "python"\nentry = "script"', Recipe("python", "script")),
        ('run = ["perl", "script"]', Recipe("custom", "", (), ("perl", "script"))),
        ('language = "Go"\nbuild = ["go"]\nrun = ["./b"]', Recipe("Go", "", ("go",), ("./b",))),
    ],
)
def test_the_manifest_decides(manifest, recipe, folder_of):
    files = dict.fromkeys(("a.py", "b.cpp", "lib/c.js", "script"), "") | {"bot.toml": manifest}
    assert from_path(folder_of(files)).recipe == recipe


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ("", 'which of a.py, b.py to start. Write entry = "a.py"'),
        ("name = alice", "not valid TOML"),
        ("name = \u201calice\u201d", "curly"),
        ('entry = "src\\main.py"', "with / instead of"),
        ('nmae = "alice"', "Did you mean 'name'?"),
        ('team = "reds"', "'team' is not a known key"),
        ("name = 7", "'name' must be text in quotes"),
        ('entry = "a.py"\nname = "my bot"', "such as 'my-bot'"),
        ('language = "pyhton"', "Did you mean 'python'?"),
        ('language = "cobol"', "give 'build' and 'run'"),
        ('language = "rust"', "no Rust source file"),
        ('entry = "aa.py"', "Did you mean 'a.py'?"),
        ('entry = "../a.py"', "not among its files"),
        ('entry = "\\u001b[2J"', "'\\x1b[2J' is not among its files"),
        ('entry = "bot.toml"', "language of 'bot.toml' is unknown"),
        ('run = "python a.py"', "'run' must be a list"),
        ("run = []", "'run' should have at least 1 item"),
        ('run = [""]', "must each start with a program"),
        ('build = ["make"]', "'build' but no 'run'"),
        pytest.param("#" * 20_000, "over 16 KiB", id="long"),
        pytest.param("run = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_broken_manifest_is_explained(manifest, words, folder_of):
    folder = folder_of({"a.py": "", "b.py": "", "bot.toml": manifest})
    with pytest.raises(BrokenBot) as caught:
        from_path(folder)
    assert str(caught.value).startswith(f"{folder}: ") and words in str(caught.value)


def test_what_is_no_bot_is_explained(folder_of):
    folder = folder_of({"alice/bot.py": "", "bob/bot.py": "", "essay.txt": ""})
    for path, words in (
        (folder, r"give them as FOLDER/\*"),
        (folder / "essay.txt", "no source file"),
        (folder / "carol", "Check the path"),
        (folder / "bot.toml", "Check the path"),
    ):
        with pytest.raises(BrokenBot, match=words):
            from_path(path)


def test_an_author_and_a_description_hold_no_control_codes(folder_of):
    manifest = 'author = "A\\u001b[31m"\ndescription = """two\nlines\\u202e"""'
    bot = from_path(folder_of({"bot.py": "", "bot.toml": manifest}))
    assert (bot.author, bot.description) == ("A\\x1b[31m", "two lines\\u202e")


@pytest.mark.parametrize(
    ("path", "name"),
    [("", "Renee-s-bot"), ("bot.py", "Renee-s-bot"), ("sly fox.py", "sly-fox")],
)
def test_the_name_comes_from_the_path(path, name, folder_of):
    folder = folder_of({"bot.py": "", "sly fox.py": ""}, "Renée's bot")
    assert from_path(folder / path).name == name


def test_a_given_name_beats_the_manifest_which_beats_the_path(folder_of):
    folder = folder_of({"bot.py": "", "bot.toml": 'name = "fox"'})
    assert from_path(folder).name == from_path(folder / "bot.toml").name == "fox"
    assert from_path(folder, "owl").name == "owl"
    assert from_path(folder_of({"bot.py": "", "bot.toml": 'name = ""'}, "elk")).name == "elk"


def test_an_upload_is_named_without_its_path():
    assert from_upload("C:\\Users\\me\\fox.py", b"").name == "fox"
    assert from_upload("../../fox.py", b"").files == {"fox.py": b""}
    assert from_upload("狐.py", b"").name == "Hu"
    with pytest.raises(BrokenBot, match="no letter or digit"):
        from_upload("!?.py", b"")


@pytest.mark.parametrize("name", ["a", "7", "Fox_2.0-b", "x" * 40])
def test_valid_names(name):
    assert check_name(name) == simplified(name) == name


@pytest.mark.parametrize(
    "name", ["", "x" * 41, "-rf", "..", "a/b", "a@1", "a b", "é", "a\n", "\x1b[2J", "<b>"]
)
def test_invalid_names(name):
    with pytest.raises(InputError, match="1 to 40 letters") as caught:
        check_name(name)
    assert str(caught.value).isprintable()
    assert not simplified(name) or check_name(simplified(name))


def test_an_edit_is_new_content_but_a_new_name_is_the_same_code(folder_of):
    first = from_path(folder_of({"bot.py": "1", "bot.toml": 'name = "a"'}, "a"))
    copy = from_path(folder_of({"main.py": "1", "bot.toml": 'name = "b"'}, "b"))
    edited = from_path(folder_of({"bot.py": "2", "bot.toml": 'name = "a"'}, "c"))
    assert len({first.hash, copy.hash, edited.hash}) == 3
    assert first.code == copy.code != edited.code


def test_bundled_bots_are_ordinary_submissions():
    game = make_ruleset().game
    assert {"random", "highest"} <= set(bundled_names(game)) and "kits" not in bundled_names(game)
    assert all(bundled(name, game).recipe.language == "python" for name in bundled_names(game))
