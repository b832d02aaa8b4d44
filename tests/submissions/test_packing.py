"""Tar files, archives within archives, and notebooks."""

import gzip
import io
import json
import tarfile

import pytest

from arena.errors import BrokenBot
from arena.submissions.files import pack
from arena.submissions.submission import from_path, from_upload
from tests.submissions.playing import PYTHON, play

CLEAN = {"bot.py": b"print(1)\n", f"données/{'long' * 40}.bin": b"\0\r\n"}
HASH = from_upload("clean.zip", pack(CLEAN)).hash


def tarred(files, mode="w:gz", style=tarfile.PAX_FORMAT, others=()):
    """`others` are entries of no content, each a name, a type and a target."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode, format=style) as archive:
        for name, content in files.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        for name, kind, target in others:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, target
            archive.addfile(entry)
    return buffer.getvalue()


def refusal(data, name="fox.tgz"):
    with pytest.raises(BrokenBot) as caught:
        from_upload(name, data)
    return str(caught.value)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "My bot"}, *code]})


@pytest.mark.parametrize("style", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
@pytest.mark.parametrize(
    ("name", "mode"),
    [("fox.tar.gz", "w:gz"), ("fox.TGZ", "w:gz"), ("fox.tar", "w"), ("fox", "w:gz")],
)
def test_a_tar_is_the_same_bot_as_a_zip(name, mode, style):
    files = {f"./work/{path}": data for path, data in (CLEAN | {"._bot.py": b"?"}).items()}
    bot = from_upload(name, tarred(files, mode, style, [("./work", tarfile.DIRTYPE, "")]))
    assert (bot.name, bot.hash) == ("fox", HASH)


def test_links_in_a_tar_become_copies():
    links = [("a/b/soft", tarfile.SYMTYPE, "../bot.py"), ("a/b/hard", tarfile.LNKTYPE, "a/bot.py")]
    files = from_upload("fox.tgz", tarred({"a/bot.py": b"1"}, others=links)).files
    assert files == {"bot.py": b"1", "b/soft": b"1", "b/hard": b"1"}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (("../x", tarfile.REGTYPE, ""), "leads outside"),
        (("/x", tarfile.REGTYPE, ""), "leads outside"),
        (("x", tarfile.SYMTYPE, "/canary"), "leads outside"),
        (("x", tarfile.LNKTYPE, "../canary"), "leads outside"),
        (("x", tarfile.FIFOTYPE, ""), "not an ordinary file"),
        (("x", tarfile.GNUTYPE_SPARSE, ""), "not an ordinary file"),
        (("bot.py", tarfile.REGTYPE, ""), "twice"),
        (("x" * 9000, tarfile.REGTYPE, ""), "over 255 bytes"),
    ],
)
def test_a_hostile_tar_is_refused(entry, cause):
    assert cause in refusal(tarred(CLEAN, others=[entry]))


@pytest.mark.slow
def test_a_tar_is_held_to_the_limits():
    assert "more than 128 MB" in refusal(tarred({"bot.py": b"", "zeros": bytes(129 << 20)}))
    (huge := tarfile.TarInfo(".git/clutter")).size = 1 << 32
    assert "unpacks to over 256 MB" in refusal(gzip.compress(huge.tobuf()))
    assert "30,000 entries" in refusal(gzip.compress(tarfile.TarInfo(".a").tobuf() * 70_000, 1))
    assert "not a readable tar" in refusal(tarred(CLEAN)[:-12])


def test_an_archive_in_a_folder_or_in_another_is_opened(folder_of):
    handed_in = {"Alice/fox.tgz": tarred(CLEAN), "Alice/comments.txt": b"late, sorry"}
    assert from_path(folder_of(handed_in)).hash == HASH
    assert from_upload("all.zip", pack({"inner.zip": pack(handed_in)})).hash == HASH


def test_an_archive_beside_sources_is_data():
    assert "book.zip" in from_upload("a.zip", pack({"bot.py": b"", "book.zip": pack(CLEAN)})).files


def test_archives_nest_only_so_deep():
    data = pack(CLEAN)
    for _ in range(4):
        data = pack({"inner.zip": data})
    assert "Pack it once" in refusal(data, "a.zip")


def test_a_notebooks_code_cells_play(sandbox, folder_of):
    cells = ("!pip install numpy\n%matplotlib inline", "%%bash\nls", "%%time\nx = (7\n% 4)")
    folder = folder_of({"Sly Fox.ipynb": notebook(*cells, "if x:\n  %ls\nprint(x)", PYTHON)})
    assert from_path(folder / "Sly Fox.ipynb").name == "Sly-Fox"
    assert from_path(folder).hash == from_path(folder / "Sly Fox.ipynb").hash
    assert play(sandbox, folder) == "3\n"


def test_a_notebook_that_writes_its_bot_hands_in_just_that():
    cells = ("%%writefile /content/main.py\na = 1", "%%writefile -a ../main.py\nb = 2", "train()")
    assert from_upload("a.ipynb", notebook(*cells).encode()).files == {"main.py": b"a = 1\nb = 2\n"}


@pytest.mark.parametrize(
    ("files", "entry", "source"),
    [
        ({"clever.py": "script", "study.ipynb": notebook("cell")}, "clever.py", b"script"),
        ({"helper.py": "script", "bot.ipynb": notebook("cell")}, "bot.py", b"cell"),
        (
            {"a.ipynb": "", "b.ipynb": notebook("cell"), "bot.toml": 'entry = "b.ipynb"'},
            "bot.py",
            b"cell",
        ),
    ],
)
def test_a_notebook_is_the_bot_only_if_that_is_evident(files, entry, source, folder_of):
    bot = from_path(folder_of(files))
    assert (bot.recipe.entry, bot.files[entry].strip()) == (entry, source)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("print(1)", "not a readable notebook"),
        ('{"cells": [7]}', "not a readable notebook"),
        ("[" * 100_000, "not a readable notebook"),
        ("[]," * 2_000_000, "too large"),
        (notebook(" "), "has no code"),
        (notebook("%%file a.py\n", "%%file a.py/b.py\n"), "a file over a folder"),
    ],
    ids=range(6),
)
def test_an_unusable_notebook_is_explained(text, cause):
    assert cause in refusal(text.encode(), "fox.ipynb")
