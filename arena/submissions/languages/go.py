"""Go, with or without a go.mod."""

import posixpath
import re
import sys

from arena.submissions.languages.declaration import (
    PROGRAM,
    Language,
    Layout,
    Probe,
    Project,
    Sources,
)
from arena.submissions.languages.reading import code, is_aside, likeliest, text, with_code

_MODULE = "go.mod"
_MAIN = r"\bfunc\s+main\s*\("
_REQUIRED = re.compile(r"^(?:require)?[ \t]+([\w./~-]+) v\S+[ \t]*$", re.MULTILINE)
_BUILD = f"go build -buildvcs=false -trimpath -o {PROGRAM} {{package}}"
_OLDEST = "1.18"
_GO_LINE = re.compile(r"(?m)^([ \t]*go[ \t]+|## (?:explicit; )?go )(\d{1,4}(?:\.\d{1,4}){1,2})\w*")
# Each with the first Go that can read it. None bears on what a source means.
_DIRECTIVES = {"toolchain": (1, 21), "godebug": (1, 23), "tool": (1, 24), "ignore": (1, 25)}
_GAP = ".version-gap"


def _named_entry(files: Sources) -> str | None:
    return likeliest(with_code(files, (".go",), _MAIN)) if _MODULE in files else None


def _package(project: Project) -> list[str]:
    """The entry's folder, without a test or an old copy that has its own `main`."""
    files, entry, _ = project
    beside = (path for path in files if posixpath.dirname(path) == posixpath.dirname(entry))
    sources = [path for path in beside if path.endswith(".go") and not is_aside(path)]
    others = [p for p in sources if p != entry and re.search(_MAIN, code(text(files, p)))]
    if _MODULE in files and not others:
        return [f"./{posixpath.dirname(entry)}"]
    return [f"./{path}" for path in sorted({entry, *sources} - {*others})]


def _downloads(files: Sources) -> list[str]:
    return [] if "vendor/modules.txt" in files else _REQUIRED.findall(text(files, _MODULE))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _lowered(source: str, installed: tuple[int, ...]) -> str:
    """A go.mod or a modules.txt, with only those changes that the installed Go needs."""

    def go_line(line: re.Match[str]) -> str:
        usable = min(_numbers(line[2]), installed)
        if installed < (1, 21):  # It cannot read a third number.
            usable = usable[:2]
        elif usable == _numbers(line[2]):
            return line[0]
        return line[1] + ".".join(map(str, usable))

    for name, since in _DIRECTIVES.items():
        if installed < since:
            source = re.sub(rf"(?m)^{name}(?:[ \t]*\([^)]*\)?|[ \t].*)", "", source)
    return _GO_LINE.sub(go_line, source)


def _amended(files: Sources, version: str) -> dict[str, bytes]:
    paths = (p for p in files if posixpath.basename(p) == _MODULE or p == "vendor/modules.txt")
    lowered = {path: _lowered(text(files, path), _numbers(version)) for path in paths}
    return {path: new.encode() for path, new in lowered.items() if new != text(files, path)}


def _for_installed_go(files: Sources, version: str) -> Sources:
    """`go mod init` asks for its author's Go, though few bots need one so new."""
    version = version or _OLDEST
    amended, line = _amended(files, version), _GO_LINE.search(text(files, _MODULE))
    if line and _numbers(line[2])[:2] > _numbers(version)[:2]:
        amended[_GAP] = (
            f"go.mod asks for Go {line[2]}, but this machine has Go {version}. Use nothing newer "
            "than that, or ask the organiser for a newer Go.\n"
        ).encode()
    return amended


def _naming_the_gap(project: Project) -> list[str]:
    """Runs the words after it. The compiler's own errors would not tell that Go is too old."""
    script = f'"$@" || {{ cat {_GAP}; exit 1; }}'
    return ["sh", "-c", script, "sh"] if _GAP in project.files and sys.platform != "win32" else []


_NEWER_MODULE = Layout(
    fits=lambda files, entry: _MODULE in files and bool(_amended(files, _OLDEST)),
    build=(f"{{naming_the_gap}} {_BUILD}",),
    programs=PROGRAM,
    amend=_for_installed_go,
)

GO = Language(
    "go",
    "Go",
    (".go",),
    run=f"./{PROGRAM}",
    build=_BUILD,
    aliases=("golang",),
    words={
        "package": _package,
        "naming_the_gap": _naming_the_gap,
        # Without its own go.mod, it would read one in a folder above.
        "modules": lambda project: ["on" if _MODULE in project.files else "off"],
    },
    # Unless told, it starts a thread a core, and collects too late.
    env={"GOMAXPROCS": "1", "GOMEMLIMIT": "{heap}MiB"},
    build_env={
        "CGO_ENABLED": "0",
        "GO111MODULE": "{modules}",
        "GOMAXPROCS": "2",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "GOWORK": "off",
    },
    named_entry=_named_entry,
    layouts={"newer": _NEWER_MODULE},
    downloads=_downloads,
    how_to_include="Run `go mod vendor`, and include the folder vendor.",
    install="apt install golang-go",
    download="from https://go.dev/dl",
    oldest=_OLDEST,
    version=Probe("go version"),
    home=Probe("go env GOROOT", r"^((?:/|\w:).*)"),
    parts=("src", "pkg", "go.env", "VERSION"),
    sample="package main\nfunc main() {}",
    flush="fmt.Println, or out.Flush() on a bufio.Writer",
    out_of_memory=r"^fatal error: (runtime: )?(out of memory|cannot allocate memory)",
)
