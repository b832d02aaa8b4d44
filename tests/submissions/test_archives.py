"""Folders and zips as people make them, and those that must be refused."""

import codecs
import io
import os
import random
import stat
import unicodedata
import zipfile

import pytest

from arena.errors import BrokenBot
from arena.submissions import files as limits
from arena.submissions.files import pack, unpack
from arena.submissions.submission import from_path, from_upload

CLEAN = {
    "bot.toml": 'name = "renee"\nauthor = "Renée"\n',
    "bot.py": "# Renée's bot\nimport brain\n",
    "brain/__init__.py": "WEIGHT = 3\n",
    "données d'été.bin": b"\xef\xbb\xbf\r\n\0",
}
CLUTTER = {
    ".DS_Store": "x",
    "._bot.py": "x",
    ".git/config": "x",
    ".venv/lib/site.py": "x",
    "env/pyvenv.cfg": "x",
    "env/lib/main.py": "x",
    "brain/__pycache__/__init__.cpython-311.pyc": "x",
    "target/CACHEDIR.TAG": "x",
    "target/debug/bot": "x",
    "cmake-build-debug/probe.c": "x",
    "results/arena.db": "x",
    "results/cache/bot.py": "x",
    "Thumbs.db": "x",
    "bot.py~": "x",
}


