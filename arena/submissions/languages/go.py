"""Go, with or without a go.mod."""

import posixpath
import re

from arena.submissions.languages.declaration import Language, Probe, Project, Sources
from arena.submissions.languages.reading import code, is_aside, likeliest, text, with_code

_MODULE = "go.mod"
_MAIN = r"\bfunc\s+main\s*\("
_REQUIRED = re.compile(r"^(?:require)?[ \t]+([\w./~-]+) v\S+[ \t]*$", re.MULTILINE)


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


GO = Language(
    "go",
    "Go",
    (".go",),
    run="./.bot",
    build="go build -buildvcs=false -trimpath -o .bot {package}",
    aliases=("golang",),
    words={
        "package": _package,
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
    downloads=_downloads,
    how_to_include="Run `go mod vendor`, and include the folder vendor.",
    install="apt install golang-go",
    oldest="1.18",
    version=Probe("go version"),
    home=Probe("go env GOROOT", r"^(/.*)"),
    parts=("src", "pkg", "go.env", "VERSION"),
    sample="package main\nfunc main() {}",
    flush="fmt.Println, or out.Flush() on a bufio.Writer",
    out_of_memory=r"^fatal error: (runtime: )?(out of memory|cannot allocate memory)",
)
