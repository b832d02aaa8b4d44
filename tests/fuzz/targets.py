"""Our readers of what others write. Each takes any bytes, and may only read or refuse them.

`python -m tests.fuzz.targets NAME -max_total_time=60` fuzzes one with atheris.
"""

import gzip
import io
import json
import sys
import tarfile
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from arena.contest import file as contest_file
from arena.errors import BrokenBot, InputError
from arena.referee.output import hides_answer, judge, read_answer, split_output
from arena.referee.seat import Request
from arena.submissions.files import pack, unpack
from arena.submissions.languages import LANGUAGES
from arena.submissions.languages.declaration import Project
from arena.submissions.submission import from_upload
from arena.tournament.config import read_config

REQUEST = Request(7, ("13", "raven"), 4, b"")
PROJECT = {
    "bot.toml": 'name = "fox"\nlanguage = "py"\nentry = "a/b.py"\nrun = ["./a", "b"]',
    "package.json": '{"main": "dist/a.js", "bin": {"a": "a"}, "scripts": {"start": "node a.js"}}',
    "pyproject.toml": '[project.scripts]\nfox = "a.b:main"',
    "Cargo.toml": '[package]\nname = "a"\n[[bin]]\nname = "b"\npath = "src/main.rs"\n'
    '[dependencies]\nc = "1"',
    "go.mod": "module a\nrequire b.org/c v1.0.0\n",
    "pom.xml": "<mainClass>a.B</mainClass><dependency><artifactId>c</artifactId></dependency>",
    "CMakeLists.txt": "FetchContent_Declare(a)",
    "a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["%%file a/b.py\n", "!ls"]}]}),
}
SOURCES = {
    "a/b.py": b"from . import c",
    "a/__init__.py": b"",
    "src/a.ts": b"await 1",
    "src/main.rs": b"",
    "cmd/a/b.go": b"func main() {}",
    "src/main/java/a/B.java": b"class B { void main() {} }",
    "app/a.c": b"int main() {}",
}


def reply(data):
    for line, _ in split_output(data):
        hides_answer(line, REQUEST)
        if answer := read_answer(line):
            verdict = judge(answer, REQUEST)
            assert verdict in REQUEST.legal or verdict.detail.isprintable()


def archive(data):
    """A tar's checksums are set right, so that changes reach past them."""
    if data[257:262] == b"ustar":
        blocks = (data[at : at + 512] for at in range(0, len(data), 512))
        data = gzip.compress(b"".join(map(_checksummed, blocks)), 1)
    _take_in("fox.zip", data)


def project(data):
    """The first byte says which file the rest is."""
    name = [*PROJECT][sum(data[:1]) % len(PROJECT)]
    _take_in("fox.zip", pack(({} if name == "a.ipynb" else SOURCES) | {name: data[1:]}))


def event(data):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        # No slash, so that no pattern leaves the folder.
        (path := Path(folder, "event.toml")).write_bytes(data.translate(None, b"/\\~"))
        read_config(path).model_dump_json()


def contest(data):
    """What is read can be shown, and reads back the same."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "contest.toml")).write_bytes(data.replace(b"game", b""))
        try:
            settings = contest_file.read(path)
        except InputError:
            return
        path.write_text(contest_file.as_text(settings), "utf-8")
        assert contest_file.read(path) == settings


def _take_in(name, data):
    try:
        bot = from_upload(name, data)
    except BrokenBot as error:
        assert str(error).replace("\n", "").replace("\t", "").encode()
        return
    assert unpack(pack(bot.files)) == bot.files
    assert not any(path[0] == "/" or ".." in path.split("/") for path in bot.files)
    if not bot.recipe.run:
        language = LANGUAGES[bot.recipe.language]
        language.downloads(bot.files)
        for make in language.words.values():
            assert "\0" not in "".join(make(Project(bot.files, bot.recipe.entry, "/bot")))


def _checksummed(block):
    if block[257:262] != b"ustar":
        return block
    return b"%b%06o\0 %b" % (block[:148], sum(block[:148] + block[156:]) + 256, block[156:])


def _sample_archives():
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a/inner.zip"), pack({"bot.py": b"1"}))
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        (link := tarfile.TarInfo("é/link")).type, link.linkname = tarfile.SYMTYPE, "bot.py"
        for entry in (tarfile.TarInfo("é/bot.py"), link):
            archive.addfile(entry)
    return [pack({"a/bot.py": b"1", "a/b/c": b""}), zipped.getvalue(), tarred.getvalue()[:4096]]


SAMPLES = {
    reply: [
        b'note\n{"id": 7, "action": "13"}\r\n',
        b'> {"action": 13.5e1, "id": [null, "\\ud800"]}',
    ],
    archive: _sample_archives(),
    project: [bytes([number]) + text.encode() for number, text in enumerate(PROJECT.values())],
    contest: [
        b'title = "a\\u00e9"\nabout = """\nb\\r\n\\"c"""\nseason = 1\n'
        b"deadline = 2030-05-17T18:00Z\n"
        b"[rules]\ntarget = 5\n[limits]\nmove_ms = 1\n[sign_up]\nopen = true\ncode = 12\n"
        b"[[news]]\ndate = 2030-05-01\ntext = 'd'"
    ],
    event: [
        b'name = 1\nseed = 0x1f\nfield = ["a*", "b"]\n[teams]\nr = ["b"]\n[rules]\ntarget = 5\n'
        b'[limits]\nmove_ms = 1\n[[stage]]\nschedule = "swiss"\nchallenger = "b"\nrounds = 2'
    ],
}


def main():
    import atheris

    (target,) = (each for each in SAMPLES if each.__name__ == sys.argv[1])
    for module in [each for name, each in sys.modules.items() if name.startswith(_WATCHED)]:
        for value in [*vars(module).values()]:
            if type(value) is type(main) and value.__module__ == module.__name__:
                atheris.instrument_func(value)
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(SAMPLES[target]):
            Path(corpus, str(number)).write_bytes(sample)
        atheris.Setup([sys.argv[0], "-timeout=20", "-max_len=8192", *sys.argv[2:], corpus], target)
        atheris.Fuzz()


_WATCHED = ("arena.submissions", "arena.referee.output", "arena.tomlfile", "tomli", "zipfile")

if __name__ == "__main__":
    main()