def zipped(files, links=None, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        for name, target in (links or {}).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(entry, target)
    return buffer.getvalue()


def paths(change, files=CLEAN):
    return {change(path): content for path, content in files.items()}


def texts(change):
    return {path: change(text) if isinstance(text, str) else text for path, text in CLEAN.items()}


def renamed(old, new):
    return paths(lambda path: new if path == old else path)


ENCLOSED = paths("My Bot (final)/{}".format)
FORMS = {
    "clean": CLEAN,
    "enclosed": ENCLOSED,
    "enclosed twice": paths("a/b/{}".format),
    "a note beside": ENCLOSED | {"cover letter.txt": "Hello"},
    "clutter": CLEAN | CLUTTER,
    "from Finder": ENCLOSED | {"__MACOSX/My Bot (final)/._bot.py": "x", ".DS_Store": "x"},
    "enclosed clutter": paths("bot/{}".format, CLEAN | CLUTTER),
    "decomposed accents": paths(lambda path: unicodedata.normalize("NFD", path)),
    "CRLF": texts(lambda text: text.replace("\n", "\r\n")),
    "byte order mark": texts(lambda text: codecs.BOM_UTF8 + text.encode()),
    "UTF-16": texts(lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "capital suffix": renamed("bot.py", "bot.PY"),
    "capital manifest": renamed("bot.toml", "Bot.TOML"),
    "manifest from Notepad": renamed("bot.toml", "bot.toml.txt"),
}
ZIP_FORMS = {
    "backslashes": paths(lambda path: path.replace("/", "\\"), ENCLOSED) | {"My Bot (final)\\": ""},
    "folder entries": CLEAN | {"brain/": "", "empty/": ""},
    "leading dot": paths("./{}".format),
}


@pytest.fixture
def clean(folder_of):
    return from_path(folder_of(CLEAN, "clean"))


def identity(bot):
    return bot.name, bot.author, bot.recipe, bot.files, bot.hash, bot.code


def refusal(data, filename="entry.zip"):
    with pytest.raises(BrokenBot) as caught:
        from_upload(filename, data)
    assert str(caught.value).startswith(f"{filename}: ")
    return str(caught.value)


def test_a_clean_folder_is_kept_as_it_is(clean):
    assert clean.files == texts(str.encode)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_folder_is_the_same_bot(form, clean, folder_of):
    assert identity(from_path(folder_of(FORMS[form]))) == identity(clean)


@pytest.mark.parametrize("form", FORMS | ZIP_FORMS)
def test_every_form_of_zip_is_the_same_bot(form, clean, tmp_path):
    path = tmp_path / "Renée's entry.ZIP"
    path.write_bytes(zipped((FORMS | ZIP_FORMS)[form]))
    assert identity(from_path(path)) == identity(clean)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_does_not_state_their_encoding(encoding):
    raw = "été.txt".encode(encoding)
    data = zipped({"bot.py": "", "#" * len(raw): ""}).replace(b"#" * len(raw), raw)
    assert "été.txt" in from_upload("entry.zip", data).files


def test_a_zip_is_known_by_its_content(clean):
    assert from_upload("download", zipped(CLEAN)).hash == clean.hash


def test_run_bits_and_dates_make_no_difference(clean, folder_of):
    folder = folder_of(CLEAN)
    (folder / "bot.py").chmod(0o755)
    os.utime(folder / "bot.py", (0, 0))
    assert from_path(folder).hash == clean.hash


@pytest.mark.parametrize("name", ["bot.py", "bot.js", "Bot.java", "main.rs"])
def test_a_source_in_the_windows_code_page_becomes_utf8(name):
    assert from_upload(name, "'café'\n".encode("cp1252")).files == {name: "'café'\n".encode()}


@pytest.mark.parametrize(
    ("name", "source"), [("bot.py", b"# coding: latin-1\n'\xe9'\n"), ("bot.c", b"char c = '\xe9';")]
)
def test_a_source_that_means_its_bytes_keeps_them(name, source):
    assert from_upload(name, source).files == {name: source}


def test_a_readme_beside_the_folder_does_not_hide_the_bot():
    bot = from_upload("a.zip", zipped({"README.txt": "", "a/bot.py": "", "a/helper.py": ""}))
    assert sorted(bot.files) == ["bot.py", "helper.py"]


def test_an_old_copy_in_a_subfolder_does_not_replace_the_bot(folder_of):
    bot = from_path(folder_of({"bot.py": "new", "old/bot.py": "old", "old/bot.toml": ""}))
    assert bot.files[bot.recipe.entry] == b"new"


def test_data_beside_the_sources_is_kept(folder_of):
    assert "weights.txt" in from_path(folder_of({"weights.txt": "", "src/bot.py": ""})).files


@pytest.mark.parametrize(
    "path", ["../x", "a/../../x", "..\\x", "/x", "\\x", "C:\\x", "c:x", ".git/../../x"]
)
def test_a_path_out_of_the_zip_is_refused(path):
    assert "leads outside" in refusal(zipped({"bot.py": "", path: ""}))


@pytest.mark.parametrize("target", ["../canary", "/canary", "link", "a/../../bot.py"])
def test_a_link_out_of_the_zip_is_refused(target):
    assert "the link 'link' leads outside" in refusal(zipped({"bot.py": ""}, {"link": target}))


@pytest.mark.parametrize("target", ["../canary/secret", "../canary"])
def test_a_link_out_of_the_folder_is_refused(target, folder_of):
    folder_of({"secret": "x"}, "canary")
    folder = folder_of({"bot.py": ""})
    (folder / "link").symlink_to(target)
    with pytest.raises(BrokenBot, match="the link 'link' leads outside"):
        from_path(folder)


def test_a_link_within_the_bot_becomes_a_copy(folder_of):
    files = {"bot.py": "", "data/v2": "weights"}
    folder = folder_of(files)
    (folder / "latest").symlink_to("data/v2")
    assert from_path(folder).files["latest"] == b"weights"
    assert from_upload("a.zip", zipped(files, {"latest": "data/v2"})).hash == from_path(folder).hash


def test_links_in_a_virtual_environment_are_no_obstacle(clean, folder_of):
    folder = folder_of(CLEAN | CLUTTER)
    (folder / "env/python").symlink_to("/nowhere/python")
    data = zipped(CLEAN | CLUTTER, {"env/python": "/nowhere/python"})
    assert from_path(folder).hash == from_upload("a.zip", data).hash == clean.hash


def test_a_pipe_is_refused_and_not_read(folder_of):
    folder = folder_of({"bot.py": ""})
    os.mkfifo(folder / "pipe.py")
    for path in (folder, folder / "pipe.py"):
        with pytest.raises(BrokenBot, match="ordinary file"):
            from_path(path)


def test_a_zip_that_unpacks_too_large_is_refused_unread(monkeypatch):
    data = zipped({"bot.py": "", "zeros": bytes((limits.MOST_UNPACKED_MB << 20) + 1)})
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "more than 128 MB" in refusal(data)


def test_links_count_as_the_copies_that_they_become():
    links = {f"copy{number}": "zeros" for number in range(limits.MOST_UNPACKED_MB)}
    assert "more than 128 MB" in refusal(zipped({"bot.py": "", "zeros": bytes(1 << 20)}, links))


def test_a_zip_that_understates_a_size_is_refused():
    data = zipped({"bot.py": bytes(0x123456)})
    lie = data.replace((0x123456).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    assert "not a readable zip" in refusal(lie)


@pytest.mark.parametrize(
    ("name", "megabytes"), [("a.zip", limits.MOST_ZIP_MB), ("a.py", limits.MOST_UNPACKED_MB)]
)
def test_too_large_a_file_is_refused(name, megabytes, folder_of):
    path = folder_of({name: ""}) / name
    os.truncate(path, (megabytes << 20) + 1)
    with pytest.raises(BrokenBot, match=f"{megabytes} MB"):
        from_path(path)


def test_too_many_files_are_refused(folder_of):
    files = {"bot.py": ""} | {f"data/{number}": "" for number in range(limits.MOST_FILES - 1)}
    assert len(from_upload("a.zip", zipped(files)).files) == limits.MOST_FILES
    files["one more"] = ""
    assert "more than 2,000 files" in refusal(zipped(files))
    with pytest.raises(BrokenBot, match="more than 2,000 files"):
        from_path(folder_of(files))


def test_a_flood_of_entries_is_refused_unparsed():
    assert "more than 30,000 entries" in refusal(b"PK\x01\x02" * 30_001)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "it is empty"),
        (CLUTTER, "it is empty"),
        ({"bot.py": "", "./bot.py": "other"}, "holds 'bot.py' twice"),
        ({"bot.py": "", "a": "", "a/b": ""}, "'a' as a file and a folder"),
        ({"bot.py": "", "\x1b[2J": ""}, "characters that are not text"),
        ({"bot.py": "", "x" * 300: ""}, "over 255 bytes"),
        ({"bot.py": "", "a/" * 30 + "b": ""}, "24 folders deep"),
        ({"a.zip": zipped(CLEAN), "b.zip": zipped(CLEAN)}, "no source file at its top"),
    ],
)
def test_an_unusable_zip_is_refused_with_its_cause(files, cause):
    message = refusal(zipped(files))
    assert cause in message and message.isprintable()


def test_a_password_a_rare_method_and_other_archives_are_named():
    locked = bytearray(zipped({"bot.py": ""}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in refusal(bytes(locked))
    assert "compression method" in refusal(zipped(CLEAN, method=zipfile.ZIP_BZIP2))
    assert "only zip, tar and tar.gz" in refusal(b"", "bot.7z")
    assert "not a readable zip" in refusal(zipped(CLEAN)[:-30])


def test_a_damaged_zip_is_read_or_refused_but_never_a_traceback():
    rng, whole, refused = random.Random(1), zipped(CLEAN), 0
    for _ in range(1500):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        try:
            from_upload("entry.zip", bytes(data))
        except BrokenBot:
            refused += 1
    assert refused


def test_a_stored_bot_comes_back_whole(clean):
    assert unpack(pack(clean.files)) == clean.files
    assert pack(dict(reversed(clean.files.items()))) == pack(clean.files)
