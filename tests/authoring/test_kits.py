import errno
from pathlib import Path

import pytest

from arena.admission.check import check_bot, passed
from arena.authoring.kits import write_kit
from arena.errors import InputError
from arena.records import GameSpec, Limits, Slot
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.run_settings import CHECK_SEED, RunSettings
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import from_path
from tests.support import TOOLS, needs


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


# Go compiles its standard library for each bot.
@pytest.mark.parametrize(
    "language", [pytest.param(x, marks=[pytest.mark.slow] * (x == "go")) for x in LANGUAGES]
)
def test_a_kit_builds_passes_the_check_and_plays(language, tmp_path):
    needs(*TOOLS[language])
    folder = tmp_path / "fox"
    kit, bot = write_kit(folder, language, make_ruleset()), from_path(folder)
    assert kit[:4] == ("fox", language, bot.recipe.entry, sorted(bot.files))
    assert (bot.name, bot.recipe.language) == ("fox", language)
    assert b"choose" in bot.files[kit.entry]

    with Sandbox(Host.detect(tmp_path / "results/cache")) as sandbox:
        command = Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, 512)
        report = check_bot(sandbox, command, RunSettings(CHECK_SEED, make_ruleset(), Limits()))
        spec = GameSpec(Slot(1, 1, 1), (), b"seed", make_ruleset(max_hunts=3), Limits())
        outcome = GameRunner(sandbox).play(spec, [command, command])
    good = {finding.name for finding in report if finding.status == "ok"}
    assert passed(report) and good >= {"games", "positions", "repeats"}, report
    assert [seat.fault for seat in outcome.seats] == [None, None]


@pytest.mark.parametrize(("word", "language"), [("C++", "cpp"), ("js", "javascript")])
def test_a_language_has_other_names(word, language, tmp_path):
    assert write_kit(tmp_path / "fox", word, make_ruleset()).language == language


@pytest.mark.parametrize(
    ("folder", "name"),
    [("a/b/Renée's {bot}", "Renee-s-bot"), ("Random", "my-Random"), ("!?", "my-bot")],
)
def test_the_name_is_valid_and_free(folder, name, tmp_path):
    assert (
        write_kit(tmp_path / folder, "python", make_ruleset()).name
        == from_path(tmp_path / folder).name
        == name
    )


def test_the_readme_has_commands_to_paste(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_kit(Path("my fox"), "python", make_ruleset())
    readme = Path("my fox/README.md").read_text()
    assert [line for line in readme.splitlines() if line.startswith("arena")] == [
        "arena check 'my fox'",
        "arena match 'my fox' random random random --games 100",
        "arena logs ID",
        "arena compare 'my fox' highest",
        "arena play random random random",
    ]


def test_the_current_folder_will_do_if_it_is_a_fresh_repository(tmp_path, monkeypatch):
    (tmp_path / "fox/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "fox")
    assert write_kit(Path(), "python", make_ruleset()).name == "fox"


@pytest.mark.parametrize(
    ("folder", "language", "words"),
    [
        ("new", "pyhton", "Did you mean 'python'"),
        ("new", "cobol", "Choose one of python, javascript"),
        ("old", "python", "is not empty. Name a new folder"),
        ("old/bot.py", "python", "is a file. Name a new folder"),
        ("old/bot.py/new", "python", "cannot be written .* Choose a folder"),
    ],
)
def test_a_refusal_changes_nothing(folder, language, words, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/bot.py").write_text("an evening's work")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=words):
        write_kit(tmp_path / folder, language, make_ruleset())
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_no_half_of_a_kit(tmp_path, monkeypatch):
    def fill_up(path, content):
        path.touch()
        if path.name == "README.md":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(InputError, match="No space left"):
        write_kit(tmp_path / "a/b", "c", make_ruleset())
    assert not contents(tmp_path)
